"""A deployment's own roads and estates: those of its places files, and those that agents typed."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from menpai.configuration import configuration
from menpai.gazetteer.compiled import Compiled
from menpai.gazetteer.compiling import compiled
from menpai.gazetteer.entry import Entry, Spread, county_of
from menpai.gazetteer.homophones import are_homophones, sound_keys
from menpai.gazetteer.table import Division, gazetteer
from menpai.gazetteer.taught import Taught
from menpai.limits import LONGEST_ADDRESS

# A name that weighs less may be one customer's slip.
ATTESTED = 2

# What tells that a file has been written to or replaced. None if it is not there.
Stamp = tuple[int, ...] | None


class Listed:
    """A change makes a new one, so it may be part of a cache's key."""

    def __init__(self, sources: Sequence[Compiled | Taught] = ()) -> None:
        self._sources = sources

    def __bool__(self) -> bool:
        return bool(self._sources)

    def spellings(self, name: str) -> dict[str, Spread]:
        """The listed names and aliases that sound like `name`, itself included."""
        found: dict[str, Spread] = {}
        for source in self._sources if name.isprintable() else ():
            for spelling, own in source.spellings(sound_keys(name)).items():
                if are_homophones(name, spelling):
                    weight, counties = found.get(spelling, (0, 0))
                    found[spelling] = Spread(weight + own.weight, max(counties, own.counties))
        return found

    def entries(self, spelling: str, within: Division | None = None) -> list[Entry]:
        """Those that have this name or alias."""
        sources = self._sources if spelling.isprintable() else ()
        return [entry for source in sources for entry in source.entries(spelling, within)]

    def has(self, name: str) -> bool:
        return name in (found := self.spellings(name)) and found[name].weight >= ATTESTED

    def road_of(self, estate: str, place: Division) -> tuple[str, str | None] | None:
        """The road and the number that the list ties an estate to, if it gives only one there."""
        near = [e for e in self.entries(estate, county_of(place)) if e.place.is_in_line_with(place)]
        tied = [e for e in near if e.road and (e.seen is None or e.seen >= ATTESTED)]
        roads, numbers = {e.road for e in tied if e.road}, {e.number for e in tied if e.number}
        if len(roads) != 1 or len(numbers) > 1:
            return None
        return roads.pop(), next(iter(numbers), None)

    def commonest(self, place: Division, labels: Sequence[str], most: int) -> list[str]:
        """Names in `place` by weight, and after a town's own, those of the rest of its county.

        They go to other callers, so none is what one order or one call alone has.
        """
        names: list[str] = []
        for within in dict.fromkeys((place, county_of(place))):
            weights, seen = Counter[str](), Counter[str]()
            for source, label in product(self._sources, labels):
                for entry in source.commonest(within, label, most):
                    weights[entry.name] += entry.weight
                    seen[entry.name] += entry.seen or entry.weight
            names += (name for name, _ in weights.most_common() if seen[name] >= ATTESTED)
        return list(dict.fromkeys(names))[:most]

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The longest names in `text` that a person listed, with their labels. No two overlap."""
        text = (
            "".join(c if c.isprintable() else " " for c in text[:LONGEST_ADDRESS]) if self else ""
        )
        found = (span for source in self._sources for span in source.vouched_in(text))
        reached = 0
        for start, end, label in sorted(found, key=lambda span: (span[0], -span[1])):
            if start >= reached:
                reached = end
                yield start, end, label


class Loaded(NamedTuple):
    stamp: Stamp
    places: Compiled


class Shelf:
    """What the list is made of now."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._lock = threading.Lock()
        self._taught: Taught | None = None
        self.files: Mapping[Path, Loaded] = {path: load(path) for path in paths}
        self._name_divisions()
        self._publish()

    def put_file(self, path: Path, loaded: Loaded) -> None:
        with self._lock:
            self.files = {**self.files, path: loaded}
            self._name_divisions()
            self._publish()

    def put_taught(self, taught: Taught | None) -> None:
        """Again after each change to it."""
        with self._lock:
            self._taught = taught
            self._publish()

    def _name_divisions(self) -> None:
        files = self.files.values()
        gazetteer().set_aliases(pair for file in files for pair in file.places.division_aliases())

    def _publish(self) -> None:
        taught = [self._taught] if self._taught else []
        self.listed = Listed([*(file.places for file in self.files.values()), *taught])


def load(path: Path) -> Loaded:
    # The stamp is taken first, so that a change meanwhile shows as one.
    return Loaded(stamp_of(path), compiled(path))


def stamp_of(path: Path) -> Stamp:
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


@cache
def shelf() -> Shelf:
    return Shelf(configuration().places)


_NOTHING = Listed()
_SET_ASIDE = ContextVar("the list is set aside", default=False)


def listed() -> Listed:
    return _NOTHING if _SET_ASIDE.get() else shelf().listed


@contextmanager
def without_the_list() -> Iterator[None]:
    """So that a list is never learned from its own corrections."""
    token = _SET_ASIDE.set(True)
    try:
        yield
    finally:
        _SET_ASIDE.reset(token)
