"""Whether a call's whole address is right, against the address that a person settled on."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from menpai.gazetteer.names import stem
from menpai.language import cue
from menpai.numbers import to_digits
from menpai.result import Result, Status, Verdict
from menpai.written.parsing import parse

# Spellings that lead to the same door, once numbers are in digits.
_EVENED = {
    "(?<=[0-9A-Z])<houseno_suffix>": "栋",
    "(?<=[0-9])<floorno_suffix>": "楼",
    "<door_noise>": "",
}


class Outcome(NamedTuple):
    """`expected` is empty for a call that has no address."""

    call_id: str
    expected: str
    formatted: str | None
    verdict: Verdict
    status: Status
    is_right: bool

    @property
    def is_harmful(self) -> bool:
        return not self.is_right and (self.verdict == "accept" or self.status == "confirmed")


class Scores(Struct):
    """In percent, but for `calls`. `accept_precision` is None if nothing was accepted."""

    calls: int
    whole: float
    accepted: float
    accept_precision: float | None
    safe: float


def outcome(result: Result, expected: str) -> Outcome:
    return Outcome(
        result["call_id"] or "",
        expected,
        result["formatted"],
        result["verdict"],
        result["status"],
        _is_right(result, expected) if expected else result["verdict"] == "none",
    )


def _is_right(result: Result, expected: str) -> bool:
    """The expected line may be short or old, so its standard form will do too."""
    line, address = result["formatted"] or "", result["address"]
    found = {line}
    for key in ("district", "town"):
        if key in result["fields"] and result["fields"][key]["source"] == "inferred":
            found |= {each.replace(address[key] or "", "", 1) for each in found}
    wanted = {expected, parse(expected)["formatted"] or expected}
    if (zone := address.get("devzone")) and (city := address.get("city")):
        wanted |= {each.replace(stem(city) + zone, zone, 1) for each in wanted}
    return not set(map(_evened, found)).isdisjoint(map(_evened, wanted))


def _evened(line: str) -> str:
    line = to_digits(line)
    for spelling, plain in _EVENED.items():
        line = cue(spelling).sub(plain, line)
    return line


def scores(outcomes: Sequence[Outcome]) -> Scores:
    def share(count: int, total: int = len(outcomes)) -> float:
        return round(100 * count / total, 2)

    accepted = [each.is_right for each in outcomes if each.verdict == "accept"]
    return Scores(
        len(outcomes),
        share(sum(each.is_right for each in outcomes)),
        share(len(accepted)),
        share(sum(accepted), len(accepted)) if accepted else None,
        share(sum(not each.is_harmful for each in outcomes)),
    )
