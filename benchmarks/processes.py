"""The time and memory that a command takes, start-up included."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

MENPAI = Path(sys.executable).with_name("menpai")


class Usage(NamedTuple):
    seconds: float
    # The peak of the largest process. A child's starts from its parent's, so keep the parent small.
    megabytes: float


def measure(*command: object) -> Usage:
    words = list(map(str, command))
    with TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{errors.read().decode(errors='replace')}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(seconds, usage.ru_maxrss * unit / 1e6)


def compare_sizes(name: str, sizes: Sequence[int], run: Callable[[int], Usage]) -> None:
    runs = list(map(run, sizes))
    for size, (seconds, memory) in zip(sizes, runs, strict=True):
        print(f"{name} of {size:,}: {seconds:.1f} s, {memory:.0f} MB")
    times, memories = (large / small for small, large in zip(*runs, strict=True))
    print(
        f"{sizes[1] / sizes[0]:g} times the input: {times:.2f} the time, {memories:.2f} the memory"
    )
