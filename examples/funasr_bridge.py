"""Streams one speaker's audio through a FunASR 2pass server and into a call's sidebar.

    python examples/funasr_bridge.py FUNASR_URL ASSIST_URL caller.wav

ASSIST_URL is ws://HOST:PORT/webhooks/address/assist/CALL_ID, with ?token= if the server needs one.
The audio is a mono 16-bit WAV file, or - for a WAV stream on standard input. Run a second bridge
with --speaker agent for the agent's channel.
"""

import argparse
import asyncio
import json
import sys
import time
import uuid
import wave
from collections.abc import AsyncIterator
from typing import Any

import websockets

CHUNK_SECONDS = 0.06
# FunASR's two servers mark their last message differently, so silence is what ends the wait.
LAST_WORDS_SECONDS = 5
RETRY_SECONDS = 1
ANSWER_SECONDS = 10
MOST_TRIES = 60

Frame = dict[str, Any]


async def send_audio(funasr: Any, audio: wave.Wave_read) -> None:
    rate = audio.getframerate()
    opening = {"mode": "2pass", "wav_name": "call", "wav_format": "pcm", "audio_fs": rate}
    await funasr.send(json.dumps({**opening, "chunk_size": [5, 10, 5], "is_speaking": True}))
    due = time.monotonic()
    while chunk := await asyncio.to_thread(audio.readframes, int(rate * CHUNK_SECONDS)):
        await funasr.send(chunk)
        # A recording goes at speaking pace, and a live stream is never held back.
        due += CHUNK_SECONDS
        await asyncio.sleep(due - time.monotonic())
    await funasr.send(json.dumps({"is_speaking": False}))


async def recognise(url: str, audio: wave.Wave_read) -> AsyncIterator[Frame]:
    async with websockets.connect(url, subprotocols=["binary"]) as funasr:
        sending = asyncio.create_task(send_audio(funasr, audio))
        while True:
            all_sent = sending.done()
            try:
                wait = LAST_WORDS_SECONDS if all_sent else RETRY_SECONDS
                message = json.loads(await asyncio.wait_for(funasr.recv(), wait))
            except asyncio.TimeoutError:
                if all_sent:
                    break
                continue
            except websockets.ConnectionClosedOK:
                break
            if message.get("is_end"):
                break
            yield message
        await sending


async def to_turns(messages: AsyncIterator[Frame], speaker: str) -> AsyncIterator[Frame]:
    """Online results add to a preview, and an offline one replaces them all.

    `is_final` is no guide: one server sends it for each sentence, and the other once a call.
    """
    partial = ""
    async for message in messages:
        text = message.get("text", "")
        final = message.get("mode", "").endswith("offline")
        partial = "" if final else partial + text
        turn = {"type": "turn", "id": uuid.uuid4().hex, "speaker": speaker}
        if final and any(map(str.isalnum, text)):
            yield {**turn, "text": text, "final": True}
        elif final or text:
            yield {**turn, "text": partial, "final": False}


class Sidebar:
    """The assist socket. A turn is sent until it is answered, and its id makes that safe."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.socket: Any = None

    async def tell(self, turn: Frame) -> None:
        for _ in range(MOST_TRIES if turn["final"] else 1):
            try:
                answer = await asyncio.wait_for(self._exchange(turn), ANSWER_SECONDS)
            except (OSError, asyncio.TimeoutError, websockets.WebSocketException):
                await self.close()
            else:
                if answer.get("code") not in ("unavailable", "rate_limited"):
                    if answer["type"] == "error":
                        print(f"not stored: {turn['text']} ({answer['message']})", file=sys.stderr)
                    return
            await asyncio.sleep(RETRY_SECONDS)
        if turn["final"]:
            raise ConnectionError(f"menpai does not answer; not stored: {turn['text']}")

    async def _exchange(self, turn: Frame) -> Frame:
        if not self.socket:
            # What the other sockets of the call cause piles up here while this speaker is silent.
            self.socket = await websockets.connect(self.url, max_queue=None, max_size=None)
            opening = json.loads(await self.socket.recv())
            if opening.get("code") in ("refused", "forbidden"):
                raise ValueError(f"menpai refused the call: {opening['message']}")
        await self.socket.send(json.dumps(turn))
        while (answer := json.loads(await self.socket.recv())).get("id") != turn["id"]:
            pass
        return answer

    async def close(self) -> None:
        socket, self.socket = self.socket, None
        if socket:
            await socket.close()


async def bridge(turns: AsyncIterator[Frame], sidebar: Sidebar) -> None:
    """Recognition goes on while the sidebar is out of reach, and its turns wait here."""
    waiting: asyncio.Queue[Frame | None] = asyncio.Queue()

    async def collect() -> None:
        try:
            async for turn in turns:
                waiting.put_nowait(turn)
        finally:
            waiting.put_nowait(None)

    collecting = asyncio.create_task(collect())
    try:
        while turn := await waiting.get():
            # A preview with anything behind it is out of date.
            if turn["final"] or waiting.empty():
                await sidebar.tell(turn)
    finally:
        await sidebar.close()
    await collecting


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("funasr_url")
    parser.add_argument("assist_url")
    parser.add_argument("audio")
    parser.add_argument("--speaker", choices=["caller", "agent"], default="caller")
    options = parser.parse_args()
    try:
        with wave.open(sys.stdin.buffer if options.audio == "-" else options.audio, "rb") as audio:
            if (audio.getnchannels(), audio.getsampwidth()) != (1, 2):
                raise ValueError("the audio must be mono and 16-bit: one speaker for each bridge")
            turns = to_turns(recognise(options.funasr_url, audio), options.speaker)
            asyncio.run(bridge(turns, Sidebar(options.assist_url)))
    except (wave.Error, EOFError) as error:
        sys.exit(f"{options.audio} is not a PCM WAV file: {error}")
    except (OSError, ValueError, websockets.WebSocketException) as error:
        sys.exit(f"the bridge stopped: {error}")


if __name__ == "__main__":
    main()
