"""Our bot against Rasa with an NLU component that does nothing, under 50 callers at once.

    python benchmarks/bot_speed.py

Each call is four turns on a socket of its own. The idle bot is the project in idle_bot, which
stores nothing on disk. It runs under `rasa run` as it comes, and again patched as ours is, which
shows what menpai's own work costs. The three take turns, so a busy machine slows them all.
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

# Of plain idle Rasa's turns a second.
LEAST, GOAL = 0.25, 0.8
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
def idle_rasas() -> Iterator[tuple[Server, Server]]:
    """The plain one and the patched one."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(Path(__file__).with_name("idle_bot"), Path(scratch, "bot"))
        quiet = os.environ | {"RASA_TELEMETRY_ENABLED": "false"}
        subprocess.run([*RASA, "train"], cwd=folder, env=quiet, check=True, capture_output=True)
        command = [*RASA, "run", "--interface", "127.0.0.1", "--credentials", "credentials.yml"]
        with (
            running(Server(command, folder)) as plain,
            running(Server([sys.executable, "patched.py"], folder)) as patched,
        ):
            yield plain, patched


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--callers", type=int, default=50)
    parser.add_argument("--calls", type=int, default=300, help="in each round")
    parser.add_argument("--rounds", type=int, default=5)
    add_database_option(parser)
    options = parser.parse_args()
    rng = random.Random(0)
    with idle_rasas() as (plain, patched), menpai_server(options.db) as menpai:
        theirs = Score("plain idle Rasa", plain), Score("patched idle Rasa", patched)
        ours = Score("menpai", menpai)
        warming = [caller_turns(rng) for _ in range(options.callers)]
        for server in plain, patched, menpai:
            asyncio.run(put_calls(server, warming, options.callers))
        for _ in range(options.rounds):
            calls = [caller_turns(rng) for _ in range(options.calls)]
            for score in *theirs, ours:
                score.run(calls, options.callers)
    to_plain, to_patched = (ours.rate / score.rate for score in theirs)
    print(*theirs, ours, sep="\n")
    print(f"ratio to plain: {to_plain:.2f} (at least {LEAST} is wanted, and the goal is {GOAL})")
    print(f"ratio to patched: {to_patched:.2f}")
    return int(to_plain < LEAST)


if __name__ == "__main__":
    sys.exit(main())
