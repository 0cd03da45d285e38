"""Streams one speaker's audio through a FunASR 2pass server and into a call's sidebar.

    python examples/funasr_bridge.py FUNASR_URL ASSIST_URL caller.wav

ASSIST_URL is ws://HOST:PORT/webhooks/address/assist/CALL_ID, with ?token= if the server needs one.
The audio is a mono 16-bit WAV file, or - for a WAV stream on standard input. Run a second bridge
with --speaker agent for the agent's channel. The call ends when the caller's audio does.
"""

import argparse
import asyncio
import inspect
import json
import os
import ssl
import sys
import time
import uuid
import wave
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import soxr
import websockets

# FunASR's Python server takes all audio for this rate, whatever it is told.
RATE = 16_000
CHUNK_SECONDS = 0.06
CHUNK_BYTES = 2 * round(RATE * CHUNK_SECONDS)
# How long a last sentence that could be either server's waits for the Python one's acknowledgement.
DOUBT_SECONDS = 5
RETRY_SECONDS = 1
ANSWER_SECONDS = 10
MOST_TRIES = 60

Frame = dict[str, Any]


def connect(url: str, **options: Any) -> Any:
    """From release 15 on, websockets would send even loopback traffic to a proxy."""
    is_local = urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")
    if is_local and "proxy" in inspect.signature(websockets.connect).parameters:
        options["proxy"] = None
    return websockets.connect(url, max_size=None, **options)


def chunks(audio: wave.Wave_read) -> Iterator[bytes]:
    rate, waiting = audio.getframerate(), b""
    resampler = soxr.ResampleStream(rate, RATE, 1, "int16")
    is_last = False
    while not is_last:
        data = audio.readframes(round(rate * CHUNK_SECONDS))
        samples, is_last = np.frombuffer(data, np.int16, len(data) // 2), not data
        waiting += data if rate == RATE else resampler.resample_chunk(samples, is_last).tobytes()
        while len(waiting) >= CHUNK_BYTES or (is_last and waiting):
            yield waiting[:CHUNK_BYTES]
            waiting = waiting[CHUNK_BYTES:]


class Ending:
    """Whether all is said, once the audio has ended.

    The Python server marks every sentence `is_final`, and then acknowledges the end. The C++ one
    acknowledges nothing, and marks only its last message. What they have sent tells them apart.
    """

    def __init__(self) -> None:
        self.audio_is_sent = False
        self.is_sure = False
        self.is_likely = False
        self._is_python = self._is_cpp = False

    def note(self, message: Frame) -> None:
        is_final = bool(message.get("is_final"))
        is_sentence = message.get("mode", "").endswith("offline")
        self._is_python |= "spk_name" in message or (is_final and not self.audio_is_sent)
        self._is_cpp |= "stamp_sents" in message or (is_sentence and not is_final)
        self.is_likely = is_final and not self._is_python
        self.is_sure = bool(message.get("is_end")) or (self.is_likely and self._is_cpp)


@dataclass
class Funasr:
    url: str
    patience: float
    # The one certificate to accept, whatever its dates and its name.
    certificate: bytes | None = None
    insecure: bool = False

    async def recognise(self, audio: wave.Wave_read) -> AsyncIterator[Frame]:
        """It raises an error unless the server has said that it is done."""
        socket, ending = await self._open(), Ending()
        sending = asyncio.create_task(self._send(socket, audio, ending))
        try:
            while not ending.is_sure and (message := await self._next(socket, sending, ending)):
                if message.get("error"):
                    raise ConnectionError(f"FunASR failed: {message['error']}")
                ending.note(message)
                if not message.get("is_end"):
                    yield message
        finally:
            sending.cancel()
            await socket.close()

    async def _open(self) -> Any:
        # A busy model holds up the Python server's pongs.
        options: dict[str, Any] = {"subprotocols": ["binary"], "ping_interval": None}
        if self.certificate or self.insecure:
            options["ssl"] = context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        try:
            socket = await connect(self.url, **options)
        except ssl.SSLCertVerificationError as error:
            advice = "for FunASR's own, give --certificate with its server.crt"
            cause = f"FunASR's certificate is refused ({error.verify_message}); {advice}"
            raise ConnectionError(cause) from None
        except (OSError, asyncio.TimeoutError, websockets.InvalidMessage) as error:
            advice = "it takes wss:// unless it was started without a certificate"
            raise ConnectionError(f"can't reach FunASR ({error}); {advice}") from None
        tls = socket.transport.get_extra_info("ssl_object")
        if self.certificate and tls.getpeercert(binary_form=True) != self.certificate:
            await socket.close()
            raise ConnectionError("FunASR's certificate is not the one in --certificate")
        return socket

    async def _send(self, socket: Any, audio: wave.Wave_read, ending: Ending) -> None:
        opening = {"mode": "2pass", "wav_name": "call", "wav_format": "pcm", "audio_fs": RATE}
        await socket.send(json.dumps({**opening, "chunk_size": [5, 10, 5], "is_speaking": True}))
        source, due = chunks(audio), time.monotonic()
        # Not the loop's own threads: it would wait for a silent stream before it reported a fault.
        loop, reader = asyncio.get_running_loop(), ThreadPoolExecutor(1)
        while chunk := await loop.run_in_executor(reader, next, source, b""):
            await asyncio.wait_for(socket.send(chunk), self.patience)
            # A recording goes at speaking pace, and a live stream is never held back.
            due += CHUNK_SECONDS
            await asyncio.sleep(due - time.monotonic())
        ending.audio_is_sent = True
        end = json.dumps({"is_speaking": False, "is_end": True})
        await asyncio.wait_for(socket.send(end), self.patience)

    async def _next(self, socket: Any, sending: asyncio.Task[None], ending: Ending) -> Frame | None:
        """A speaker may be silent for long, so the wait is bounded only once the audio is sent."""
        receiving = asyncio.ensure_future(socket.recv())
        try:
            await asyncio.wait([receiving, sending], return_when=asyncio.FIRST_COMPLETED)
            if not receiving.done():
                sending.result()
            seconds = DOUBT_SECONDS if ending.is_likely else self.patience
            return json.loads(await asyncio.wait_for(receiving, seconds))
        except asyncio.TimeoutError:
            cause = f"FunASR has not answered for {self.patience:g} seconds; --wait allows more"
        except websockets.ConnectionClosed:
            cause = "FunASR hung up before it had finished"
        finally:
            receiving.cancel()
        if ending.is_likely:
            return None
        raise ConnectionError(cause)


async def to_turns(messages: AsyncIterator[Frame], speaker: str) -> AsyncIterator[Frame]:
    """Online results add to a preview, and an offline one replaces them all."""

    def turn(text: str, final: bool) -> Frame:
        said = {"speaker": speaker, "text": text, "final": final}
        return {"type": "turn", "id": uuid.uuid4().hex, **said}

    partial = ""
    try:
        async for message in messages:
            text = message.get("text", "")
            final = message.get("mode", "").endswith("offline")
            partial = "" if final else partial + text
            if final and any(map(str.isalnum, text)):
                yield turn(text, True)
            elif final or text:
                yield turn(partial, False)
    finally:
        if partial:
            print(f"not stored: {partial} (FunASR never confirmed it)", file=sys.stderr)


class Sidebar:
    """The assist socket. A frame is sent until it is answered, and its id makes that safe."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.socket: Any = None

    async def tell(self, frame: Frame) -> None:
        matters, words = frame.get("final", True), frame.get("text", f"the {frame['type']} frame")
        for _ in range(MOST_TRIES if matters else 1):
            try:
                answer = await asyncio.wait_for(self._exchange(frame), ANSWER_SECONDS)
            except (OSError, asyncio.TimeoutError, websockets.WebSocketException):
                await self.close()
            else:
                if answer.get("code") not in ("unavailable", "rate_limited"):
                    if answer["type"] == "error":
                        print(f"not stored: {words} ({answer['message']})", file=sys.stderr)
                    return
            await asyncio.sleep(RETRY_SECONDS)
        if matters:
            raise ConnectionError(f"menpai does not answer; not stored: {words}")

    async def _exchange(self, frame: Frame) -> Frame:
        if not self.socket:
            # What the other sockets of the call cause piles up here while this speaker is silent.
            self.socket = await connect(self.url, max_queue=None)
            opening = json.loads(await self.socket.recv())
            if opening.get("code") in ("refused", "forbidden"):
                raise ValueError(f"menpai refused the call: {opening['message']}")
        await self.socket.send(json.dumps(frame))
        while (answer := json.loads(await self.socket.recv())).get("id") != frame["id"]:
            pass
        return answer

    async def close(self) -> None:
        socket, self.socket = self.socket, None
        if socket:
            await socket.close()


async def bridge(
    turns: AsyncIterator[Frame], sidebar: Sidebar, is_caller: bool, keeps_open: bool
) -> None:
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
        try:
            await collecting
        except Exception:
            # A correction may be lost, and a silence would end the call as if all were well.
            if is_caller:
                await sidebar.tell({"type": "gap", "id": uuid.uuid4().hex})
            raise
        # The agent's channel may finish while a correction of the caller's is still on its way.
        if is_caller and not keeps_open:
            await sidebar.tell({"type": "end", "id": uuid.uuid4().hex})
    finally:
        await sidebar.close()


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("funasr_url")
    add("assist_url")
    add("audio")
    add("--speaker", choices=["caller", "agent"], default="caller")
    add("--keep-open", action="store_true", help="do not end the call when the audio ends")
    add("--certificate", type=Path, help="accept only this one from FunASR, even if it has expired")
    add("--insecure", action="store_true", help="accept any certificate from FunASR")
    add("--wait", type=float, default=60, help="seconds that FunASR may take over an answer")
    return parser.parse_args()


def run(options: argparse.Namespace) -> None:
    pinned = options.certificate and ssl.PEM_cert_to_DER_cert(options.certificate.read_text())
    funasr = Funasr(options.funasr_url, options.wait, pinned, options.insecure)
    with wave.open(sys.stdin.buffer if options.audio == "-" else options.audio, "rb") as audio:
        if (audio.getnchannels(), audio.getsampwidth()) != (1, 2):
            raise ValueError("the audio must be mono and 16-bit: one speaker for each bridge")
        turns = to_turns(funasr.recognise(audio), options.speaker)
        sidebar, is_caller = Sidebar(options.assist_url), options.speaker == "caller"
        asyncio.run(bridge(turns, sidebar, is_caller, options.keep_open))


def main() -> None:
    options = read_options()
    try:
        run(options)
    except (wave.Error, EOFError) as error:
        sys.exit(f"{options.audio} is not a PCM WAV file: {error}")
    except (OSError, ValueError, websockets.WebSocketException) as error:
        print(f"the bridge stopped: {error}", file=sys.stderr, flush=True)
        # An ordinary exit would wait for the thread that reads a live stream.
        os._exit(1)


if __name__ == "__main__":
    main()
