"""menpai chat"""

import asyncio
import json
import sys
import uuid
from typing import Annotated, Any
from urllib.parse import quote

import typer
import websockets
from websockets.exceptions import WebSocketException

from menpai.limits import InputError, check_id
from menpai_cli.options import DEFAULT_HOST, DEFAULT_PORT, Host, Port, authority
from menpai_cli.output import complain, fail, plain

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
) -> None:
    """Talk to a running bot. The end of input (Ctrl-D) hangs up."""
    from menpai_components import tokens
    from menpai_components.settings import read_secret

    try:
        call_id = call_id or (token and tokens.call_named_by(token))
        call_id = call_id or f"chat-{uuid.uuid4().hex[:12]}"
        check_id(call_id, "the call's id")
        if not token and (secret := read_secret()):
            token = tokens.issue(secret, "caller", call_id, _TOKEN_SECONDS)
    except InputError as error:
        fail(str(error))
    url = f"ws://{authority(host, port)}/webhooks/address/chat/{quote(call_id, safe='')}"
    try:
        _talk(f"{url}?token={quote(token)}" if token else url)
    except (OSError, asyncio.TimeoutError, WebSocketException) as error:
        fail(f"no bot answers at {url} ({error}); start one with `menpai serve`")


def _talk(url: str) -> None:
    result = asyncio.run(_exchange(url, None))["result"]
    if opening := result["question"] or next(reversed(result["turns"]), None):
        _say(opening["text"])
    while text := _listen():
        answer = asyncio.run(_exchange(url, text))
        if answer["type"] == "error":
            complain(answer["message"])
        else:
            _say(answer["text"])


def _say(text: str) -> None:
    typer.echo(f"门牌：{plain(text)}")


def _listen() -> str | None:
    try:
        while not (text := input("您：" if sys.stdin.isatty() else "").strip()):
            continue
    except EOFError:
        return None
    return text


async def _exchange(url: str, text: str | None) -> dict[str, Any]:
    """A socket for each turn, since none could answer pings while the terminal is read."""
    async with websockets.connect(url, max_size=None) as socket:
        frame = json.loads(await socket.recv())
        if frame["type"] == "error" and (text is None or frame["code"] == "forbidden"):
            fail(frame["message"])
        if text is None or frame["type"] == "error":
            return frame
        await socket.send(json.dumps({"type": "turn", "id": uuid.uuid4().hex, "text": text}))
        return json.loads(await socket.recv())
