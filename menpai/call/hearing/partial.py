"""Repairs that name only a piece: one digit of a number, or a few characters of a name."""

from collections.abc import Iterator
from typing import Literal

from menpai.call.hearing.heard import DigitEdit, Swap
from menpai.language import cue
from menpai.numbers import to_digits

_WHERE = "(?P<where><first_digits>|<middle_digit>|<last_digits>|<nth_digit>)"
_ENDS = "(?=<gap>|不|$)"
_DIGIT_EDITS = (
    f"{_WHERE}(?:的|数字?|<gap>){{0,6}}(?:不是)?(?P<old><digit>{{1,2}})?"
    f"(?:<gap>|[我给说讲报记写弄念读看输填打]|错了|不对)*<becomes>(?P<new><numeral>{{1,3}}){_ENDS}"
    "(?:<gap>*不是(?P<denied><digit>{1,2})(?!<numeral>))?",
    "(?P<number><numeral>{2,})[号室栋]?(?:那个|里面?的|的)(?P<old><digit>)(?:<gap>|错了|不对)*"
    f"<becomes>(?P<new><digit>){_ENDS}",
)
_PIECE = "(?:(?![是不的把个])[一-鿿]){1,2}"
_STARTS = "(?:^|(?<=<pause>)|(?<=[把才个的]))"
_SWAPS = (
    f"不是(?P<old>{_PIECE})<gap>*(?:应该)?是(?P<new>{_PIECE}){_ENDS}",
    f"(?<!不)是(?P<new>{_PIECE})<gap>*不是(?P<old>{_PIECE}){_ENDS}",
    f"{_STARTS}(?P<old>{_PIECE}?)字?[改换][成为](?P<new>{_PIECE}){_ENDS}",
)


def find_digit_edits(text: str) -> Iterator[DigitEdit]:
    for pattern in _DIGIT_EDITS:
        for found in cue(pattern).finditer(text):
            said = {name: words or "" for name, words in found.groupdict().items()}
            new, old = to_digits(said["new"]), to_digits(said["old"] or said.get("denied", ""))
            position = _position(said.get("where", ""), len(new))
            yield DigitEdit(*found.span(), new, old, position, to_digits(said.get("number", "")))


def _position(where: str, length: int) -> int | Literal["middle"] | None:
    if cue("<first_digits>").fullmatch(where):
        return 0
    if cue("<nth_digit>").fullmatch(where):
        nth = int(to_digits(where[-2]))
        return -nth if where.startswith("倒数") else nth - 1
    if cue("<last_digits>").fullmatch(where):
        return -length
    return "middle" if where else None


def find_swaps(text: str) -> Iterator[Swap]:
    """These may be whole names or mere talk. Only the call's own names can tell."""
    for pattern in _SWAPS:
        for found in cue(pattern).finditer(text):
            if not cue("<number><number_suffix>?").fullmatch(found["new"]):
                yield Swap(*found.span(), found["new"], found["old"])
    for found in cue(f"(?<![不还])是(?P<new><headless>){_ENDS}").finditer(text):
        yield Swap(*found.span("new"), found["new"])
