"""A client of a server's two sockets."""

import asyncio
import inspect
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

import websockets
from websockets.exceptions import WebSocketException

from menpai.limits import InputError
from menpai_components.settings import is_loopback

CHANNEL = "/webhooks/address"
UNREACHABLE = (OSError, asyncio.TimeoutError, WebSocketException)

Frame = dict[str, Any]

_ANSWER_SECONDS = 60
_PASSING_FAULTS = ("unavailable", "rate_limited")


class RefusedError(InputError):
    """The server has answered with an error."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class PassingError(RefusedError):
    """The same frame may be taken a little later."""


class Socket:
    """`opening` is the call as it stood when the socket was opened."""

    opening: Frame

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    async def ask(self, frame: Mapping[str, object], tries: int = 1) -> Frame:
        """A frame is applied once, so one that met a passing fault can be sent again."""
        for seconds in range(1, tries):
            with suppress(PassingError):
                return await self.ask(frame)
            await asyncio.sleep(seconds)
        await self._connection.send(json.dumps(frame))
        return await self.answer(frame["id"])

    async def answer(self, frame_id: object = None) -> Frame:
        """What others do to the call, such as an agent's edits, comes over this socket too."""
        while True:
            frame = json.loads(await asyncio.wait_for(self._connection.recv(), _ANSWER_SECONDS))
            if frame["type"] == "error":
                kind = PassingError if frame["code"] in _PASSING_FAULTS else RefusedError
                raise kind(frame["code"], frame["message"])
            if frame_id in (None, frame.get("id")):
                return frame


@dataclass(frozen=True)
class Client:
    # The host and the port, and any path that a proxy puts before the channel's.
    root: str
    secure: bool = False
    token: str | None = None

    def url(self, route: str, call_id: str, scheme: str = "ws") -> str:
        """Without the token, so that it can be printed."""
        scheme += "s" if self.secure else ""
        return f"{scheme}://{self.root}{CHANNEL}/{route}/{quote(call_id, safe='')}"

    @asynccontextmanager
    async def connect(self, route: str, call_id: str, **options: object) -> AsyncIterator[Socket]:
        url = self.url(route, call_id) + (f"?token={quote(self.token)}" if self.token else "")
        # From release 15 on, websockets sends even loopback traffic to the environment's proxy.
        takes_proxy = "proxy" in inspect.signature(websockets.connect).parameters
        if takes_proxy and is_loopback(urlsplit(url).hostname or ""):
            options = {"proxy": None, **options}
        async with websockets.connect(url, max_size=None, **options) as connection:
            socket = Socket(connection)
            socket.opening = await socket.answer()
            yield socket
