"""menpai token"""

from datetime import timedelta
from typing import Annotated, Literal

import typer

from menpai import InputError
from menpai_cli.durations import read_duration
from menpai_cli.output import fail


def token(
    role: Annotated[
        Literal["caller", "agent", "reviewer", "service"],
        typer.Option(
            help="A caller talks to the bot, an agent has one call's sidebar, a reviewer has "
            "the review page and every sidebar, a service has all."
        ),
    ],
    call_id: Annotated[
        str | None, typer.Option(help="The one call that a caller or an agent may use.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="Who holds it. Their edits and confirmations record it.")
    ] = None,
    expires: Annotated[
        timedelta, typer.Option(parser=read_duration, metavar="TIME", help="Such as 30m or 90d.")
    ] = "2h",  # type: ignore[assignment]
) -> None:
    """Print a token for a server, signed with MENPAI_SECRET."""
    from menpai_components.settings import read_secret
    from menpai_components.tokens import issue

    try:
        if not (secret := read_secret()):
            fail("set MENPAI_SECRET to the server's secret; a server without one needs no token")
        typer.echo(issue(secret, role, call_id, int(expires.total_seconds()), name))
    except InputError as error:
        fail(str(error))
