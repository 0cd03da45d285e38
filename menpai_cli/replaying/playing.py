"""Playing calls into a running server's /assist socket, as a live recogniser would."""

import asyncio
import math
import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from urllib.parse import parse_qs, unquote, urlsplit

import typer

from menpai import InputError
from menpai.io.transcripts import parting
from menpai.io.transcripts.calls import Fault
from menpai.io.transcripts.reading import TranscribedCall
from menpai.result import CallResult, is_same_voice, voice_of
from menpai_cli.client import CHANNEL, UNREACHABLE, Client, Frame, RefusedError, Socket
from menpai_cli.replaying.run import Outcome

_ROUTE = re.compile(rf"(.*?)(?:{CHANNEL}(?:/(?:sidebar|assist)/([^/]+))?)?/?")
_SECURE = {"http": False, "ws": False, "https": True, "wss": True}

_CHARACTERS_A_SECOND = 5
_PAUSE_SECONDS = 0.6
_SECONDS_BETWEEN_PREVIEWS = 0.4
_TRIES = 5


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
        self._call_id = route[2] and unquote(route[2])
        token = parse_qs(self._url.query).get("token", [os.environ.get("MENPAI_TOKEN")])[0]
        self._client = Client(self._url.netloc + route[1], _SECURE[self._url.scheme], token)
        self._speed = speed
        scheme = "https" if _SECURE[self._url.scheme] else "http"
        # With no password and no token, since it goes into a file.
        host = self._url.netloc.rpartition("@")[2]
        self.review_url = f"{scheme}://{host}{route[1]}{CHANNEL}/review"

    def played(self, calls: Iterator[TranscribedCall | Fault]) -> Iterator[Outcome]:
        first = list(islice(calls, 2))
        if self._call_id and first[1:]:
            raise InputError("that URL is one call's, and the files hold more; give the server's")
        for call in chain(first, calls):
            try:
                yield call if isinstance(call, Fault) else (call, asyncio.run(self._play(call)))
            except RefusedError as error:
                yield Fault(call.place, f"the server refuses it: {error}")
            except UNREACHABLE as error:
                cause = str(error) or "it does not answer"
                advice = "is `menpai serve` running, and does it need a ?token= in the URL?"
                raise InputError(f"can't play to {self._url.netloc} ({cause}); {advice}") from error

    async def _play(self, call: TranscribedCall) -> CallResult:
        for call_id in [self._call_id] if self._call_id else call.ids:
            async with self._client.connect("assist", call_id) as socket:
                result: CallResult = socket.opening["result"]
                if not _is_beginning(result, call):
                    continue
                typer.echo(f"Playing to {self._client.url('sidebar', call_id, 'http')}", err=True)
                turns = result["turns"]
                if not turns and (call.region is not None or call.purpose):
                    start = {"id": "replay-start", "region": call.region, "purpose": call.purpose}
                    await socket.ask({"type": "start", **start}, _TRIES)
                for position in range(len(turns), len(call.turns)):
                    frame = await self._say(socket, _turn(call, position))
                    result = frame["result"]
                    turns[frame["first_turn"] :] = result["turns"]
                return {**result, "turns": turns}
        cause = f"a different call is stored as {call_id}; play this one to another"
        raise RefusedError("conflict", cause)

    async def _say(self, socket: Socket, turn: Frame) -> Frame:
        text = turn["text"]
        seconds = len(text) / _CHARACTERS_A_SECOND / self._speed
        steps = max(math.floor(seconds / _SECONDS_BETWEEN_PREVIEWS), 1)
        await asyncio.sleep(_PAUSE_SECONDS / self._speed)
        for step in range(1, steps):
            await asyncio.sleep(seconds / steps)
            if so_far := text[: len(text) * step // steps]:
                await socket.ask(
                    turn | {"text": so_far, "alternatives": [], "final": False}, _TRIES
                )
        await asyncio.sleep(seconds / steps)
        return await socket.ask(turn | {"final": True}, _TRIES)


def _turn(call: TranscribedCall, position: int) -> Frame:
    voice, text = call.turns[position]
    return {
        "type": "turn",
        "id": f"replay-{position}",
        "speaker": "agent" if voice == "bot" else voice,
        "bot": voice == "bot",
        "text": text,
        "alternatives": call.alternatives.get(position, ()),
        "began_at": call.began_at and call.began_at.isoformat(),
        "meta": dict(call.meta),
    }


def _is_beginning(stored: CallResult, call: TranscribedCall) -> bool:
    """An earlier run may have been stopped half-way."""
    is_alike = len(stored["turns"]) <= len(call.turns) and all(
        turn["text"] == text and is_same_voice(voice_of(turn), voice)
        for turn, (voice, text) in zip(stored["turns"], call.turns, strict=False)
    )
    is_other = parting.are_apart((stored["meta"], None), (call.meta, None))
    return is_alike and not is_other
