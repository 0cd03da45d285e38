"""Excel workbooks, new and old."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetVisibleEnum,
)

from menpai import InputError
from menpai_cli.files import File
from menpai_cli.tables.rows import MOST_COLUMNS, Grid, Row, column_letters

LARGEST_UNPACKED_MB = 500
MOST_CELLS = 10_000_000

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]{0,200}>""")


def sheets(file: File) -> list[Grid]:
    """Those that are neither hidden nor empty."""
    try:
        _check_size(file)
        book = CalamineWorkbook.from_filelike(BytesIO(file.workbook))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        filled = [sheet for sheet in map(book.get_sheet_by_name, shown) if sheet.height]
    except PasswordError as error:
        raise InputError(f"{file.name}: it has a password; save a copy without one") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        cause = f"not an Excel workbook, or a damaged one ({error})"
        raise InputError(f"{file.name}: {cause}") from error
    if not filled:
        raise InputError(f"{file.name}: the workbook is empty")
    return [Grid(partial(_rows, file.name, sheet), sheet.name) for sheet in filled]


def _check_size(file: File) -> None:
    """The library holds a sheet's whole rectangle, and ends the process if that is too much."""
    if not file.workbook.startswith(b"PK"):
        return
    with zipfile.ZipFile(BytesIO(file.workbook)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            advice = "unpack it, or save it as .xlsx"
            raise InputError(f"{file.name}: a zip archive that is no Excel workbook; {advice}")
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED_MB * 1_000_000:
            raise InputError(f"{file.name}: it unpacks to over {LARGEST_UNPACKED_MB} MB; split it")
        cells = 0
        for name in archive.namelist():
            with archive.open(name) as part:
                columns, rows = _reach(part)
            if (cells := cells + columns * rows) > MOST_CELLS or columns > MOST_COLUMNS:
                raise InputError(
                    f"{file.name}: a sheet reaches to {column_letters(columns - 1)}{rows}, and the "
                    f"limits are {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells; delete the "
                    "cells that are not used"
                )


def _reach(part: IO[bytes]) -> tuple[int, int]:
    """By its filled cells: the extent that a sheet states may be missing, or wrong."""
    letters, rows, tail = b"", 0, b""
    while chunk := part.read(1 << 20):
        if cells := _FILLED_CELL.findall(tail + chunk):
            letters = max(letters, *{found for found, _ in cells}, key=lambda at: (len(at), at))
            rows = max(rows, *(int(row) for _, row in cells))
        tail = chunk[-300:]
    return sum((code - 64) * 26**power for power, code in enumerate(letters[::-1])), rows


def _rows(name: str, sheet: CalamineSheet) -> Iterator[Row]:
    merges = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merges[top].append((left, bottom))
    # The library gives the empty rows above the first cell, but not the columns before it.
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    reaching: list[tuple[int, int, object]] = []
    for index, values in enumerate(sheet.iter_rows()):
        reaching = [merge for merge in reaching if merge[1] >= index]
        merged = {column: value for column, _, value in reaching}
        row = Row(f"{name}, sheet {sheet.name}, row {index + 1}", [*margin, *values], merged)
        reaching += [(left, bottom, row.value(left)) for left, bottom in merges.get(index, ())]
        if any(str(value).strip() for value in values):
            yield row
