"""A deployment's own roads and estates, each with the division that it lies in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from menpai.characters import read_alike, sound_alike, sounds
from menpai.configuration import configuration
from menpai.gazetteer.entry import Entry
from menpai.gazetteer.table import Division

_BY_SOUND, _BY_ACCENT = 0.9, 0.8


class Listed:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = list(entries)
        self._named: dict[str, list[Entry]] = defaultdict(list)
        self._sounding: dict[tuple[object, ...], list[str]] = defaultdict(list)
        for entry in self.entries:
            for name in (entry.name, *entry.aliases):
                self._named[name].append(entry)
        for name in self._named:
            for key in _keys(name):
                self._sounding[key].append(name)
        self._longest = {name[:2]: len(name) for name in sorted(self._named, key=len)}

    def resembling(self, text: str) -> dict[Entry, float]:
        """Each with its likeness, which is 1 for the name itself or an alias."""
        if not self.entries:
            return {}
        names = (name for key in _keys(text) for name in self._sounding.get(key, ()))
        found = {
            entry: _BY_SOUND if read_alike(text, name) else _BY_ACCENT
            for name in names
            if sound_alike(text, name)
            for entry in self._named[name]
        }
        return found | dict.fromkeys(self._named.get(text, ()), 1.0)

    def road_of(self, estate: str, place: Division) -> tuple[str, str | None] | None:
        """The road and the number that the list ties an estate to. It has no such column yet."""
        return None

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The longest listed names in `text`, with their labels. No two overlap."""
        start = 0
        while self.entries and start < len(text):
            longest = min(self._longest.get(text[start : start + 2], 0), len(text) - start)
            ends = range(start + longest, start + 1, -1)
            if end := next((end for end in ends if text[start:end] in self._named), None):
                yield start, end, self._named[text[start:end]][0].label
            start = end or start + 1


def _keys(name: str) -> Iterable[tuple[object, ...]]:
    return product([len(name)], *(sorted(sounds(character)) for character in name[:2]))


@cache
def listed() -> Listed:
    if not (path := configuration().places):
        return Listed()
    # Its spreadsheet readers are slow to import.
    from menpai.gazetteer.places_file import read_places

    return Listed(read_places(path))
