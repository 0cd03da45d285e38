"""CSV, with any usual separator."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice

from menpai.io.files import File
from menpai.io.tables.rows import MOST_COLUMNS, Grid, Row
from menpai.limits import InputError

SUFFIXES = (".csv", ".tsv", ".xls", ".xlsx")
# Just under the csv module's own limit for a cell.
LONGEST_ROW = 130_000

_SEPARATORS = ",\t;|，；"
_MARKUP = re.compile(r"\s*<(!doctype|html|table|meta|\?xml)", re.IGNORECASE)
# Excel's note of the separator, a rule drawn under the header, and Markdown's fence.
_NO_ROW = re.compile(r"sep=.?|[-=|+:\s]{3,}|```\w*")
# Python 3.10's reader refuses a NUL. No decoded text holds this, so it can stand in for one.
_NUL = "\ud800"
_UNSPLIT = f"a quotation mark is not closed within {LONGEST_ROW:,} characters"
_TOO_LONG = f"the limit for a row is {LONGEST_ROW:,} characters"
_TOO_WIDE = f"the limit for a row is {MOST_COLUMNS:,} cells"
# Each such mark sends the reader back, which would otherwise take time by the square.
_MOST_READ_AGAIN = 200 * LONGEST_ROW


def splittings(file: File) -> list[Grid]:
    """The file as each separator would cut it."""
    if _MARKUP.match(file.text):
        raise InputError(f"{file.name}: a web page or XML; open it in Excel, and save it as .xlsx")
    return [Grid(partial(_rows, file, separator), separator=separator) for separator in _SEPARATORS]


def _rows(file: File, separator: str) -> Iterator[Row]:
    """A quotation mark that is never closed costs one line, and not the rest of the file."""
    unread, waiting = file.raw_lines(), deque[str]()
    number, read_again = 1, 0
    while waiting or _read_one(unread, waiting):
        place, taken = f"{file.name}, line {number}", list[str]()
        lines = _noting(unread, waiting, taken)
        try:
            cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            cells = [cell.replace(_NUL, "\0") for cell in cells]
            row = (
                Row(place, cells)
                if len(cells) <= MOST_COLUMNS
                else _unsplit(place, taken[0], separator, _TOO_WIDE)
            )
        except csv.Error:
            cause = _TOO_LONG if len(taken[0]) > LONGEST_ROW else _UNSPLIT
            row = _unsplit(place, taken[0], separator, cause)
        if row.fault:
            read_again += sum(map(len, taken[1:]))
            waiting.extendleft(reversed(taken[1:]))
            del taken[1:]
        if read_again > _MOST_READ_AGAIN:
            raise InputError(
                f"{place}: too many quotation marks are not closed; the rest is not read"
            )
        number += len(taken)
        if (text := "".join(row.texts())) and not _NO_ROW.fullmatch(text):
            yield row


def _unsplit(place: str, line: str, separator: str, fault: str) -> Row:
    return Row(
        place, line[:LONGEST_ROW].rstrip("\r\n").split(separator, MOST_COLUMNS - 1), fault=fault
    )


def _read_one(unread: Iterator[str], waiting: deque[str]) -> bool:
    waiting.extend(islice(unread, 1))
    return bool(waiting)


def _noting(unread: Iterator[str], waiting: deque[str], taken: list[str]) -> Iterator[str]:
    length = 0
    while waiting or _read_one(unread, waiting):
        taken.append(line := waiting.popleft())
        if (length := length + len(line)) > LONGEST_ROW:
            raise csv.Error
        line = line.replace("\0", _NUL)
        # A strict reader would refuse spaces after the last quotation mark.
        yield line.rstrip() + "\n" if line.rstrip(" \r\n").endswith('"') else line


def usual_width(grid: Grid, rows: int) -> int:
    """The median number of cells in the first rows."""
    widths = sorted(len(row.cells) for row in islice(grid.rows(), rows))
    return widths[(len(widths) - 1) // 2] if widths else 0
