"""Writing rows to Excel, CSV or JSON, as the file's name says. Text stays text."""

import csv
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import msgspec

from menpai.io.files import name_of, writing
from menpai.io.tables.rows import cell_text
from menpai.limits import InputError

TABLE_SUFFIXES = (".xlsx", ".csv", ".tsv")
JSON_SUFFIXES = (".jsonl", ".json")

AddRow = Callable[[Sequence[object]], None]

_FORMULA = re.compile(r"(?!-[\d.]*$)\s*[-=+@＝＋－＠]")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# What Excel would alter: 0571, a long number, 1E5, 3-2, 3月2日 or Mar-2. A whole date is let be.
_ALTERED = re.compile(
    r"(?!(19|20)\d\d[-/](0?[1-9]|1[0-2])[-/]\d\d?$)"
    r"(0\d+|\d{12,}|\d+e[-+]?\d+|\d{1,4}([-/:]\d{1,4}){1,2}|\d+月\d+日"
    rf"|{_MONTH}-?\d{{1,4}}|\d\d?-{_MONTH})",
    re.IGNORECASE,
)
_TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_EXCEL_DIGITS = 15


def is_table(path: Path) -> bool:
    """False for JSON. Raises InputError for a name that says neither."""
    if (suffix := path.suffix.lower()) not in (known := TABLE_SUFFIXES + JSON_SUFFIXES):
        raise InputError(f"{name_of(path)}: the name must end in one of {', '.join(known)}")
    return suffix in TABLE_SUFFIXES


@contextmanager
def table_writer(path: Path, header: Sequence[str], widths: Sequence[int]) -> Iterator[AddRow]:
    with writing(path) as draft:
        excel = path.suffix.lower() == ".xlsx"
        with _excel(draft, widths) if excel else _delimited(draft) as add:
            add(header)
            yield add


@contextmanager
def json_writer(path: Path) -> Iterator[Callable[[Mapping[str, object]], None]]:
    """An array for .json, and otherwise an object a line."""
    array = path.suffix.lower() == ".json"
    with writing(path) as draft, draft.open("wb") as file:

        def add(value: Mapping[str, object]) -> None:
            if array:
                file.write(b",\n" if file.tell() else b"[\n")
            file.write(msgspec.json.encode(value) + (b"" if array else b"\n"))

        yield add
        if array:
            file.write(b"\n]\n" if file.tell() else b"[]\n")


@contextmanager
def _delimited(path: Path) -> Iterator[AddRow]:
    # Without a byte order mark, Chinese Excel reads the file as GBK.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        yield lambda cells: writer.writerow(map(_guarded, cells))


def _guarded(value: object) -> str:
    # Python 3.10 can't write a NUL to CSV.
    text = cell_text(value).replace("\0", "\ufffd")
    if _FORMULA.match(text):
        return f"'{text}"
    return f"{text}\t" if isinstance(value, str) and _ALTERED.fullmatch(text) else text


@contextmanager
def _excel(path: Path, widths: Sequence[int]) -> Iterator[AddRow]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxWriterException

    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent})
    sheet = book.add_worksheet()
    styles: dict[object, Any] = {
        kind: book.add_format({"num_format": shown})
        for kind, shown in {**_TIME_FORMATS, str: "@", int: "0"}.items()
    }
    styles["header"] = book.add_format({"num_format": "@", "bold": True})
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    sheet.freeze_panes(1, 0)
    count = 0

    def add(cells: Sequence[object]) -> None:
        nonlocal count
        for column, value in enumerate(cells):
            if value not in ("", None) and _put(sheet, count, column, value, styles):
                limits = "1,048,576 rows, or 32,767 characters in a cell"
                raise InputError(f"row {count + 1} is past Excel's {limits}; write CSV instead")
        count += 1

    yield add
    sheet.autofilter(0, 0, count - 1, len(widths) - 1)
    try:
        book.close()
    except XlsxWriterException as error:
        raise InputError(f"{path.name}: can't be written: {error}") from error


def _put(sheet: Any, row: int, column: int, value: object, styles: Mapping[object, Any]) -> int:
    """Returns the library's status, which is 0 if the cell was written whole."""
    if isinstance(value, bool):
        return sheet.write_boolean(row, column, value)
    if type(value) in _TIME_FORMATS:
        return sheet.write_datetime(row, column, value, styles[type(value)])
    if isinstance(value, int | float) and abs(value) < 10**_EXCEL_DIGITS:
        return sheet.write_number(
            row, column, value, styles[int] if value == math.floor(value) else None
        )
    text, style = cell_text(value), styles[str if row else "header"]
    if text.startswith("<r>"):
        # The library would take it for its own XML, and write it unescaped.
        return sheet.write_rich_string(row, column, *text[:2], text[2:], style)
    return sheet.write_string(row, column, text, style)
