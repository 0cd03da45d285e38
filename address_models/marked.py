"""Marked calls: a turn a line, with its speaker, its act, and its spans in braces.

A: {houseno:五号楼}{cellno:一门}是吧
C no: 不是{cellno-:一门}是{cellno:二门}
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from address_models.labels import ACTS, CALL_LABELS, Act, Dialogue, Mark, Sign, Speaker, Utterance

SHIPPED = Path(__file__).parent / "data" / "calls"

_SPEAKERS: Mapping[str, Speaker] = {"a": "agent", "c": "caller"}
_SIGNS: Mapping[str, Sign] = {"": "stated", "-": "denied", "+": "continued", "~": "piece"}
_ACTS: Mapping[str, Act] = {"": "inform", **{act: act for act in ACTS}}
# Each also as a Chinese keyboard types it.
_LINE = re.compile(r"([ACＡＣ])(?:\s+(\w+))?\s*[:：](.*)", re.IGNORECASE)
_MARK = re.compile(r"[{｛]\s*(\w+)\s*(?:([-+~－＋～])\s*)?[:：]([^{}｛｝]*)[}｝]")
_BRACE, _ADDRESS_LINE = re.compile("[{}｛｝]"), re.compile(r"\s*[=＝]")

# Each line with its place, for messages.
_Lines = Sequence[tuple[str, str]]


class MarkError(ValueError):
    """A line that is no marked turn; the message names it."""


def is_marked(line: str) -> bool:
    return bool(_LINE.fullmatch(line.strip()))


def split_calls(block: _Lines) -> Iterator[_Lines]:
    """The turns of each call. A line that opens with `=` ends one, and is for people to read."""
    turns: list[tuple[str, str]] = []
    for place, line in block:
        if not _ADDRESS_LINE.match(line):
            turns.append((place, line))
        elif turns:
            yield turns
            turns = []
        else:
            raise MarkError(f"{place}: no turn stands just above this =; an empty line ends a call")
    if turns:
        yield turns


def read_call(lines: _Lines, longest: int) -> Dialogue:
    return [_turn(place, line.strip(), longest) for place, line in lines]


def _turn(place: str, line: str, longest: int) -> Utterance:
    if not (found := _LINE.fullmatch(line)):
        raise MarkError(f"{place}: a marked turn starts with A: or C:, or with C, an act and :")
    speaker, act = _SPEAKERS[_plain(found[1])], _plain(found[2])
    if act not in _ACTS or (act and speaker == "agent"):
        raise MarkError(f"{place}: {act!r} is no act of the {speaker}'s")
    text, *rest = _MARK.split(found[3].strip())
    marks = []
    for name, sign, inside, after in zip(*(rest[i::4] for i in range(4)), strict=True):
        if (label := _plain(name)) not in CALL_LABELS:
            raise MarkError(f"{place}: unknown label {name!r}")
        if not (words := inside.strip()):
            raise MarkError(f"{place}: a mark of {label} holds no words")
        marks.append(Mark(len(text), len(text) + len(words), label, _SIGNS[_plain(sign)]))
        text += words + after
    if _BRACE.search(text):
        raise MarkError(f"{place}: a brace that is no part of a mark such as {{road:文三路}}")
    if len(text) > longest:
        raise MarkError(f"{place}: a turn has over {longest} characters")
    acts = (_ACTS[act],) if speaker == "caller" else ()
    return Utterance(text, speaker=speaker, marks=tuple(marks), acts=acts)


def _plain(word: str | None) -> str:
    return unicodedata.normalize("NFKC", word or "").lower()
