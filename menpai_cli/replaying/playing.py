"""Playing calls into a running server's /assist socket, as a live recogniser would."""

import asyncio
import json
import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

import typer
import websockets
from websockets.exceptions import WebSocketException

from menpai import InputError
from menpai.io.transcripts.calls import Fault
from menpai.io.transcripts.reading import Call
from menpai.result import CallResult, Speaker, Turn
from menpai_cli.replaying.run import Outcome

_CHANNEL = "/webhooks/address"
_ROUTE = re.compile(rf"(.*?)(?:{_CHANNEL}(?:/(?:sidebar|assist)/([^/]+))?)?/?")
_SECURE = {"http": False, "ws": False, "https": True, "wss": True}

_CHARACTERS_A_SECOND = 5
_PAUSE_SECONDS = 0.6
_SECONDS_BETWEEN_PREVIEWS = 0.4
_ANSWER_SECONDS = 30
_TRIES = 5
_PASSING_FAULTS = ("unavailable", "rate_limited")


class _Refused(InputError):
    """The server has refused this call, and may take the next."""


class _RefusedForNow(_Refused):
    pass


class Player:
    def __init__(self, url: str, speed: float) -> None:
        """`url` is a server's, or one call's sidebar or socket, with any token in its query."""
        try:
            self._url = urlsplit(url)
            known = self._url.scheme in _SECURE and self._url.hostname and self._url.port != 0
        except ValueError:
            known = False
        if not known or not (route := _ROUTE.fullmatch(self._url.path)):
            raise InputError("--to takes a URL, such as http://127.0.0.1:5005")
        self._root, self._call_id = route[1], route[2] and unquote(route[2])
        token = parse_qs(self._url.query).get("token", [os.environ.get("MENPAI_TOKEN")])[0]
        self._query = f"?token={quote(token)}" if token else ""
        self._speed = speed

    def played(self, calls: Iterator[Call | Fault]) -> Iterator[Outcome]:
        first = list(islice(calls, 2))
        if self._call_id and first[1:]:
            raise InputError("that URL is one call's, and the files hold more; give the server's")
        for call in chain(first, calls):
            try:
                yield call if isinstance(call, Fault) else (call, asyncio.run(self._play(call)))
            except _Refused as error:
                yield Fault(call.place, str(error))
            except (OSError, asyncio.TimeoutError, WebSocketException) as error:
                cause = str(error) or "it does not answer"
                advice = "is `menpai serve` running, and does it need a ?token= in the URL?"
                raise InputError(f"can't play to {self._url.netloc} ({cause}); {advice}") from error

    async def _play(self, call: Call) -> CallResult:
        for call_id in [self._call_id] if self._call_id else call.ids:
            url = self._address("ws", "assist", call_id) + self._query
            async with websockets.connect(url, max_size=None) as socket:
                result: CallResult = (await _answer(socket, None))["result"]
                if not _is_beginning(turns := result["turns"], call):
                    continue
                typer.echo(f"Playing to {self._address('http', 'sidebar', call_id)}", err=True)
                for position, (speaker, text) in islice(enumerate(call.turns), len(turns), None):
                    frame = await self._say(socket, f"replay-{position}", speaker, text)
                    result = frame["result"]
                    turns[frame["first_turn"] :] = result["turns"]
                return {**result, "turns": turns}
        raise _Refused(f"a different call is stored as {call_id}; play this one to another")

    async def _say(self, socket: Any, turn_id: str, speaker: Speaker | None, text: str) -> Any:
        turn = {"type": "turn", "id": turn_id, "speaker": speaker}
        seconds = len(text) / _CHARACTERS_A_SECOND / self._speed
        steps = max(math.floor(seconds / _SECONDS_BETWEEN_PREVIEWS), 1)
        await asyncio.sleep(_PAUSE_SECONDS / self._speed)
        for step in range(1, steps):
            await asyncio.sleep(seconds / steps)
            if so_far := text[: len(text) * step // steps]:
                await _exchange(socket, turn | {"text": so_far, "final": False})
        await asyncio.sleep(seconds / steps)
        return await _exchange(socket, turn | {"text": text, "final": True})

    def _address(self, scheme: str, route: str, call_id: str) -> str:
        """Without the query, whose token is not to be printed."""
        scheme += "s" if _SECURE[self._url.scheme] else ""
        return (
            f"{scheme}://{self._url.netloc}{self._root}{_CHANNEL}/{route}/{quote(call_id, safe='')}"
        )


def _is_beginning(stored: Sequence[Turn], call: Call) -> bool:
    """An earlier run may have been stopped half-way."""
    said = [(turn["speaker"], turn["text"]) for turn in stored]
    return said == call.turns[: len(said)]


async def _exchange(socket: Any, frame: dict[str, Any]) -> Any:
    for seconds in range(1, _TRIES):
        await socket.send(json.dumps(frame))
        with suppress(_RefusedForNow):
            return await _answer(socket, frame["id"])
        await asyncio.sleep(seconds)
    await socket.send(json.dumps(frame))
    return await _answer(socket, frame["id"])


async def _answer(socket: Any, frame_id: str | None) -> Any:
    """An agent's edits in the sidebar come over this socket too."""
    while True:
        frame = json.loads(await asyncio.wait_for(socket.recv(), _ANSWER_SECONDS))
        if frame["type"] == "error":
            kind = _RefusedForNow if frame["code"] in _PASSING_FAULTS else _Refused
            raise kind(f"the server refuses it: {frame['message']}")
        if frame_id in (None, frame.get("id")):
            return frame
