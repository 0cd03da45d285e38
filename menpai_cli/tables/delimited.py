"""CSV, with any usual separator."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from menpai import InputError
from menpai_cli.files import File, split_lines
from menpai_cli.tables.rows import Grid, Row

SUFFIXES = (".csv", ".tsv", ".xls", ".xlsx")

_SEPARATORS = ",\t;|，；"
_MARKUP = re.compile(r"\s*<(!doctype|html|table|meta|\?xml)", re.IGNORECASE)
# Excel's note of the separator, and a rule drawn under the header.
_NO_ROW = re.compile(r"sep=.?|[-=|+:\s]{3,}")
_UNSPLIT = "a quotation mark is not closed, or the row is not text"


def splittings(file: File) -> list[Grid]:
    """The file as each separator would cut it."""
    if _MARKUP.match(file.text):
        raise InputError(f"{file.name}: a web page or XML; open it in Excel, and save it as .xlsx")
    return [Grid(partial(_rows, file, separator), separator=separator) for separator in _SEPARATORS]


def _rows(file: File, separator: str) -> Iterator[Row]:
    """A quotation mark that is never closed costs one line, and not the rest of the file."""
    at, number = 0, 1
    while at < len(file.text):
        place, taken = f"{file.name}, line {number}", list[str]()
        lines = _noting(split_lines(file.text, at), taken)
        try:
            cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            row = Row(place, cells)
        except csv.Error:
            del taken[1:]
            row = Row(place, taken[0].rstrip("\r\n").split(separator), fault=_UNSPLIT)
        at, number = at + sum(map(len, taken)), number + len(taken)
        if (text := "".join(row.texts())) and not _NO_ROW.fullmatch(text):
            yield row


def _noting(lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        # A strict reader would refuse spaces after the last quotation mark.
        yield line.rstrip() + "\n" if line.rstrip(" \r\n").endswith('"') else line


def usual_width(grid: Grid, rows: int) -> int:
    """The median number of cells in the first rows."""
    widths = sorted(len(row.cells) for row in islice(grid.rows(), rows))
    return widths[(len(widths) - 1) // 2] if widths else 0
