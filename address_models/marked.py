"""Marked calls: a turn a line, with its speaker, its act, and its spans in braces.

A: {houseno:五号楼}{cellno:一门}是吧
C no: 不是{cellno-:一门}是{cellno:二门}
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from address_models.labels import ACTS, CALL_LABELS, Act, Dialogue, Mark, Sign, Speaker, Utterance

SHIPPED = Path(__file__).parent / "data" / "calls"

_SPEAKERS: Mapping[str, Speaker] = {"A": "agent", "C": "caller"}
_SIGNS: Mapping[str, Sign] = {"": "stated", "-": "denied", "+": "continued", "~": "piece"}
_ACTS: Mapping[str, Act] = {"": "inform"} | {act: act for act in ACTS}
_LINE = re.compile(r"\s*([AC])(?: +(\w+))? *[:：]\s*(.*?)\s*")
_MARK = re.compile(r"\{(\w+)([-+~]?)[:：]([^{}]+)\}", re.ASCII)
# As a Chinese keyboard types them.
_BRACES = str.maketrans("｛｝", "{}")


class MarkError(ValueError):
    """A line that is no marked turn; the message names it."""


def is_marked(line: str) -> bool:
    return bool(_LINE.fullmatch(line))


def read_call(lines: Sequence[tuple[str, str]], longest: int) -> Dialogue:
    """From (place, line) pairs. A line that opens with `=` has the address, for people to read."""
    turns = [(place, line) for place, line in lines if not line.lstrip().startswith(("=", "＝"))]
    return [_turn(place, line.translate(_BRACES), longest) for place, line in turns]


def _turn(place: str, line: str, longest: int) -> Utterance:
    if not (found := _LINE.fullmatch(line)):
        raise MarkError(f"{place}: a marked turn starts with A: or C:, or with C, an act and :")
    speaker, act = _SPEAKERS[found[1]], found[2] or ""
    if act not in _ACTS or (act and speaker == "agent"):
        raise MarkError(f"{place}: {act!r} is no act of the {speaker}'s")
    text, *rest = _MARK.split(found[3])
    marks = []
    for label, sign, words, after in zip(*(rest[i::4] for i in range(4)), strict=True):
        if label not in CALL_LABELS:
            raise MarkError(f"{place}: unknown label {label!r}")
        marks.append(Mark(len(text), len(text) + len(words), label, _SIGNS[sign]))
        text += words + after
    if re.search("[{}]", text):
        raise MarkError(f"{place}: a brace that is no part of a mark such as {{road:文三路}}")
    if len(text) > longest:
        raise MarkError(f"{place}: a turn has over {longest} characters")
    acts = (_ACTS[act],) if speaker == "caller" else ()
    return Utterance(text, speaker=speaker, marks=tuple(marks), acts=acts)
