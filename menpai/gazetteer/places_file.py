"""Reading a deployment's own roads, estates and aliases from CSV or Excel."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec

from menpai.characters import fold
from menpai.gazetteer.entry import DIVISION, Entry, is_in_one_county
from menpai.gazetteer.stated import stated_division
from menpai.gazetteer.table import Division, Form, gazetteer
from menpai.io.files import stream_file
from menpai.io.tables.reading import Table, grids, header_key, tables
from menpai.io.tables.rows import Row
from menpai.limits import LONGEST_ADDRESS, InputError, check_text
from menpai.numbers import standard_number

_NAMES = ("name", "road", "poi", "community")
_DIVISIONS = ("province", "city", "division", "district", "town")
_BETWEEN_ALIASES = re.compile(r"[、,，;；|｜/／\r\n]|(?<![\0-\x7f])\s+(?![\0-\x7f])")
# Spreadsheets hold these where there is nothing to say.
_NOTHING = re.compile(r"[-—–/\\]*|无|暂无|n/?a|null|none|nan", re.IGNORECASE)
# These say more of a place. A cell that makes no sense as one of them counts as empty.
_FACTS = ("seen", "typed", "on_road", "number")
_COUNT = re.compile(r"(\d{1,9}(?:\.\d{1,15})?(?:[eE]\+?0?\d)?)次?")
# A count is whole, so a point before three last digits parts thousands too.
_BETWEEN_THOUSANDS = re.compile(r"[,，.'\s](?=\d{3}(?![\deE]))")

# By the kind of column, a row's cells that are filled.
Cells = dict[str, list[str]]


def read_places(path: Path) -> Iterator[Entry]:
    """An entry for each name of each row. One that is a division's own has the label DIVISION."""
    file = stream_file(path)
    if not (found := tables(grids(file), _rate)):
        raise InputError(
            f"{file.name}: no header with a column of names (名称, name) "
            "and one of divisions (区划, 区县, division, district)"
        )
    for table in found:
        yield from _entries(table)


def _rate(header: list[str]) -> int:
    """A known word that stands alone in its row is a title, or a note."""
    kinds = set(map(_column_kind, header)) - {None, *_FACTS}
    return len(kinds) if sum(map(bool, header)) > 1 else 0


def _entries(table: Table) -> Iterator[Entry]:
    kinds = list(map(_column_kind, table.header))
    if {*_NAMES, "aliases"}.isdisjoint(kinds):
        raise InputError(f"{table.place}: the header has no column of names, such as 名称 or name")
    if {*_DIVISIONS, "code"}.isdisjoint(kinds):
        raise InputError(
            f"{table.place}: the header has no column of divisions, such as 区划, 区县 or district"
        )
    for row in table.rows():
        try:
            if not _is_total(row):
                yield from _in_row(_cells(row, kinds))
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None


def _cells(row: Row, kinds: Sequence[str | None]) -> Cells:
    cells: Cells = defaultdict(list)
    for column, kind in enumerate(kinds):
        if kind and (fault := row.fault_in(column)):
            if kind not in _FACTS:
                raise InputError(fault)
        elif kind and (text := row.text(column)) and not _NOTHING.fullmatch(text):
            cells[kind].append(fold(text))
    return cells


def _in_row(cells: Cells) -> Iterator[Entry]:
    names = [(_name(cell), kind) for kind in _NAMES for cell in cells[kind]]
    listed = (alias for cell in cells["aliases"] for alias in _BETWEEN_ALIASES.split(cell))
    aliases = tuple(_name(alias) for alias in listed if alias.strip())
    if not (names or aliases):
        if any(filled for kind, filled in cells.items() if kind not in _FACTS):
            raise InputError("the row has neither a name nor an alias")
        return
    if aliases and names[1:]:
        raise InputError(f"{aliases[0]} may be an alias of either name; give each its own row")
    written = " ".join(cell for kind in _DIVISIONS for cell in cells[kind])
    code = next(iter(sorted(cells["code"], key=len, reverse=True)), "")
    stated = _kind(cells["kind"][0]) if cells["kind"] else None
    if not names and stated not in (None, DIVISION):
        raise InputError(f"the row has the alias {aliases[0]}, and no name")
    if not names or (stated == DIVISION and not names[1:]):
        place = stated_division(" ".join([written, *(name for name, _ in names)]), code)
        yield Entry(place.name, DIVISION, place, aliases)
        return
    place = stated_division(written, code)
    seen, typed = _count(cells["seen"]), _count(cells["typed"]) or 0
    # An order book also knows names whose city alone was written.
    is_city_enough = seen is not None and (place.parent or place.is_own_city)
    for name, column in names:
        label = stated if column == "name" else column
        if not label and (itself := _division_called(name, place)):
            yield Entry(itself.name, DIVISION, itself, aliases)
        elif not (is_city_enough or is_in_one_county(place)):
            raise InputError(f"{name} needs a district or a town, and has only {place.full_name}")
        else:
            label = label or _first_of("endings", name) or "poi"
            others = tuple(alias for alias in aliases if alias != name)
            site = _site(cells) if label == "poi" else ()
            yield Entry(name, label, place, others, seen, typed, *site)


def _count(cells: list[str]) -> int | None:
    found = _COUNT.fullmatch(_BETWEEN_THOUSANDS.sub("", cells[0])) if cells else None
    return round(float(found[1])) if found else None


def _site(cells: Cells) -> tuple[str | None, str | None]:
    """An estate's road, and its number there."""
    road, number = (
        "".join(found[0].split()) if found and len(found[0]) <= LONGEST_ADDRESS else None
        for found in (cells["on_road"] or cells["road"], cells["number"])
    )
    return road, standard_number(number, "roadno") if road and number else None


def _division_called(name: str, place: Division) -> Division | None:
    official = (division for division, form in gazetteer().named(name).items() if form is Form.FULL)
    found = [division for division in official if place in division.path]
    return found[0] if len(found) == 1 else None


def _name(cell: str) -> str:
    check_text(cell, "a name", LONGEST_ADDRESS)
    if len(name := "".join(cell.split())) < 2:
        raise InputError(f"a name needs at least two characters, and {name} has one")
    return name


@lru_cache(maxsize=256)
def _kind(cell: str) -> str:
    if not (kind := _first_of("kinds", header_key(cell))):
        known = "道路 (road), 小区 (poi), 村 (community) or 区划 (division)"
        raise InputError(f"no kind is called {cell[:LONGEST_ADDRESS]}; write {known}, or nothing")
    return kind


def _column_kind(title: str) -> str | None:
    return _first_of("headers", header_key(fold(title)))


def _first_of(section: str, text: str) -> str | None:
    return next((key for key, pattern in _patterns(section) if pattern.fullmatch(text)), None)


@cache
def _patterns(section: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(key, re.compile("|".join(entries))) for key, entries in _words()[section].items()]


def _is_total(row: Row) -> bool:
    first = next(filter(None, map(row.text, range(len(row.cells)))), "")
    return bool(re.fullmatch("|".join(_words()["totals"]), header_key(first)))


@cache
def _words() -> dict[str, Any]:
    return msgspec.yaml.decode(files("menpai").joinpath("data/places_file.yaml").read_bytes())
