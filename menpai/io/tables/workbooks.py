"""Excel workbooks, new and old."""

import pickle
import subprocess
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

from menpai.io.files import File
from menpai.io.tables import unpacking
from menpai.io.tables.rows import MOST_COLUMNS, Grid, Row, column_letters
from menpai.limits import InputError

LARGEST_UNPACKED_MB = 500
MOST_CELLS = 10_000_000

_ADVICE = "delete the rows and columns that are not used"


def sheets(file: File) -> list[Grid]:
    """Those that are neither hidden nor empty."""
    if file.workbook.startswith(b"PK"):
        _check_archive(file)
    command = [sys.executable, unpacking.__file__]
    done = subprocess.run(command, input=file.workbook, capture_output=True)
    if done.returncode:
        cause = f"a sheet is damaged, or takes over {unpacking.MEMORY_MB} MB of memory"
        raise InputError(f"{file.name}: {cause}; {_ADVICE}")
    found = pickle.loads(done.stdout) or "the workbook is empty"
    if isinstance(found, str):
        raise InputError(f"{file.name}: {found}")
    for row, column in (sheet["end"] for sheet in found):
        if column >= MOST_COLUMNS or (row + 1) * (column + 1) > MOST_CELLS:
            raise InputError(
                f"{file.name}: a sheet reaches to {column_letters(column)}{row + 1}, and the "
                f"limits are {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells; {_ADVICE}"
            )
    return [Grid(partial(_rows, file.name, sheet), sheet["name"]) for sheet in found]


def _check_archive(file: File) -> None:
    try:
        with zipfile.ZipFile(BytesIO(file.workbook)) as archive:
            sizes = {part.filename: part.file_size for part in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{file.name}: a damaged workbook ({error})") from error
    if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & sizes.keys():
        raise InputError(f"{file.name}: a zip archive, and not a workbook; unpack it first")
    if sum(sizes.values()) > LARGEST_UNPACKED_MB * 1_000_000:
        raise InputError(f"{file.name}: it unpacks to over {LARGEST_UNPACKED_MB} MB; split it")


def _rows(name: str, sheet: dict[str, Any]) -> Iterator[Row]:
    merges = defaultdict(list)
    for (top, left), (bottom, _) in sheet["merges"]:
        merges[top].append((left, bottom))
    # The library gives the empty rows above the first cell, but not the columns before it.
    margin = [""] * sheet["first_column"]
    # By column: the last row of a merged cell, and its value.
    reaching: dict[int, tuple[int, object]] = {}
    rows = (values for chunk in sheet["chunks"] for values in pickle.loads(chunk))
    for index, values in enumerate(rows):
        merged = {column: value for column, (last, value) in reaching.items() if last >= index}
        row = Row(f"{name}, sheet {sheet['name']}, row {index + 1}", [*margin, *values], merged)
        begun = (merge for merge in merges.get(index, ()) if merge[0] < len(row.cells))
        reaching |= {left: (bottom, row.value(left)) for left, bottom in begun}
        if any(str(value).strip() for value in values):
            yield row
