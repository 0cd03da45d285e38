"""Rows of cells, whatever file they came from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

# A title and notes may stand above the header, so this many rows are searched for it.
TOP_ROWS = 30
MOST_COLUMNS = 1000


@dataclass(frozen=True)
class Row:
    place: str
    cells: Sequence[object]
    # By column, the values of merged cells that begin in a row above.
    merged: Mapping[int, object] = field(default_factory=dict)
    fault: str | None = None
    # It had more cells than the header, and its last one holds the rest.
    spilled: bool = False

    def value(self, column: int) -> object:
        return self.merged.get(column, self.cells[column] if column < len(self.cells) else "")

    def text(self, column: int) -> str:
        return cell_text(self.value(column)).lstrip("\ufeff").strip()

    def texts(self) -> list[str]:
        return [self.text(column) for column in range(len(self.cells))]

    def fault_in(self, column: int) -> str | None:
        """Why the words in this column can't be trusted, if they can't."""
        if self.fault:
            return self.fault
        if self.spilled and column != len(self.cells) - 1:
            return "the row has more cells than the header; quote the cell that holds a separator"
        if not isinstance(value := self.value(column), str | int | float):
            typed = "format the column as text, and type it again"
            return f"Excel has made a date or a time of the cell ({cell_text(value)}); {typed}"
        return None


@dataclass(frozen=True)
class Grid:
    """A sheet, or a text cut at one separator. `rows` leaves out the empty ones."""

    rows: Callable[[], Iterator[Row]]
    sheet: str = ""
    separator: str = ""


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return msgspec.json.encode(value).decode()
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return "" if value is None else str(value)


def column_letters(column: int) -> str:
    """As a spreadsheet names it: 0 is A, and 26 is AA."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
