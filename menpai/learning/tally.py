"""Counting sightings on disk, so that memory holds one city's names at most."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby

from menpai.gazetteer.entry import Entry, city_of
from menpai.gazetteer.table import Division

_TABLE = """
CREATE TABLE seen (
    city, name, place, label, road, number, seen, typed,
    PRIMARY KEY (city, name, place, label, road, number)
) WITHOUT ROWID
"""
_ADD = """
INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (city, name, place, label, road, number)
DO UPDATE SET seen = seen + excluded.seen, typed = typed + excluded.typed
"""


class Tally:
    def __init__(self) -> None:
        # With no name, it is a file that only this process can reach, and that goes with it.
        self._database = sqlite3.connect("")
        self._database.execute(_TABLE)
        self._numbers: dict[Division, int] = {}

    def close(self) -> None:
        self._database.close()

    def add(self, sightings: Iterable[Entry]) -> None:
        for name, label, place, _, seen, typed, road, number in sightings:
            own = self._numbers.setdefault(place, len(self._numbers))
            city = f"{city_of(place).code} {city_of(place).full_name}"
            self._database.execute(
                _ADD, (city, name, own, label, road or "", number or "", seen, typed)
            )

    def by_city(self) -> Iterator[Iterator[Entry]]:
        """Equal sightings are added up, and those of one name come together."""
        places = list(self._numbers)
        rows = self._database.execute("SELECT * FROM seen ORDER BY city, name")
        for _, own in groupby(rows, key=lambda row: row[0]):
            yield (
                Entry(name, label, places[place], (), seen, typed, road or None, number or None)
                for _, name, place, label, road, number, seen, typed in own
            )
