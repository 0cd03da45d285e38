"""Mocks of FunASR's two servers, which end a stream in different ways, and their certificate."""

import asyncio
import json
import ssl
from contextlib import suppress
from datetime import datetime

import websockets
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Funasr:
    """It has heard all of `script` but the last sentence by the first audio, and that by the end.

    A line is a mode and its text. The model takes `seconds` over the last, or `fails` on it.
    """

    def __init__(self, script, seconds=0, fails=False):
        self.script, self.seconds, self.fails = script, seconds, fails
        self.opening, self.audio = None, b""
        # Called after each line, so that a test sees every preview.
        self.pause = lambda: asyncio.sleep(0)

    async def serve(self, socket):
        with suppress(websockets.ConnectionClosed):
            self.opening = json.loads(await socket.recv())
            self.audio = await socket.recv()
            for mode, text in self.script[:-1]:
                await socket.send(json.dumps(self.message(mode, text, is_last=False)))
                await self.pause()
            while isinstance(received := await socket.recv(), bytes):
                self.audio += received
            end = json.loads(received)
            assert end["is_speaking"] is False
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(socket.wait_closed(), self.seconds)
            if not self.fails:
                await socket.send(json.dumps(self.message(*self.script[-1], is_last=True)))
            await self.finish(socket, end)
            await socket.wait_closed()


class Python(Funasr):
    @property
    def seconds_heard(self):
        return len(self.audio) / 2 / 16_000

    def message(self, mode, text, is_last):
        message = {"mode": f"2pass-{mode}", "wav_name": "call", "text": text, "is_final": False}
        sentence = {"is_final": True, "spk_name": "unknown", "spk_score": 0.0}
        return message | sentence if mode == "offline" else message

    async def finish(self, socket, end):
        if end.get("is_end"):
            error = {"error": "CUDA out of memory"} if self.fails else {}
            await socket.send(json.dumps({"mode": "2pass", "is_end": True, **error}))


class Cpp(Funasr):
    @property
    def seconds_heard(self):
        return len(self.audio) / 2 / self.opening["audio_fs"]

    def message(self, mode, text, is_last):
        return {"mode": f"2pass-{mode}", "wav_name": "call", "text": text, "is_final": is_last}

    async def finish(self, socket, end):
        if self.fails:
            await socket.close()


def expired_certificate(path):
    """Self-signed, as FunASR's own is. Gives what a server needs to present it."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=funasr")
    dates = datetime(2023, 1, 1), datetime(2024, 1, 1)
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    pem = serialization.Encoding.PEM
    path.write_bytes(made.sign(key, hashes.SHA256()).public_bytes(pem))
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    path.with_suffix(".key").write_bytes(key.private_bytes(pem, *plain))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, path.with_suffix(".key"))
    return context
