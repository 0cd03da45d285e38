"""A table of calls' ids, each with the address that the call was really for."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from menpai.io.address_lists import AddressList, read_addresses
from menpai.io.files import read_file
from menpai.io.tables.rows import cell_text
from menpai.io.vocabulary import columns_of, is_nothing
from menpai.limits import LONGEST_ADDRESS, InputError, check_id, check_text


class _Row(NamedTuple):
    place: str
    call_id: str
    # Empty for a call that has none.
    address: str
    fault: str | None


class AddressTable:
    """The rows, in a private temporary file, so that a year of orders takes no memory."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute("CREATE TABLE rows (id TEXT PRIMARY KEY, place, address, is_met)")

    def add(self, row: _Row) -> str | None:
        """The row's fault, if it has one. An id with a bad row has no address at all."""
        query = "SELECT address FROM rows WHERE id = ?"
        earlier = self._connection.execute(query, (row.call_id,)).fetchone()
        fault = row.fault or (_twice(row) if earlier and earlier[0] != row.address else None)
        values = row.call_id, row.place, None if fault else row.address
        if row.call_id and (fault or not earlier):
            self._connection.execute("REPLACE INTO rows VALUES (?, ?, ?, 0)", values)
        return fault

    def meet(self, call_id: str) -> str | None:
        """The call's address, or None if no sound row gives it."""
        self._connection.execute("UPDATE rows SET is_met = 1 WHERE id = ?", (call_id,))
        rows = self._connection.execute("SELECT address FROM rows WHERE id = ?", (call_id,))
        return next((address for (address,) in rows), None)

    def unmet(self) -> Iterator[tuple[str, str]]:
        """The place and the id of each sound row that no call has met."""
        query = "SELECT place, id FROM rows WHERE NOT is_met AND address NOT NULL ORDER BY rowid"
        return self._connection.execute(query)


def read_right_addresses(path: Path) -> dict[str, str]:
    """The address is empty for a call that has none. A bad row is an InputError."""
    addresses: dict[str, str] = {}
    for row in _rows(*_table(path, ())):
        if row.fault or addresses.setdefault(row.call_id, row.address) != row.address:
            raise InputError(f"{row.place}: {row.fault or _twice(row)}")
    return addresses


@contextmanager
def address_table(
    path: Path, columns: Sequence[str], skip: Callable[[str], None], remark: Callable[[str], None]
) -> Iterator[AddressTable]:
    """`skip` is told of each bad row, and `remark` how the addresses' columns were guessed."""
    with closing(sqlite3.connect("")) as connection:
        table, (listed, id_column) = AddressTable(connection), _table(path, columns)
        if listed.remark:
            remark(listed.remark)
        for row in _rows(listed, id_column):
            if fault := table.add(row):
                skip(f"{row.place}: {fault}")
        # It holds the file's text.
        del listed
        yield table


def _table(path: Path, columns: Sequence[str]) -> tuple[AddressList, int]:
    table = read_addresses(file := read_file(path), columns)
    if len(ids := columns_of("id", table.header)) != 1:
        raise InputError(f"{file.name}: it needs one column of ids, headed call_id or 通话ID")
    return table, ids[0]


def _rows(table: AddressList, id_column: int) -> Iterator[_Row]:
    for place, own, text, fault in table.entries():
        cell = own.get(table.header[id_column]) if isinstance(own, dict) else own[id_column]
        call_id, address = "", "" if is_nothing(text) else text.strip()
        try:
            if typed := cell_text(cell).strip():
                check_id(typed, "the id")
                call_id = typed
            check_text(address, "the address", LONGEST_ADDRESS)
        except InputError as error:
            fault = fault or str(error)
        yield _Row(place, call_id, address, fault or (None if call_id else "the row has no id"))


def _twice(row: _Row) -> str:
    return f"{row.call_id} has two different addresses"
