"""Marked calls: a turn a line, with its speaker, its act, and its spans in braces.

A: {houseno:五号楼}{cellno:一门}是吧
C no: 不是{cellno-:一门}是{cellno:二门}
C ?: {?:三百八}是吧
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from address_models.labels import (
    ACTS,
    CALL_LABELS,
    UNKNOWN,
    Act,
    Dialogue,
    Mark,
    Sign,
    Span,
    Speaker,
    Utterance,
)

SHIPPED = Path(__file__).parent / "data" / "calls"

_SPEAKERS: Mapping[str, Speaker | None] = {"a": "agent", "c": "caller", UNKNOWN: None}
_SIGNS: Mapping[str, Sign | None] = {
    "": "stated", "-": "denied", "+": "continued", "~": "piece", UNKNOWN: None,
}  # fmt: skip
_ACTS: Mapping[str, tuple[Act, ...]] = {UNKNOWN: (), **{act: (act,) for act in ACTS}}
_SPEAKER_LETTERS = {speaker: letter.upper() for letter, speaker in _SPEAKERS.items()}
_SIGN_LETTERS = {sign: letter for letter, sign in _SIGNS.items()}
# Each also as a Chinese keyboard types it.
_LINE = re.compile(r"([ACＡＣ?？])(?:\s+(\w+)|\s*([?？]))?\s*[:：](.*)", re.IGNORECASE)
_MARK = re.compile(r"[{｛]\s*(\w+|[?？])\s*(?:([-+~?－＋～？])\s*)?[:：]([^{}｛｝]*)[}｝]")
_BRACE, _ADDRESS_LINE = re.compile("[{}｛｝]"), re.compile(r"\s*[=＝]")
_COMMENT = re.compile(r"\s*[#＃]")
_AS_BRACKETS = str.maketrans("{}｛｝", "()（）")
_CONTROL = re.compile(r"[\s\0-\x1f\x7f-\x9f]")

# Each line with its place, for messages.
_Lines = Sequence[tuple[str, str]]


class MarkError(ValueError):
    """A line that is no marked turn; the message names it."""


class MarkedCall(NamedTuple):
    turns: Dialogue
    # What its `=` line gives: empty if the call has no address, and None without such a line.
    address: str | None


def is_marked(line: str) -> bool:
    return bool(_LINE.fullmatch(line.strip()))


def read_calls(block: _Lines, longest: int) -> Iterator[MarkedCall]:
    """The calls in a run of lines that has no empty one."""
    turns: list[tuple[str, str]] = []
    for place, line in block:
        if _COMMENT.match(line):
            continue
        if not (sign := _ADDRESS_LINE.match(line)):
            turns.append((place, line))
        elif turns:
            yield MarkedCall(read_call(turns, longest), line[sign.end() :].strip())
            turns = []
        else:
            raise MarkError(f"{place}: no turn stands just above this =; an empty line ends a call")
    if turns:
        yield MarkedCall(read_call(turns, longest), None)


def read_call(lines: _Lines, longest: int) -> Dialogue:
    return [_turn(place, line.strip(), longest) for place, line in lines]


def writable(text: str) -> str:
    """Words as a line can hold them: with brackets for braces, and spaces for line breaks."""
    return _CONTROL.sub(" ", text.translate(_AS_BRACKETS)).strip()


def written(call: MarkedCall, comment: str) -> str:
    """The call's lines, and an empty one. Each turn's text must be `writable` already."""
    address = [] if call.address is None else [f"= {writable(call.address)}".strip()]
    return "\n".join([f"# {writable(comment)}", *map(_line, call.turns), *address, "", ""])


def _line(turn: Utterance) -> str:
    act = turn.acts[0] if len(turn.acts) == 1 else UNKNOWN
    opening = _SPEAKER_LETTERS[turn.speaker]
    if turn.speaker != "agent" and act != _unsaid_act(turn.speaker):
        opening += f" {act}"
    marks = [Span(a, b, label + _SIGN_LETTERS[sign]) for a, b, label, sign in turn.marks or ()]
    text = turn.text
    for start, end, name in sorted([*marks, *turn.unknown], reverse=True):
        text = f"{text[:start]}{{{name}:{text[start:end]}}}{text[end:]}"
    return f"{opening}: {text}"


def _unsaid_act(speaker: Speaker | None) -> str:
    return "inform" if speaker == "caller" else UNKNOWN


def _turn(place: str, line: str, longest: int) -> Utterance:
    if not (found := _LINE.fullmatch(line)):
        raise MarkError(f"{place}: a marked turn starts with A: or C:, or with C, an act and :")
    speaker = _SPEAKERS[_plain(found[1])]
    act = _plain(found[2] or found[3]) or _unsaid_act(speaker)
    if act not in _ACTS or (_ACTS[act] and speaker == "agent"):
        raise MarkError(f"{place}: {act!r} is no act of the {speaker or 'caller'}'s")
    text, *rest = _MARK.split(found[4].strip())
    marks, unknown = [], list[Span]()
    for name, sign, inside, after in zip(*(rest[i::4] for i in range(4)), strict=True):
        if (label := _plain(name)) not in (*CALL_LABELS, UNKNOWN):
            raise MarkError(f"{place}: unknown label {name!r}")
        if not (words := inside.strip()):
            raise MarkError(f"{place}: a mark of {label} holds no words")
        start, end = len(text), len(text) + len(words)
        if label != UNKNOWN:
            marks.append(Mark(start, end, label, _SIGNS[_plain(sign)]))
        elif sign:
            raise MarkError(f"{place}: a stretch that is not known takes no sign")
        else:
            start = unknown.pop().start if unknown and unknown[-1].end == start else start
            unknown.append(Span(start, end, UNKNOWN))
        text += words + after
    if _BRACE.search(text):
        raise MarkError(f"{place}: a brace that is no part of a mark such as {{road:文三路}}")
    if len(text) > longest:
        raise MarkError(f"{place}: a turn has over {longest} characters")
    return Utterance(
        text, speaker=speaker, marks=tuple(marks), acts=_ACTS[act], unknown=tuple(unknown)
    )


def _plain(word: str | None) -> str:
    return unicodedata.normalize("NFKC", word or "").lower()
