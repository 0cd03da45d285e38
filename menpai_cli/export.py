"""menpai export"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from menpai.result import Status, Verdict
from menpai_cli.options import AsJson, Database
from menpai_cli.output import (
    Tally,
    counting,
    fail,
    print_json,
    print_result,
    shows_progress,
    stopping_cleanly,
)

if TYPE_CHECKING:
    from menpai_db.listing import StoredCall

_DAY = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?")


def export(
    out: Annotated[
        Path | None,
        typer.Option(help="Write to this .xlsx, .csv or .jsonl file, and print nothing."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="From this day or time, such as 2026-03-01.")
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="To the end of this day, or before this time."),
    ] = None,
    status: Annotated[
        list[str] | None, typer.Option(help=f"Only these, of {', '.join(get_args(Status))}.")
    ] = None,
    verdict: Annotated[
        list[str] | None, typer.Option(help=f"Only these, of {', '.join(get_args(Verdict))}.")
    ] = None,
    db: Database = None,
    as_json: AsJson = False,
) -> None:
    """Print or write the stored calls' addresses, oldest first."""
    from menpai_db.database import StorageError
    from menpai_db.service import CallService

    start, end = _moment("--since", since, 0), _moment("--until", until, 1)
    if start and end and start >= end:
        raise typer.BadParameter("--since is later than --until")
    filters = start, end, _among("--status", status, Status), _among("--verdict", verdict, Verdict)
    tally = Tally()
    with (
        stopping_cleanly(StorageError),
        closing(CallService(db, "read")) as service,
        _writer(out, service.results(*filters)) if out else nullcontext(lambda _: None) as write,
        counting(shows_progress(as_json or not out)) as show,
    ):
        for call in service.results(*filters):
            write(row := _dated(call))
            if as_json:
                print_json(row)
            elif not out:
                print_result(call.result, as_json=False)
            tally.verdicts[call.result["verdict"]] += 1
            show(f"Exported {tally.verdicts.total():,} calls")
    tally.finish("Calls")


def _moment(option: str, typed: str | None, days_later: int) -> datetime | None:
    """In this machine's time zone, unless it states another."""
    if typed is None:
        return None
    try:
        if day := _DAY.fullmatch(typed.strip()):
            year, month, date = map(int, day.groups())
            return (datetime(year, month, date) + timedelta(days_later)).astimezone()
        return datetime.fromisoformat(typed.strip().replace("Z", "+00:00")).astimezone()
    except (ValueError, OverflowError):
        forms = "2026-03-01 or 2026-03-01T09:30"
        raise typer.BadParameter(f"{option} takes a day or a time, such as {forms}") from None


def _among(option: str, typed: list[str] | None, kind: object) -> list[str]:
    chosen = [word.strip().lower() for words in typed or () for word in re.split("[,，]", words)]
    if not set(chosen) <= set(get_args(kind)):
        raise typer.BadParameter(f"{option} takes {', '.join(get_args(kind))}")
    return chosen


def _dated(call: "StoredCall") -> dict[str, Any]:
    return {**call.result, "created_at": call.created_at, "updated_at": call.updated_at}


@contextmanager
def _writer(
    path: Path, calls: Iterator["StoredCall"]
) -> Iterator[Callable[[Mapping[str, Any]], None]]:
    """A table's header has the names in `meta`, for which `calls` are read beforehand."""
    from menpai.io.tables.reading import unused_name
    from menpai.io.tables.rows import MOST_COLUMNS
    from menpai.io.tables.writing import is_table, json_writer, table_writer
    from menpai_cli import result_rows

    if not is_table(path):
        with json_writer(path) as write:
            yield write
        return
    columns = ["call_id", "created_at", "status", *result_rows.ADDRESS_COLUMNS]
    columns += ["updated_at", "doubts", "missing"]
    titles, widths = result_rows.titles(columns), result_rows.widths(columns)
    own = dict.fromkeys(name for call in calls for name in call.result["meta"])
    if len(own) > MOST_COLUMNS:
        fail(f"the calls' `meta` has over {MOST_COLUMNS:,} different names; write JSON Lines")
    for name in own:
        titles.append(unused_name(name, titles))
        widths.append(result_rows.USUAL_WIDTH)
    with table_writer(path, titles, widths) as add:
        yield lambda row: add(
            [*map(_local, result_rows.cells(row, columns)), *map(row["meta"].get, own)]
        )


def _local(cell: object) -> object:
    """A spreadsheet has no time zones."""
    if isinstance(cell, datetime):
        return cell.astimezone().replace(tzinfo=None, microsecond=0)
    return cell
