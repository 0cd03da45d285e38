"""menpai erase"""

from contextlib import closing
from datetime import datetime, timedelta, timezone
from typing import TYPE_CHECKING, Annotated

import typer

from menpai.limits import check_id
from menpai_cli.durations import in_words, read_duration
from menpai_cli.options import Database
from menpai_cli.output import complain, fail, stopping_cleanly

if TYPE_CHECKING:
    from menpai_db.service import CallService


def erase(
    call_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[CALL_ID]...", help="The calls to erase.")
    ] = None,
    phone: Annotated[
        list[str] | None,
        typer.Option(metavar="NUMBER", help="Erase every call that holds this telephone number."),
    ] = None,
    older_than: Annotated[
        timedelta | None,
        typer.Option(
            parser=read_duration,
            metavar="AGE",
            help="Erase every call that is older than this, such as 180d.",
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask about an AGE under a day.")] = False,
    db: Database = None,
) -> None:
    """Erase calls for good, with their turns, edits and addresses."""
    from menpai_db.database import StorageError
    from menpai_db.service import CallService

    if [bool(call_ids), bool(phone), older_than is not None].count(True) != 1:
        raise typer.BadParameter("give either the calls to erase, --phone or --older-than")
    with stopping_cleanly(StorageError), closing(CallService(db, "change")) as service:
        if older_than is not None:
            erased, fault = _by_age(service, older_than, yes), None
        else:
            erased, fault = _by_phone(service, phone) if phone else _by_id(service, call_ids or [])
        typer.echo(f"calls erased: {erased}")
        # Even if none was found, so that a run that was cut short can be finished.
        service.purge()
    if fault:
        fail(fault)


def _by_id(service: "CallService", call_ids: list[str]) -> tuple[int, str | None]:
    for call_id in call_ids:
        check_id(call_id, "a call's id")
    stored, erased, unknown = service.versions(call_ids), 0, []
    for call_id, twins in service.twins(call_ids).items():
        erased += sum(map(service.erase, [call_id, *twins]))
        if twins:
            complain(f"also erased, as replayed under {call_id}: {', '.join(twins)}")
        elif call_id not in stored:
            unknown.append(call_id)
    hint = "; for a telephone number, use --phone" if any(map(str.isdigit, unknown)) else ""
    return erased, f"no call is stored as {_quoted(unknown)}{hint}" if unknown else None


def _by_phone(service: "CallService", numbers: list[str]) -> tuple[int, str | None]:
    found = service.with_phones(numbers)
    erased = sum(service.erase(call_id) for call_ids in found.values() for call_id in call_ids)
    unknown = [number for number, call_ids in found.items() if not call_ids]
    return erased, f"no call holds the number {_quoted(unknown)}" if unknown else None


def _by_age(service: "CallService", age: timedelta, yes: bool) -> int:
    moment = datetime.now(timezone.utc) - age
    # Whoever types 6m may well mean months.
    if age < timedelta(days=1) and not yes:
        count = service.count_idle_since(moment)
        complain(f"that age is {in_words(age)} (m is minutes; six months is 180d)")
        if count and not typer.confirm(f"Erase {count} calls for good?", err=True):
            fail("nothing is erased")
    return service.erase_idle_since(moment)


def _quoted(names: list[str]) -> str:
    return ", ".join(map(repr, names))
