"""menpai erase"""

from contextlib import closing
from datetime import datetime, timedelta, timezone
from typing import Annotated

import typer

from menpai.limits import InputError, check_id
from menpai_cli.durations import read_duration
from menpai_cli.options import Database
from menpai_cli.output import fail


def erase(
    call_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[CALL_ID]...", help="The calls to erase.")
    ] = None,
    older_than: Annotated[
        timedelta | None,
        typer.Option(
            parser=read_duration,
            metavar="AGE",
            help="Erase every call that has not changed for this long, such as 180d.",
        ),
    ] = None,
    db: Database = None,
) -> None:
    """Erase calls for good, with their turns, edits and addresses."""
    from menpai_db.database import StorageError
    from menpai_db.service import CallService

    if bool(call_ids) == (older_than is not None):
        raise typer.BadParameter("give either the calls to erase or --older-than")
    named = list(dict.fromkeys(call_ids or []))
    try:
        for call_id in named:
            check_id(call_id, "a call's id")
        with closing(CallService(db)) as service:
            unknown = [call_id for call_id in named if not service.erase(call_id)]
            erased = len(named) - len(unknown)
            if older_than is not None:
                erased = service.erase_idle_since(datetime.now(timezone.utc) - older_than)
            typer.echo(f"calls erased: {erased}")
            # Even if none was found, so that a run that was cut short can be finished.
            service.purge()
    except (InputError, StorageError) as error:
        fail(str(error))
    if unknown:
        fail(f"no call is stored as {', '.join(map(repr, unknown))}")
