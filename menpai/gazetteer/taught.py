"""The places that agents have typed in stored calls. They are held in memory, and never on disk."""

import heapq
from collections.abc import Hashable, Iterator, Sequence

from menpai.gazetteer.entry import Entry, Spread, county_of
from menpai.gazetteer.homophones import sound_keys
from menpai.gazetteer.table import Division


class Taught:
    """One thread at a time may change it, while any other reads it."""

    def __init__(self) -> None:
        self._by_call: dict[str, Sequence[Entry]] = {}
        # By a name, a sound's key or a division: each entry, and how many calls taught it.
        self._index: dict[Hashable, dict[Entry, int]] = {}

    def learn(self, call_id: str, entries: Sequence[Entry]) -> None:
        """They take the place of what that call taught before."""
        for entry in self._by_call.pop(call_id, ()):
            self._count(entry, -1)
        for entry in entries:
            self._count(entry, 1)
        if entries:
            self._by_call[call_id] = entries

    def keep_only(self, call_ids: set[str]) -> None:
        for call_id in self._by_call.keys() - call_ids:
            self.learn(call_id, ())

    def _count(self, entry: Entry, change: int) -> None:
        for key in (entry.name,), *entry.place.path, *sound_keys(entry.name):
            counts = self._index.setdefault(key, {})
            if count := counts.get(entry, 0) + change:
                counts[entry] = count
            else:
                del counts[entry]
            if not counts:
                del self._index[key]

    def _under(self, key: Hashable, within: Division | None) -> list[Entry]:
        counts = self._index.get(key, {}).copy()
        return [
            entry._replace(seen=count, typed=count)
            for entry, count in counts.items()
            if within is None or within in entry.place.path
        ]

    def spellings(self, keys: list[str]) -> dict[str, Spread]:
        names = {entry.name for key in keys for entry in self._under(key, None)}
        return {name: _spread(self.entries(name, None)) for name in sorted(names)}

    def entries(self, spelling: str, within: Division | None) -> list[Entry]:
        return self._under((spelling,), within)

    def commonest(self, within: Division, label: str, most: int) -> list[Entry]:
        entries = (entry for entry in self._under(within, None) if entry.label == label)
        return heapq.nsmallest(most, entries, key=lambda entry: (-entry.weight, entry.name))

    def vouched_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        """None: one agent's word is too little to cut every address by."""
        return iter(())


def _spread(entries: list[Entry]) -> Spread:
    counties = {county_of(entry.place) for entry in entries}
    return Spread(sum(entry.weight for entry in entries), len(counties))
