"""menpai parse --file: a result for each row, printed or written beside the row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import menpai
from menpai import InputError, ParseResult
from menpai.io.address_lists import AddressList, Entry, read_addresses
from menpai.io.files import read_file
from menpai.io.tables.reading import unused_name
from menpai.io.tables.rows import column_letters
from menpai.io.tables.writing import is_table, json_writer, table_writer
from menpai.limits import LONGEST_ADDRESS, check_text
from menpai_cli import courier, result_rows
from menpai_cli.masking import masked, masked_parse
from menpai_cli.output import (
    Tally,
    complain,
    print_json,
    print_result,
    progress,
    say,
    shows_progress,
)
from menpai_cli.result_rows import Write
from menpai_cli.workers import Workers

_BATCH = 256
_COLUMNS = (*result_rows.ADDRESS_COLUMNS, "error", "doubts", "missing", "door_key")

WriteEntry = Callable[[Entry, Mapping[str, Any]], None]


class Output(NamedTuple):
    path: Path | None
    as_json: bool
    for_courier: bool
    masks_phones: bool


def parse_file(
    path: Path, columns: Sequence[str], sheet: str | None, output: Output, pool: Workers
) -> None:
    _check_names(path, output)
    addresses = read_addresses(read_file(path), columns, sheet)
    if addresses.remark:
        complain(addresses.remark)
    prints = output.as_json or not output.path
    shown = shows_progress(prints)
    tally = Tally()
    with (
        _writer(output, addresses) as write,
        progress("Parsing", _count(addresses) if shown else 0, shown) as advance,
    ):
        for entry, result in _parsed(addresses.entries(), pool):
            if output.masks_phones:
                result = result and masked_parse(result, entry.text)
                entry = _masked(entry, addresses.header)
            if result:
                tally.verdicts[result["verdict"]] += 1
                write(entry, result)
                if prints:
                    print_result(result, output.as_json)
            else:
                tally.faults += 1
                complain(message := f"{entry.place}: {entry.fault}")
                write(entry, {"error": entry.fault})
                # These results have no id, so a bad row has to keep its place among them.
                if output.as_json:
                    print_json({"error": message})
                elif prints:
                    say("error\t-")
            advance(1)
    tally.finish("Addresses")


def _check_names(path: Path, output: Output) -> None:
    written = [output.path] if output.path else []
    if output.for_courier:
        courier.check_name(output.path)
        written += [courier.held_path(out) for out in written]
    for out in written:
        is_table(out)
        if out.exists() and path.exists() and out.samefile(path):
            raise InputError("--out would replace the file that is read; give it another name")


def _masked(entry: Entry, header: Sequence[str]) -> Entry:
    own = entry.own
    hidden = masked(own) if isinstance(own, dict) else list(map(masked, own, header))
    return entry._replace(own=hidden, fault=masked(entry.fault))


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
def _writer(output: Output, addresses: AddressList) -> Iterator[WriteEntry]:
    out, header = output.path, masked(addresses.header) if output.masks_phones else addresses.header
    if not out:
        yield lambda *_: None
    elif not is_table(out):
        with _json_beside(out, header) as write:
            yield write
    else:
        usual = partial(_table_beside, header)
        with (
            courier.courier_writer(out, header, addresses.spare, usual)
            if output.for_courier
            else usual(out, ())
        ) as add:
            yield lambda entry, result: add(_cells(entry, header), result)


def _cells(entry: Entry, header: Sequence[str]) -> Sequence[object]:
    return list(map(entry.own.get, header)) if isinstance(entry.own, dict) else entry.own


@contextmanager
def _table_beside(header: list[str], path: Path, more: Sequence[str]) -> Iterator[Write]:
    columns = [*_COLUMNS[:2], *more, *_COLUMNS[2:]]
    titles = [*header, *(unused_name(title, header) for title in result_rows.titles(columns))]
    widths = [result_rows.USUAL_WIDTH] * len(header) + result_rows.widths(columns)
    with table_writer(path, titles, widths) as add:
        yield lambda own, result: add([*own, *result_rows.cells(result, columns)])


@contextmanager
def _json_beside(path: Path, header: list[str]) -> Iterator[WriteEntry]:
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
