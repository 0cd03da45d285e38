"""menpai parse --file: a result for each row, printed or written beside the row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import menpai
from menpai import InputError, ParseResult
from menpai.io.address_lists import AddressList, Entry, read_addresses
from menpai.io.files import read_file
from menpai.io.tables.reading import unused_name
from menpai.io.tables.rows import column_letters
from menpai.io.tables.writing import is_table, json_writer, table_writer
from menpai.limits import LONGEST_ADDRESS, check_text
from menpai_cli import result_rows
from menpai_cli.output import (
    Tally,
    complain,
    print_json,
    print_result,
    progress,
    say,
    shows_progress,
)
from menpai_cli.workers import Workers

_BATCH = 256
_COLUMNS = (*result_rows.ADDRESS_COLUMNS, "error")

Write = Callable[[Entry, Mapping[str, Any]], None]


def parse_file(
    path: Path,
    columns: Sequence[str],
    sheet: str | None,
    out: Path | None,
    as_json: bool,
    pool: Workers,
) -> None:
    writer = _table_beside if out and is_table(out) else _json_beside
    addresses = read_addresses(read_file(path), columns, sheet)
    if out and out.exists() and path.exists() and out.samefile(path):
        raise InputError("--out is the file that is read; give it another name")
    if addresses.remark:
        complain(addresses.remark)
    prints = as_json or not out
    shown = shows_progress(prints)
    tally = Tally()
    with (
        writer(out, addresses.header) if out else nullcontext(lambda *_: None) as write,
        progress("Parsing", _count(addresses) if shown else 0, shown) as advance,
    ):
        for entry, result in _parsed(addresses.entries(), pool):
            if result:
                tally.verdicts[result["verdict"]] += 1
                write(entry, result)
                if prints:
                    print_result(result, as_json)
            else:
                tally.faults += 1
                complain(message := f"{entry.place}: {entry.fault}")
                write(entry, {"error": entry.fault})
                # These results have no id, so a bad row has to keep its place among them.
                if as_json:
                    print_json({"error": message})
                elif prints:
                    say("error\t-")
            advance(1)
    tally.finish("Addresses")


def _count(addresses: AddressList) -> int:
    return sum(1 for _ in addresses.entries())


def _parsed(entries: Iterator[Entry], pool: Workers) -> Iterator[tuple[Entry, ParseResult | None]]:
    tasks = ((entry, None if entry.fault else entry.text) for entry in map(_checked, entries))
    return pool.map(menpai.parse_many, tasks, _BATCH)


def _checked(entry: Entry) -> Entry:
    try:
        check_text(entry.text, "the address", LONGEST_ADDRESS)
    except InputError as error:
        return entry._replace(fault=entry.fault or str(error))
    return entry


@contextmanager
def _table_beside(path: Path, header: list[str]) -> Iterator[Write]:
    titles = [*header, *(unused_name(title, header) for title in result_rows.titles(_COLUMNS))]
    widths = [result_rows.USUAL_WIDTH] * len(header) + result_rows.widths(_COLUMNS)
    with table_writer(path, titles, widths) as add:

        def write(entry: Entry, result: Mapping[str, Any]) -> None:
            own = map(entry.own.get, header) if isinstance(entry.own, dict) else entry.own
            add([*own, *result_rows.cells(result, _COLUMNS)])

        yield write


@contextmanager
def _json_beside(path: Path, header: list[str]) -> Iterator[Write]:
    keys: list[str] = []
    for column, title in enumerate(header):
        keys.append(unused_name(title or column_letters(column), keys))
    ours = unused_name("result", keys)
    with json_writer(path) as add:

        def write(entry: Entry, result: Mapping[str, Any]) -> None:
            own = entry.own
            named = own if isinstance(own, dict) else dict(zip(keys, own, strict=True))
            add({**named, ours: result})

        yield write
