"""The written addresses in a user's file, each with the row that it stands in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from menpai.io import address_parts
from menpai.io.address_columns import find_columns, find_table, headed_as_address
from menpai.io.address_parts import Part
from menpai.io.files import File
from menpai.io.json_files import Item, is_json, json_items
from menpai.io.tables import delimited
from menpai.io.tables.reading import bare_name, listed
from menpai.io.tables.rows import MOST_COLUMNS, TOP_ROWS, Row, cell_text
from menpai.limits import InputError

_UNNAMED_COLUMN = "原始地址"


class Entry(NamedTuple):
    place: str
    # The user's own values: a table's cells in order, or a JSON object.
    own: Sequence[object] | dict[str, object]
    text: str
    fault: str | None = None


@dataclass(frozen=True)
class AddressList:
    header: list[str]
    entries: Callable[[], Iterator[Entry]]
    # The columns that hold neither a part of the address nor an earlier result of ours.
    spare: Sequence[int] = ()
    # How the addresses were found, where that was not plain from a header.
    remark: str | None = None


def read_addresses(file: File, names: Sequence[str] = (), sheet: str | None = None) -> AddressList:
    """`names` and `sheet` are the user's choice of columns, and of a workbook's sheet."""
    if is_json(file):
        return _from_json(file, names)
    is_table = bool(file.workbook or names) or file.suffix in delimited.SUFFIXES
    table = find_table(file, names, sheet, is_table)
    if table is None or not (is_table or table.width > 1):
        return _from_lines(file, max(table.header) if table else None)
    parts = find_columns(file, table.header, names, list(islice(table.rows(), TOP_ROWS)))
    remark = _remark(file, table.header, parts, names)

    def entries() -> Iterator[Entry]:
        return (_entry(row, parts) for row in table.rows())

    return AddressList(table.header, entries, address_parts.spare(parts, table.header), remark)


def _remark(file: File, header: list[str], parts: list[Part], names: Sequence[str]) -> str | None:
    columns, unused = [part.column for part in parts], address_parts.left_out(parts, header)
    guessed = not names and header[1:] and columns != headed_as_address(header)
    if not (guessed or unused):
        return None
    but = f", and not {listed(header, unused)}" if unused else ""
    return f"{file.name}: reading {listed(header, columns)}{but}; --column overrules that"


def _from_lines(file: File, header: str | None) -> AddressList:
    def entries() -> Iterator[Entry]:
        lines = file.lines()
        if header:
            next((line for line in lines if bare_name(line.text) == bare_name(header)), None)
        return (Entry(line.place, [line.text], line.text) for line in lines)

    return AddressList([header or _UNNAMED_COLUMN], entries)


def _from_json(file: File, names: Sequence[str]) -> AddressList:
    keys: dict[str, None] = {}
    top: list[dict[str, object]] = []
    for item in json_items(file):
        with suppress(InputError):
            record = _record(item)
            keys |= dict.fromkeys(record)
            top += [record] if len(top) < TOP_ROWS else []
        if len(keys) > MOST_COLUMNS:
            raise InputError(
                f"{item.place}: the limit for a file is {MOST_COLUMNS:,} different keys"
            )
    header = list(keys or ["text"])
    rows = [Row("", [v if isinstance(v := r.get(k), str) else "" for k in header]) for r in top]
    if not names and "text" in header:
        parts = address_parts.as_chosen([header.index("text")], header)
    else:
        parts = find_columns(file, header, names, rows)

    def entries() -> Iterator[Entry]:
        return (_json_entry(item, header, parts) for item in json_items(file))

    spare = address_parts.spare(parts, header)
    return AddressList(header, entries, spare, _remark(file, header, parts, names))


def _record(item: Item) -> dict[str, object]:
    value = item.value()
    if not isinstance(value, str | dict):
        raise InputError("not a JSON object or a string")
    return {"text": value} if isinstance(value, str) else value


def _json_entry(item: Item, header: Sequence[str], parts: Sequence[Part]) -> Entry:
    main = header[max(reversed(parts), key=lambda part: part.kind.is_address).column]
    try:
        record = _record(item)
    except InputError as error:
        return Entry(item.place, {main: item.text}, "", str(error))
    if main not in record:
        return Entry(item.place, record, "", f"Object missing required field `{main}`")
    if not isinstance(record[main], str):
        return Entry(item.place, record, "", f"`{main}` must be a string")
    cells = [cell_text(record.get(header[part.column])) for part in parts]
    return Entry(item.place, record, address_parts.joined(parts, cells))


def _entry(row: Row, parts: Sequence[Part]) -> Entry:
    fault = next(filter(None, (row.fault_in(part.column) for part in parts)), None)
    cells = [row.text(part.column) for part in parts]
    return Entry(row.place, row.cells, address_parts.joined(parts, cells), fault)
