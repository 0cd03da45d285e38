"""Our bot against Rasa with an NLU component that does nothing, under 50 callers at once.

    python benchmarks/bot_speed.py

Each call is four turns on a socket of its own. The other bot is `rasa run` as it comes, with the
project in idle_bot: it stores nothing on disk. The two take turns, so a busy machine slows both.
"""

import argparse
import asyncio
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import quantiles

from serving import Server, add_database_option, caller_turns, menpai_server, put_calls, running

TARGET = 1 / 3
RASA = [sys.executable, "-m", "rasa"]


@dataclass
class Score:
    name: str
    server: Server
    times: list[float] = field(default_factory=list)
    seconds: float = 0
    cpu_seconds: float = 0

    def run(self, calls: list[list[str]], callers: int) -> None:
        began, cpu = time.perf_counter(), self.server.cpu_seconds()
        self.times += asyncio.run(put_calls(self.server, calls, callers))
        self.seconds += time.perf_counter() - began
        self.cpu_seconds += self.server.cpu_seconds() - cpu

    @property
    def rate(self) -> float:
        return len(self.times) / self.seconds

    def __str__(self) -> str:
        cuts = [1000 * cut for cut in quantiles(self.times, n=100)]
        cpu = 1000 * self.cpu_seconds / len(self.times)
        return (
            f"{self.name}: {self.rate:.0f} turns/s, p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms, "
            f"{cpu:.1f} ms of CPU a turn"
        )


@contextmanager
def idle_rasa() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(Path(__file__).with_name("idle_bot"), Path(scratch, "bot"))
        quiet = os.environ | {"RASA_TELEMETRY_ENABLED": "false"}
        subprocess.run([*RASA, "train"], cwd=folder, env=quiet, check=True, capture_output=True)
        command = [*RASA, "run", "--interface", "127.0.0.1", "--credentials", "credentials.yml"]
        with running(Server(command, folder)) as server:
            yield server


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--callers", type=int, default=50)
    parser.add_argument("--calls", type=int, default=300, help="in each round")
    parser.add_argument("--rounds", type=int, default=5)
    add_database_option(parser)
    options = parser.parse_args()
    rng = random.Random(0)
    with idle_rasa() as idle, menpai_server(options.db) as menpai:
        theirs, ours = Score("idle Rasa", idle), Score("menpai", menpai)
        warming = [caller_turns(rng) for _ in range(options.callers)]
        for server in idle, menpai:
            asyncio.run(put_calls(server, warming, options.callers))
        for _ in range(options.rounds):
            calls = [caller_turns(rng) for _ in range(options.calls)]
            for score in theirs, ours:
                score.run(calls, options.callers)
    ratio = ours.rate / theirs.rate
    print(theirs, ours, f"ratio: {ratio:.2f} (at least {TARGET:.2f} is wanted)", sep="\n")
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
