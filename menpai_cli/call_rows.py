"""Stored calls as the rows of a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from menpai.io.tables.reading import unused_name
from menpai.io.tables.rows import MOST_COLUMNS
from menpai.io.tables.writing import is_table, json_writer, table_writer
from menpai_cli import result_rows
from menpai_cli.courier import courier_writer
from menpai_cli.output import fail
from menpai_cli.result_rows import Write

Row = Mapping[str, Any]

_FIRST = ("call_id", "created_at", "status")
# New columns go last, since programs may count them.
_REST = (
    *result_rows.ADDRESS_COLUMNS,
    "updated_at",
    "doubts",
    "missing",
    "door_key",
    "ended",
    "confirmer",
)


@contextmanager
def call_writer(
    path: Path, rows: Iterable[Row], for_courier: bool
) -> Iterator[Callable[[Row], None]]:
    """A table's header has the names in `meta`, for which `rows` are read beforehand."""
    if not is_table(path):
        with json_writer(path) as write:
            yield write
        return
    names = list(dict.fromkeys(name for row in rows for name in row["meta"]))
    if len(names) > MOST_COLUMNS:
        fail(f"the calls' `meta` has over {MOST_COLUMNS:,} different names; write JSON Lines")
    header, usual = [*result_rows.titles(["call_id"]), *names], partial(_table, names)
    with (
        courier_writer(path, header, range(len(header)), usual) if for_courier else usual(path, ())
    ) as add:
        yield lambda row: add([row["call_id"], *map(row["meta"].get, names)], row)


@contextmanager
def _table(names: Sequence[str], path: Path, more: Sequence[str]) -> Iterator[Write]:
    """A row's own cells are its id and its `meta`."""
    columns = [*_FIRST, *more, *_REST]
    titles, widths = result_rows.titles(columns), result_rows.widths(columns)
    for name in names:
        titles.append(unused_name(name, titles))
    with table_writer(path, titles, widths + [result_rows.USUAL_WIDTH] * len(names)) as add:
        yield lambda own, row: add([*map(_local, result_rows.cells(row, columns)), *own[1:]])


def _local(cell: object) -> object:
    """A spreadsheet has no time zones."""
    if isinstance(cell, datetime):
        return cell.astimezone().replace(tzinfo=None, microsecond=0)
    return cell
