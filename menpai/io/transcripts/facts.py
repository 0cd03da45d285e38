"""What a file says of a call beside its words: who rang, when, and the user's own columns."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from menpai.io.tables.reading import header_key
from menpai.io.transcripts.times import DAY, day_of, from_serial, is_dated, moment, unclear_date
from menpai.io.vocabulary import any_of, is_nothing

Kind = Literal["caller", "callee", "date", "moment"]

_KINDS: tuple[Kind, ...] = ("caller", "callee", "date", "moment")
# What is left of a number without +86 or a 0 for long distance.
_COUNTRY = re.compile(r"^(?:0*86(?=\d{10}))?0*")


class Marks(NamedTuple):
    """The facts that tell one call from another. None is not stated."""

    caller: str | None = None
    callee: str | None = None
    # A date in a form that can't be read for sure, such as 3/1/26, stays text.
    day: int | str | None = None
    began: float | None = None

    def differs_from(self, other: "Marks") -> bool:
        return any(
            None not in pair and pair[0] != pair[1] for pair in zip(self, other, strict=True)
        )

    def filled_from(self, other: "Marks") -> "Marks":
        stated = {name: value for name, value in self._asdict().items() if value is not None}
        return other._replace(**stated)


@lru_cache(maxsize=2048)
def kind_of(name: str) -> Kind | None:
    key = header_key(name)
    return next((kind for kind in _KINDS if any_of("headers", kind).fullmatch(key)), None)


def marks_in(facts: Mapping[str, str]) -> Marks:
    marks = Marks()
    for name, value in facts.items():
        if kind := kind_of(name):
            marks = marks.filled_from(_marks(kind, value))
    return marks


@lru_cache(maxsize=256)
def _marks(kind: Kind, value: str) -> Marks:
    if is_nothing(value):
        return Marks()
    if kind in ("caller", "callee"):
        digits = re.sub(r"[^\d*]", "", unicodedata.normalize("NFKC", value).removesuffix(".0"))
        number = _COUNTRY.sub("", digits) or None
        return Marks(caller=number) if kind == "caller" else Marks(callee=number)
    if (began := moment(value)) is not None and is_dated(began):
        # Spreadsheets write a plain date with 00:00:00.
        return Marks(day=int(began // DAY), began=began if began % DAY else None)
    day = day_of(value) or unclear_date(value)
    # 通话时间 may be how long the call took, so only a date's column counts whatever it holds.
    return Marks(day=day or from_serial(value) or value if kind == "date" else day)


def gathered(facts: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """One value for each name. A call that was passed on has two agents, and keeps both."""
    values: dict[str, dict[str, None]] = {}
    for each in facts:
        for name, value in each.items():
            values.setdefault(name, {})[value] = None
    return {name: next(iter(v)) if kind_of(name) else "、".join(v) for name, v in values.items()}
