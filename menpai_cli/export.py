"""menpai export"""

import re
from collections.abc import Iterator
from contextlib import closing, nullcontext
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from menpai.result import Status, Verdict
from menpai_cli.options import AsJson, Database, ForCourier, MaskPhones
from menpai_cli.output import (
    Tally,
    counting,
    print_result,
    shows_progress,
    stopping_cleanly,
)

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
    courier: ForCourier = False,
    mask_phones: MaskPhones = False,
    db: Database = None,
    as_json: AsJson = False,
) -> None:
    """Print or write the stored calls' addresses, oldest first."""
    from menpai_cli.call_rows import call_writer
    from menpai_cli.courier import check_name
    from menpai_cli.masking import masked
    from menpai_db.database import StorageError
    from menpai_db.service import CallService
    from menpai_db.standing import with_standings

    start, end = _moment("--since", since, 0), _moment("--until", until, 1)
    if start and end and start >= end:
        raise typer.BadParameter("--since is later than --until")
    filters = start, end, _among("--status", status, Status), _among("--verdict", verdict, Verdict)
    if courier:
        check_name(out)
    tally = Tally()

    def rows() -> Iterator[Any]:
        for call, standing in with_standings(service.engine, service.results(*filters)):
            times = {"created_at": call.created_at, "updated_at": call.updated_at}
            row = {**call.result, **times, **standing._asdict()}
            yield masked(row) if mask_phones else row

    with (
        stopping_cleanly(StorageError),
        closing(CallService(db, "read")) as service,
        call_writer(out, rows(), courier) if out else nullcontext(lambda _: None) as write,
        counting(shows_progress(as_json or not out)) as show,
    ):
        for row in rows():
            write(row)
            if as_json or not out:
                print_result(row, as_json)
            tally.verdicts[row["verdict"]] += 1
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
