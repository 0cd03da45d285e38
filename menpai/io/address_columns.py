"""Where a table keeps its addresses: by the user's choice, by a header, or by the cells."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import islice, takewhile

from menpai.io import address_parts
from menpai.io.address_parts import Part
from menpai.io.files import File
from menpai.io.tables import delimited
from menpai.io.tables.reading import Table, column_named, columns_named, grids, listed, tables
from menpai.io.tables.rows import TOP_ROWS, Grid, Row
from menpai.io.vocabulary import any_of, columns_of
from menpai.limits import InputError


def find_table(file: File, names: Sequence[str], sheet: str | None, is_table: bool) -> Table | None:
    """A file that may be plain text is a table only if it has a well-known header."""
    among = grids(file, sheet)
    found = tables(among, partial(_rate, names=names, is_table=is_table))
    if is_table and not (found := found or _without_known_header(among)):
        raise InputError(f"{file.name}: the table is empty")
    # A sheet whose header is not known is not to be passed over in silence.
    known = [table.grid for table in found]
    sheets = [g.sheet for g in among if g.sheet and (g in known or _has_addresses(g))]
    if len(sheets) > 1:
        choices = ", ".join(sheets)
        raise InputError(f"{file.name}: addresses may be on sheets {choices}; choose with --sheet")
    return found[0] if found else None


def _has_addresses(grid: Grid) -> bool:
    return any(any(map(_is_address, row.texts())) for row in islice(grid.rows(), TOP_ROWS))


def _rate(header: list[str], names: Sequence[str], is_table: bool) -> int:
    if names:
        return all(columns_named(name, header) for name in names)
    if columns_of("address", header):
        return 1
    # A row of data may well hold 新地址, but a header holds no long number and no address.
    is_data = any(re.search(r"\d{5}", cell) or _is_address(cell) for cell in header)
    return is_table and not is_data and bool(headed_as_address(header))


def _without_known_header(among: Sequence[Grid]) -> list[Table]:
    """Whatever stands just above the first address is the header, unless it is like data."""
    if among[0].separator:
        among = [max(among, key=lambda grid: delimited.usual_width(grid, TOP_ROWS))]
    found = []
    for grid in among:
        if not (top := [row.texts() for row in islice(grid.rows(), TOP_ROWS)]):
            continue
        single = grid.separator and delimited.usual_width(grid, TOP_ROWS) == 1
        width = 1 if single else max(map(len, top))
        above = list(takewhile(lambda row: not any(map(_is_address, row)), top))
        has_addresses = len(above) < len(top)
        last = (above if has_addresses else above[:1])[-1:]
        if last and sum(map(bool, last[0])) > 1 and not re.search(r"\d\d", "".join(last[0])):
            table = Table(grid, last[0], len(above) if has_addresses else 1)
        else:
            table = Table(grid, [""] * width, 0)
        found.append((has_addresses, table))
    return [table for has, table in found if has] or [table for _, table in found[:1]]


def find_columns(file: File, header: list[str], names: Sequence[str], top: list[Row]) -> list[Part]:
    if names:
        return address_parts.as_chosen([column_named(file.name, header, n) for n in names], header)
    filled = [i for i in range(len(header)) if any(row.text(i) for row in top)]
    found = headed_as_address(header) or [
        column
        for column in filled
        if len(filled) == 1 or 3 * sum(_is_address(row.text(column)) for row in top) >= len(top)
    ]
    if len(found) != 1:
        cause = "several columns may hold" if found else "no column seems to hold"
        choices = listed(header, found or range(len(header)))
        raise InputError(f"{file.name}: {cause} the address; choose with --column from {choices}")
    return address_parts.around(found[0], header)


def headed_as_address(header: Sequence[str]) -> list[int]:
    sure = columns_of("address", header)
    kinds = ["other_address"] if sure else ["other_address", "perhaps_address"]
    others = {column for kind in kinds for column in columns_of(kind, header)}
    others -= set(columns_of("not_address", header))
    return sorted({*sure, *(i for i in others if not address_parts.kind_of(header[i]))})


def _is_address(cell: str) -> bool:
    return bool(any_of("headers", "address_cell").search(cell))
