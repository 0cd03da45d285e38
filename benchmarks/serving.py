"""What the server's benchmarks share: a private server on loopback, and calls to put to it."""

import argparse
import asyncio
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from menpai.gazetteer.table import Division, gazetteer
from menpai_cli.client import Client, Socket

MENPAI = str(Path(sys.executable).with_name("menpai"))
_LONGEST_START_SECONDS = 600
_SYLLABLES = "枫林桂翠竹锦绣金泰安康华丰春晖望江明珠紫荆"
_OWN_SETTINGS = ("MENPAI_SECRET", "MENPAI_REDIS", "MENPAI_MAX_RATE", "MENPAI_MAX_SOCKETS")


def add_database_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", help="a database to fill; default: a temporary SQLite file")


class Server:
    def __init__(self, command: Sequence[str], folder: Path, db_url: str | None = None) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.db_url = db_url or f"sqlite:///{folder / 'calls.db'}"
        self.log = folder / "server.log"
        self._command = [*command, "--port", str(self.port)]
        self._folder = folder

    def start(self) -> None:
        inherited = {name: os.environ[name] for name in os.environ if name not in _OWN_SETTINGS}
        settings = {"MENPAI_DB": self.db_url, "RASA_TELEMETRY_ENABLED": "false"}
        with self.log.open("a") as log:
            self.process = psutil.Popen(
                self._command, cwd=self._folder, env=inherited | settings, stdout=log, stderr=log
            )
        deadline = time.monotonic() + _LONGEST_START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                health = f"http://127.0.0.1:{self.port}/webhooks/address/"
                build_opener(ProxyHandler({})).open(health, timeout=10).close()
                return
            time.sleep(0.2)
        raise subprocess.SubprocessError(f"the server did not start:\n{self.log.read_text()}")

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
        self.process.wait()

    def connect(self, route: str, call_id: str) -> AbstractAsyncContextManager[Socket]:
        client = Client(f"127.0.0.1:{self.port}")
        return client.connect(route, call_id, open_timeout=60, ping_interval=None)

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._with_workers())

    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self._with_workers()) / 2**20

    def _with_workers(self) -> list[psutil.Process]:
        return [self.process, *self.process.children()]


@contextmanager
def running(server: Server) -> Iterator[Server]:
    try:
        server.start()
        yield server
    finally:
        server.kill()


@contextmanager
def menpai_server(db_url: str | None) -> Iterator[Server]:
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Server([MENPAI, "serve"], Path(folder), db_url)) as server,
    ):
        yield server


def new_call_id() -> str:
    return uuid.uuid4().hex


def caller_turns(rng: random.Random) -> list[str]:
    """Each call has its own address, so that no cache flatters the figures."""
    district = rng.choice(_districts())
    road, estate = ("".join(rng.sample(_SYLLABLES, 2)) for _ in range(2))
    room = f"{rng.randint(1, 30)}栋{rng.randint(1, 4)}单元{rng.randint(1, 25)}0{rng.randint(1, 4)}"
    return [
        f"我在{district.path[-2].name}{district.name}",
        f"嗯{road}路{rng.randint(1, 999)}号",
        f"{estate}花园{room}",
        "对的",
    ]


async def put_calls(server: Server, calls: Sequence[list[str]], callers: int) -> list[float]:
    """The bot's time to answer each turn, in seconds. No caller pauses."""
    waiting, times = iter(calls), []

    async def caller() -> None:
        for turns in waiting:
            async with server.connect("chat", new_call_id()) as socket:
                for number, text in enumerate(turns):
                    began = time.perf_counter()
                    await socket.ask({"type": "turn", "id": number, "text": text})
                    times.append(time.perf_counter() - began)

    await asyncio.gather(*(caller() for _ in range(callers)))
    return times


@cache
def _districts() -> list[Division]:
    return [division for division in gazetteer().divisions if division.level == "district"]
