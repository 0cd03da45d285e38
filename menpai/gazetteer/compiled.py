"""A places file as an SQLite database, which processes map into memory and so share."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from menpai.gazetteer.entry import DIVISION, Entry, Spread, county_of
from menpai.gazetteer.homophones import sound_keys
from menpai.gazetteer.table import Division, gazetteer

# A division is its position in the gazetteer, where all that lies in it follows it.
# A place has a row for its name, and one for each alias.
_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TEMP TABLE given (
    spelling, division, name, label, seen, typed, road, number, weight, county
);
CREATE TABLE places (
    spelling, division, name, label, seen, typed, road, number, weight,
    PRIMARY KEY (spelling, division, name, label)
) WITHOUT ROWID;
CREATE TABLE sounds (key, spelling, weight, counties, PRIMARY KEY (key, spelling)) WITHOUT ROWID;
CREATE TABLE openings (opening PRIMARY KEY, longest) WITHOUT ROWID;
CREATE TABLE division_aliases (alias, division);
"""
# Rows of one place add up. If any has no count, a person has listed it.
_MERGE = f"""
INSERT INTO division_aliases
SELECT DISTINCT spelling, division FROM given WHERE label = '{DIVISION}' AND spelling != name;
DELETE FROM given WHERE label = '{DIVISION}';
INSERT INTO places
SELECT spelling, division, name, label,
    CASE WHEN count(seen) = count(*) THEN sum(seen) END, sum(typed),
    CASE WHEN min(road) = max(road) THEN min(road) END,
    CASE WHEN min(road) = max(road) AND min(number) = max(number) THEN min(number) END,
    sum(weight)
FROM given GROUP BY 1, 2, 3, 4;
INSERT INTO openings
SELECT substr(spelling, 1, 2), max(length(spelling)) FROM places WHERE seen IS NULL GROUP BY 1;
CREATE INDEX by_division ON places (division, weight) WHERE spelling = name;
"""
_SPREADS = "SELECT spelling, sum(weight), count(DISTINCT county) FROM given GROUP BY 1"
_ENTRY = "name, label, division, seen, typed, road, number"
_MAPPED_BYTES = 2**31


def fill(database: sqlite3.Connection, entries: Iterable[Entry]) -> None:
    """Memory stays flat, since SQLite sorts and merges them on disk."""
    database.executescript(_TABLES)
    database.executemany("INSERT INTO given VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", _rows(entries))
    database.executescript(_MERGE)
    keyed = ((key, *row) for row in database.execute(_SPREADS) for key in sound_keys(row[0]))
    database.execute("CREATE TEMP TABLE keyed (key, spelling, weight, counties)")
    database.executemany("INSERT INTO keyed VALUES (?, ?, ?, ?)", keyed)
    database.executescript(
        "INSERT INTO sounds SELECT * FROM keyed ORDER BY 1, 2; DROP TABLE keyed; DROP TABLE given"
    )


def _rows(entries: Iterable[Entry]) -> Iterator[tuple[object, ...]]:
    positions = _positions()
    for entry in entries:
        name, label, place, aliases, *facts = entry
        own = positions[place], name, label, *facts, entry.weight, positions[county_of(place)]
        yield from ((spelling, *own) for spelling in (name, *aliases))


class Compiled:
    """Any thread may use it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, threading.Lock()
        self._has_openings = bool(self._ask("SELECT 1 FROM openings LIMIT 1"))
        self.commonest = lru_cache(maxsize=1024)(self._commonest)

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Compiled":
        """In a database of its own, which goes when it does."""
        fill(database := sqlite3.connect("", check_same_thread=False), entries)
        return cls(database)

    @classmethod
    def open(cls, path: Path) -> "Compiled":
        """The file is never written again, so it needs no lock, and a fork may go on reading."""
        uri = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
        database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        database.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        return cls(database)

    def spellings(self, keys: list[str]) -> dict[str, Spread]:
        query = f"SELECT spelling, weight, counties FROM sounds WHERE key IN ({_marks(keys)})"
        return {spelling: Spread(*spread) for spelling, *spread in self._ask(query, *keys)}

    def entries(self, spelling: str, within: Division | None) -> list[Entry]:
        query = f"SELECT {_ENTRY} FROM places WHERE spelling = ? AND division BETWEEN ? AND ?"
        return list(map(_entry, self._ask(query, spelling, *_extent(within))))

    def _commonest(self, within: Division, label: str, most: int) -> list[Entry]:
        query = (
            f"SELECT {_ENTRY} FROM places WHERE spelling = name AND division BETWEEN ? AND ? "
            "AND label = ? ORDER BY weight DESC, name LIMIT ?"
        )
        return list(map(_entry, self._ask(query, *_extent(within), label, most)))

    def vouched_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Every stretch of `text` that a person listed, with its label."""
        if not self._has_openings:
            return
        openings = [text[start : start + 2] for start in range(len(text) - 1)]
        query = f"SELECT opening, longest FROM openings WHERE opening IN ({_marks(openings)})"
        longest = dict(self._ask(query, *openings))
        query = "SELECT label FROM places WHERE spelling = ? AND seen IS NULL LIMIT 1"
        for start, opening in enumerate(openings):
            for end in range(start + 2, min(start + longest.get(opening, 0), len(text)) + 1):
                yield from ((start, end, label) for (label,) in self._ask(query, text[start:end]))

    def division_aliases(self) -> list[tuple[str, Division]]:
        rows = self._ask("SELECT alias, division FROM division_aliases")
        return [(alias, gazetteer().divisions[position]) for alias, position in rows]

    def _ask(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()


def _marks(values: list[str]) -> str:
    return ", ".join("?" * len(values))


def _entry(row: tuple[Any, ...]) -> Entry:
    name, label, position, *facts = row
    return Entry(name, label, gazetteer().divisions[position], (), *facts)


@cache
def _positions() -> dict[Division, int]:
    return {division: position for position, division in enumerate(gazetteer().divisions)}


def _extent(place: Division | None) -> tuple[int, int]:
    if place is None:
        return 0, len(_positions())
    last = place
    while last.children:
        last = last.children[-1]
    return _positions()[place], _positions()[last]
