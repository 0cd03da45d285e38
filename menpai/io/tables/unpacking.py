"""A program that takes a workbook on standard input, and gives its sheets as a pickle.

The library holds a sheet's whole rectangle, and aborts the process if it can't have the memory.
One stray or damaged cell is enough for that, so it runs here, apart and under a cap.
"""

import pickle
import sys
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

MEMORY_MB = 1000

_ROWS_AT_ONCE = 500


def unpack(data: bytes) -> list[dict[str, Any]] | str:
    """The sheets that are neither hidden nor empty, or why they can't be read."""
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        return [_packed(sheet) for sheet in map(book.get_sheet_by_name, shown) if sheet.height]
    except PasswordError:
        return "it has a password; save a copy without one"
    except CalamineError as error:
        return f"not an Excel workbook, or a damaged one ({error})"


def _packed(sheet: Any) -> dict[str, Any]:
    """Rows stay pickled until they are wanted, which takes a fraction of the memory."""
    rows = sheet.iter_rows()
    chunks = iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])
    return {
        "name": sheet.name,
        "first_column": sheet.start[1],
        "end": sheet.end,
        "merges": sheet.merged_cell_ranges or [],
        "chunks": [pickle.dumps(chunk) for chunk in chunks],
    }


if __name__ == "__main__":
    # Windows has no such cap, and a lower one may be set already.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_MB * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    pickle.dump(unpack(sys.stdin.buffer.read()), sys.stdout.buffer)
