"""The compiled table of divisions, indexed by every name that each goes by."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cache
from importlib.resources import files

from menpai.gazetteer import names

LEVELS = ("province", "city", "district", "town")


class Division:
    """`former` holds its old names, `former_cities` the cities that a county has left, and
    `carved_from` the counties that it took land from. `path` runs from the province down to it.
    """

    former: Sequence[str] = ()
    former_cities: Sequence[str] = ()
    carved_from: Sequence[str] = ()
    children: Sequence["Division"] = ()

    def __init__(self, level: str, code: str, name: str, parent: "Division | None") -> None:
        self.level, self.code, self.name, self.parent = level, code, name, parent
        self.path: tuple[Division, ...] = (*parent.path, self) if parent else (self,)

    def __repr__(self) -> str:
        return f"Division({self.full_name})"

    def __reduce__(self) -> tuple[object, tuple[str, ...]]:
        """Another process has its own table."""
        return division_at, tuple(division.name for division in self.path)

    @property
    def full_name(self) -> str:
        return "".join(division.name for division in self.path)

    def is_in_line_with(self, other: "Division") -> bool:
        return self in other.path or other in self.path

    def serves_as(self, level: str | None) -> bool:
        return self.level == level or (level == "city" and self.is_own_city)

    @property
    def is_rural(self) -> bool:
        return self.name.endswith(("镇", "乡", "苏木", "县", "旗"))

    @property
    def is_own_city(self) -> bool:
        """A municipality, Hong Kong or Macau."""
        return self.level == "province" and self.name.endswith(("市", "特别行政区"))


class Form(Enum):
    """How a text names a division."""

    FULL = auto()
    FORMER = auto()
    OTHER_SUFFIX = auto()
    STEM = auto()
    FORMER_STEM = auto()
    # By the county that it took land from, or the city that one of its counties has left.
    PARTLY = auto()
    SOUND = auto()
    # By a road or an estate in the deployment's own list.
    LISTED = auto()
    # By a development zone that lies in it.
    ZONE = auto()


Named = dict[Division, Form]


class Gazetteer:
    def __init__(self, table: str) -> None:
        self.divisions: list[Division] = []
        self._named: dict[str, Named] = defaultdict(dict)
        # Towns are nine tenths of the table, so a name of theirs is indexed when first looked up.
        self._towns: dict[str, list[Division]] = defaultdict(list)
        self._looked_up: dict[str, Named] = {}
        self._aliases: dict[str, Named] = {}
        self.gainers: dict[str, list[Division]] = defaultdict(list)
        last = Division("", "", "", None)
        children: list[Division] = []
        families: dict[Division | None, list[Division]] = defaultdict(list)
        for line in table.splitlines():
            depth, code, name, *history = line.split("\t")
            if depth == "4":
                children.append(division := Division("town", code, name, last))
                self._towns[names.stem(name)].append(division)
            else:
                above = [d for d in last.path if d.level in LEVELS[: int(depth) - 1]]
                division = last = Division(LEVELS[int(depth) - 1], code, name, [None, *above][-1])
                families[division.parent].append(division)
                division.children = children = families[division]
                columns = [column.split() for column in (*history, "", "", "")]
                division.former, division.former_cities, division.carved_from = columns[:3]
                self._index(division)
            self.divisions.append(division)
        self._longest = {
            name[:2]: len(name) for name in sorted([*self._named, *self._towns], key=len)
        }

    def _index(self, division: Division) -> None:
        for text, form in _forms(division):
            _add(self._named[text], division, form)
        for old in (*division.former_cities, *division.carved_from):
            for text in {old, names.stem(old)}:
                self.gainers[text].append(division)

    def set_aliases(self, pairs: Iterable[tuple[str, Division]]) -> None:
        """A deployment's own names for divisions, in place of those that it gave before."""
        aliases: dict[str, Named] = {}
        for alias, division in pairs:
            aliases.setdefault(alias, {})[division] = Form.FULL
            self._longest[alias[:2]] = max(len(alias), self._longest.get(alias[:2], 0))
        self._aliases = aliases

    @property
    def names(self) -> set[str]:
        return {text for division in self.divisions for text, _ in _forms(division)}

    def named(self, text: str) -> Named:
        named = self._officially_named(text)
        return named | own if (own := self._aliases.get(text)) else named

    def _officially_named(self, text: str) -> Named:
        if (known := self._looked_up.get(text)) is not None:
            return known
        named = dict(self._named.get(text, ()))
        for town in self._towns.get(text, ()):
            _add(named, town, Form.FULL if town.name == text else Form.STEM)
        if (stem := names.stem(text)) != text:
            for town in self._towns.get(stem, ()):
                if form := next((form for name, form in _forms(town) if name == text), None):
                    _add(named, town, form)
        if named:
            self._looked_up[text] = named
        return named

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Every stretch of `text` that is a name, in order."""
        for start in range(len(text) - 1):
            if not (longest := self._longest.get(text[start : start + 2])):
                continue
            ends = set()
            for end in range(start + 2, min(start + longest, len(text)) + 1):
                if (name := text[start:end]) in self._named or name in self._aliases:
                    ends.add(end)
                if name in self._towns:
                    suffixes = (suffix.match(text, end) for suffix in names.TOWN_SUFFIXES)
                    ends.update((end, *(suffix.end() for suffix in suffixes if suffix)))
            yield from ((start, end) for end in sorted(ends) if self.named(text[start:end]))


def _forms(division: Division) -> Iterator[tuple[str, Form]]:
    name = division.name
    yield from ((text, Form.FULL) for text in (name, *names.shortened(name), *names.familiar(name)))
    for former in division.former:
        yield from ((text, Form.FORMER) for text in (former, *names.shortened(former)))
    # Where a city has no districts, people call its towns so: 东莞南城区.
    levels = [division.level]
    if division.level == "town" and division.parent and division.parent.level == "city":
        levels.append("district")
    for level in levels:
        yield from ((text, Form.OTHER_SUFFIX) for text in names.with_other_suffixes(name, level))
    yield names.stem(name), Form.STEM
    yield from ((names.stem(former), Form.FORMER_STEM) for former in division.former)


def _add(named: Named, division: Division, form: Form) -> None:
    # 长沙 and 长沙市 mean the city, and never 长沙县 within it.
    loose = form not in (Form.FULL, Form.FORMER) and division.level != "city"
    if not (loose and any(above in named for above in division.path)):
        named.setdefault(division, form)


@cache
def gazetteer() -> Gazetteer:
    # None of these objects is garbage, and looking for some would take a third of the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return Gazetteer(files("menpai").joinpath("data/divisions.tsv").read_text("utf-8"))
    finally:
        if was_collecting:
            gc.enable()


def division_at(*names: str) -> Division:
    """The division with this path, or as much of it as a later table still has."""
    found, *lower = (gazetteer().named(name) for name in names)
    place = next(division for division in found if division.parent is None)
    for named in lower:
        below = [division for division in named if division.parent is place]
        place = min(below, key=lambda division: named[division].value, default=place)
    return place
