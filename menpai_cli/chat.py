"""menpai chat"""

import asyncio
import sys
import uuid
from typing import Annotated, get_args

import typer

from menpai.configuration import Purpose
from menpai.limits import InputError, check_id
from menpai_cli.client import UNREACHABLE, Client, Frame, RefusedError
from menpai_cli.options import DEFAULT_HOST, DEFAULT_PORT, Host, Port, authority
from menpai_cli.output import complain, fail, plain, say

_TOKEN_SECONDS = 12 * 3600


def chat(
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    call_id: Annotated[str | None, typer.Option(help="Go on with this call.")] = None,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="MENPAI_TOKEN",
            help="For a server with a secret. Default: one signed with MENPAI_SECRET, if set.",
        ),
    ] = None,
    region: Annotated[
        list[str] | None, typer.Option(metavar="DIVISION", help="The new call's own region.")
    ] = None,
    purpose: Annotated[
        str | None, typer.Option(help=f"Which address it wants: {', '.join(get_args(Purpose))}.")
    ] = None,
) -> None:
    """Talk to a running bot. The end of input (Ctrl-D) hangs up."""
    from menpai_components import tokens
    from menpai_components.settings import read_secret

    if purpose not in (None, *get_args(Purpose)):
        raise typer.BadParameter(f"--purpose takes {', '.join(get_args(Purpose))}")
    start = {"type": "start", "region": region or None, "purpose": purpose}
    try:
        call_id = call_id or (token and tokens.call_named_by(token))
        call_id = call_id or f"chat-{uuid.uuid4().hex[:12]}"
        check_id(call_id, "the call's id")
        if not token and (secret := read_secret()):
            token = tokens.issue(secret, "caller", call_id, _TOKEN_SECONDS)
    except InputError as error:
        fail(str(error))
    client = Client(authority(host, port), token=token)
    try:
        _talk(client, call_id, start if region or purpose else None)
    except RefusedError as error:
        fail(str(error))
    except UNREACHABLE as error:
        url = client.url("chat", call_id)
        fail(f"no bot answers at {url} ({error}); start one with `menpai serve`")


def _talk(client: Client, call_id: str, start: Frame | None) -> None:
    result = asyncio.run(_exchange(client, call_id, start))["result"]
    if opening := result["question"] or next(reversed(result["turns"]), None):
        _say(opening["text"])
    while (text := _listen()) is not None:
        try:
            _say(asyncio.run(_exchange(client, call_id, {"type": "turn", "text": text}))["text"])
        except RefusedError as error:
            if error.code == "forbidden":
                raise
            complain(str(error))


def _say(text: str) -> None:
    say(f"门牌：{plain(text)}")


def _listen() -> str | None:
    """At a terminal an empty line is silence. In a script it is only a gap."""
    try:
        if sys.stdin.isatty():
            return input("您：").strip()
        while not (text := input().strip()):
            continue
    except EOFError:
        return None
    return text


async def _exchange(client: Client, call_id: str, frame: Frame | None) -> Frame:
    """A socket for each turn, since none could answer pings while the terminal is read."""
    async with client.connect("chat", call_id) as socket:
        if frame is None:
            return socket.opening
        return await socket.ask({**frame, "id": uuid.uuid4().hex})
