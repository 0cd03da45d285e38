"""Finding a table in a file by its header, and a column by its name."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice

from menpai.io.files import File
from menpai.io.tables.delimited import splittings
from menpai.io.tables.rows import TOP_ROWS, Grid, Row, cell_text, column_letters
from menpai.limits import InputError

_REMARK = re.compile(r"(?<=\S)\s*[(（\[【][^()（）\[\]【】]*[)）\]】]")
_LONGEST_HEADER = 60


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: list[str]
    # How many of the grid's rows are titles or the header.
    above: int

    @property
    def width(self) -> int:
        return sum(map(bool, self.header))

    @property
    def place(self) -> str:
        """Where the header stands."""
        return next(islice(self.grid.rows(), self.above - 1, None)).place

    def rows(self) -> Iterator[Row]:
        """Each has as many cells as the header."""
        last = len(self.header) - 1
        for row in islice(self.grid.rows(), self.above, None):
            # Exports that were joined end to end repeat their header.
            if self.above and row.texts() == self.header:
                continue
            cells = [*row.cells, *[""] * (last + 1 - len(row.cells))]
            if spilled := any(cell_text(cell).strip() for cell in cells[last + 1 :]):
                cells[last] = self.grid.separator.join(map(cell_text, cells[last:]))
            yield replace(row, cells=cells[: last + 1], spilled=spilled)


def grids(file: File, sheet: str | None = None) -> list[Grid]:
    """`sheet` is the user's choice among a workbook's sheets."""
    if not file.workbook:
        return splittings(file)
    from menpai.io.tables.workbooks import sheets

    among = sheets(file)
    if sheet is None:
        return among
    names = [grid.sheet for grid in among]
    if not (found := columns_named(sheet, names)):
        raise InputError(f"{file.name}: no sheet is named {sheet}; its sheets: {', '.join(names)}")
    return [among[found[0]]]


def tables(among: Sequence[Grid], rate: Callable[[list[str]], int]) -> list[Table]:
    """One for each sheet that has a header, or the one under a text's best separator.

    `rate` says how much a row is like the header that is wanted; 0 is not at all.
    """

    def merit(table: Table) -> tuple[int, int]:
        return rate(table.header), table.width

    found = []
    for grid in among:
        top = enumerate(islice(grid.rows(), TOP_ROWS), 1)
        fitting = [Table(grid, row.texts(), above) for above, row in top if rate(row.texts())]
        found += [max(fitting, key=merit)] if fitting else []
    return [max(found, key=merit)] if found and found[0].grid.separator else found


def bare_name(name: str) -> str:
    """A name without the ways of typing it: width, case, spaces and marks."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).lower()


def header_key(header: str) -> str:
    return bare_name(_REMARK.sub("", header)) if len(header) <= _LONGEST_HEADER else ""


def columns_named(name: str, header: Sequence[str]) -> list[int]:
    """Those that a user's --column may mean, by the closest way of typing it that fits."""
    for typed in (str.strip, bare_name, header_key):
        if found := [i for i, title in enumerate(header) if typed(title) == typed(name) != ""]:
            return found
    return []


def column_named(place: str, header: Sequence[str], name: str) -> int:
    letters = [column_letters(column) for column in range(len(header))]
    numbers = [str(column + 1) for column in range(len(header))]
    found = columns_named(name, header) or columns_named(name, letters)
    found = found or columns_named(name, numbers)
    if len(found) != 1:
        cause = "several columns are" if found else "no column is"
        choices = listed(header, found or range(len(header)))
        raise InputError(f"{place}: {cause} named {name}; choose from {choices}")
    return found[0]


def listed(header: Sequence[str], columns: Sequence[int]) -> str:
    return ", ".join(f"{column_letters(i)} ({header[i]})".removesuffix(" ()") for i in columns)


def unused_name(name: str, taken: Collection[str]) -> str:
    candidates = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)
