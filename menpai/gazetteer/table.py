"""The compiled table of divisions, indexed by every name that each goes by."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from importlib.resources import files

from menpai.gazetteer import names

LEVELS = ("province", "city", "district", "town")


@dataclass(eq=False, slots=True)
class Division:
    level: str
    code: str
    name: str
    parent: "Division | None" = field(repr=False)
    former: Sequence[str] = field(default=(), repr=False)
    children: list["Division"] = field(default_factory=list, repr=False)

    @property
    def path(self) -> tuple["Division", ...]:
        """From the province down to this division."""
        return (*self.parent.path, self) if self.parent else (self,)

    def is_in_line_with(self, other: "Division") -> bool:
        return self in other.path or other in self.path

    def serves_as(self, level: str) -> bool:
        return self.level == level or (level == "city" and self.is_own_city)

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
    SOUND = auto()


class Gazetteer:
    def __init__(self, table: str) -> None:
        self.divisions: list[Division] = []
        self._named: dict[str, dict[Division, Form]] = defaultdict(dict)
        above: list[Division] = []
        for line in table.splitlines():
            depth, code, name, *former = line.split("\t")
            above = [d for d in above if LEVELS.index(d.level) + 1 < int(depth)]
            parent = above[-1] if above else None
            division = Division(LEVELS[int(depth) - 1], code, name, parent, "".join(former).split())
            if division.parent:
                division.parent.children.append(division)
            above.append(division)
            self.divisions.append(division)
            self._index(division)
        self.longest_name = max(map(len, self._named))

    def _index(self, division: Division) -> None:
        name, former = division.name, division.former
        forms = {
            Form.FULL: [name, *names.shortened(name)],
            Form.FORMER: former,
            Form.OTHER_SUFFIX: names.with_other_suffixes(name, division.level),
            Form.STEM: [names.stem(name)],
            Form.FORMER_STEM: list(map(names.stem, former)),
        }
        for form, texts in forms.items():
            for text in texts:
                named = self._named[text]
                # 长沙 and 长沙市 mean the city, and never 长沙县 within it.
                loose = form not in (Form.FULL, Form.FORMER) and division.level != "city"
                if not (loose and named and any(above in named for above in division.path)):
                    named.setdefault(division, form)

    @property
    def names(self) -> Iterable[str]:
        return self._named.keys()

    def named(self, text: str) -> dict[Division, Form]:
        return self._named.get(text, {})


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer(files("menpai").joinpath("data/divisions.tsv").read_text("utf-8"))
