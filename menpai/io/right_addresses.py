"""A table of calls' ids, each with the address that the call was really for."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from menpai.io.address_lists import AddressList, read_addresses
from menpai.io.files import RECORDING_SUFFIXES, read_file
from menpai.io.tables.reading import column_named, header_key, listed
from menpai.io.tables.rows import cell_text
from menpai.io.transcripts.ids import plain_id
from menpai.io.vocabulary import each_of, is_nothing, is_total
from menpai.limits import LONGEST_ADDRESS, InputError, check_id, check_text

_FILE_SUFFIXES = (*RECORDING_SUFFIXES, ".json", ".jsonl", ".txt", ".srt", ".vtt")
# A number of 16 digits or more, as a spreadsheet shows it and as it holds it.
_ROUNDED, _LARGEST_EXACT = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE), 1e15
_IN_THOUSANDS = re.compile(r"\d{1,3}(?:[,.]\d{3})+")


class Layout(NamedTuple):
    """What the user has said about the table."""

    address_columns: Sequence[str] = ()
    id_column: str | None = None
    sheet: str | None = None


class NoIdColumnError(InputError):
    pass


class _Row(NamedTuple):
    place: str
    call_id: str
    # Empty for a call that has none.
    address: str
    fault: str | None


class AddressTable:
    """The rows, in a private temporary file, so that a year of orders takes no memory."""

    def __init__(self, connection: sqlite3.Connection, id_header: str) -> None:
        self._connection, self.id_header = connection, id_header
        connection.execute("CREATE TABLE rows (id PRIMARY KEY, loose, place, address, is_met)")
        connection.execute("CREATE INDEX by_loose ON rows (loose)")

    def add(self, row: _Row) -> str | None:
        """The row's fault, if it has one. An id with a bad row has no address at all."""
        key = plain_id(row.call_id)
        earlier = self._first("SELECT address FROM rows WHERE id = ?", key)
        fault = row.fault or (_twice(row) if earlier and earlier[0] != row.address else None)
        if key and (fault or not earlier):
            values = key, _loose(key), row.place, None if fault else row.address
            self._connection.execute("REPLACE INTO rows VALUES (?, ?, ?, ?, 0)", values)
        return fault

    def id_of(self, call_id: str, facts: Mapping[str, str]) -> str:
        """An order book may go by a ticket's number, which the transcript has as a fact."""
        own = header_key(self.id_header)
        return next((v for name, v in facts.items() if v and header_key(name) == own), call_id)

    def meet(self, call_id: str) -> str | None:
        """The call's address, or None if no sound row gives it."""
        key = plain_id(call_id)
        found = self._first("SELECT address, id FROM rows WHERE id = ?", key) or self._first(
            "SELECT address, id FROM rows WHERE loose = ? GROUP BY loose HAVING count(*) = 1",
            _loose(key),
        )
        if not found:
            return None
        self._connection.execute("UPDATE rows SET is_met = 1 WHERE id = ?", found[1:])
        return found[0]

    def unmet(self) -> Iterator[tuple[str, str]]:
        """The place and the id of each sound row that no call has met."""
        query = "SELECT place, id FROM rows WHERE NOT is_met AND address NOT NULL ORDER BY rowid"
        return self._connection.execute(query)

    def _first(self, query: str, key: str) -> tuple[str | None, ...] | None:
        return next(self._connection.execute(query, (key,)), None)


def read_right_addresses(path: Path) -> dict[str, str]:
    """The address is empty for a call that has none. A bad row is an InputError."""
    addresses: dict[str, str] = {}
    for row in _rows(*_table(path, Layout())):
        if row.fault or addresses.setdefault(row.call_id, row.address) != row.address:
            raise InputError(f"{row.place}: {row.fault or _twice(row)}")
    return addresses


@contextmanager
def address_table(
    path: Path, layout: Layout, skip: Callable[[str], None], remark: Callable[[str], None]
) -> Iterator[AddressTable]:
    """`skip` is told of each bad row, and `remark` how the addresses' columns were guessed."""
    with closing(sqlite3.connect("")) as connection:
        found, id_column = _table(path, layout)
        table = AddressTable(connection, found.header[id_column])
        if found.remark:
            remark(found.remark)
        for row in _rows(found, id_column):
            if fault := table.add(row):
                skip(f"{row.place}: {fault}")
        # It holds the file's text.
        del found
        yield table


def _table(path: Path, layout: Layout) -> tuple[AddressList, int]:
    table = read_addresses(file := read_file(path), layout.address_columns, layout.sheet)
    if layout.id_column:
        return table, column_named(file.name, table.header, layout.id_column)
    keys = list(map(header_key, table.header))
    names = (name for kind in ("id", "ticket", "perhaps_id") for name in each_of("headers", kind))
    fitting = ([at for at, key in enumerate(keys) if name.fullmatch(key)] for name in names)
    if len(ids := next(filter(None, fitting), [])) != 1:
        has = listed(table.header, ids or range(len(keys)))
        needs = "it needs one column of ids, headed call_id or 通话ID"
        raise NoIdColumnError(f"{file.name}: {needs}, and has {has}")
    return table, ids[0]


def _rows(table: AddressList, id_column: int) -> Iterator[_Row]:
    for place, own, text, fault in table.entries():
        cell = own.get(table.header[id_column]) if isinstance(own, dict) else own[id_column]
        typed = cell_text(cell).lstrip("\ufeff").strip()
        call_id, address = "", "" if is_nothing(text) else text.strip()
        if is_total(typed) or not (typed or address or fault):
            continue
        try:
            _check(typed, cell)
            call_id = typed
            check_text(address, "the address", LONGEST_ADDRESS)
        except InputError as error:
            fault = fault or str(error)
        yield _Row(place, call_id, address, fault)


def _check(typed: str, cell: object) -> None:
    if is_nothing(typed):
        raise InputError("the row has no id")
    if _ROUNDED.fullmatch(typed) or (isinstance(cell, float) and cell >= _LARGEST_EXACT):
        raise InputError(f"Excel has rounded the id to {typed}; export it again, as text")
    check_id(typed, "the id")


def _loose(key: str) -> str:
    """A recording's path stands for its name, and people and Excel lose case and leading zeros."""
    name = re.split(r"[/\\]", key.casefold())[-1]
    name = re.sub(r"\D", "", name) if _IN_THOUSANDS.fullmatch(name) else name
    return (name.rpartition(".")[0] if name.endswith(_FILE_SUFFIXES) else name).lstrip("0")


def _twice(row: _Row) -> str:
    return f"{row.call_id} has two different addresses"
