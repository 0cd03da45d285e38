"""Taking up a changed places file in a running server. No turn waits for it."""

import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from menpai.gazetteer import compiling
from menpai.gazetteer.listed import Stamp, load, shelf, stamp_of
from menpai.limits import InputError

ROUND_SECONDS = 1
# Not multiprocessing, which would run the server's own main module again.
_COMPILE = """
import pathlib, sys
_, file, *sys.path = sys.argv
from menpai.gazetteer.compiling import compiled
from menpai.limits import InputError
try:
    compiled(pathlib.Path(file))
except InputError as error:
    sys.stdout.buffer.write(str(error).encode(errors="replace"))
"""


class Watch:
    def __init__(self) -> None:
        self._seen: dict[Path, Stamp] = {}
        self._refused: dict[Path, Stamp] = {}

    def look(self) -> None:
        """A file is read once it has stood still for a round, since a copy may be under way."""
        for path, loaded in shelf().files.items():
            before, stamp = self._seen.get(path, loaded.stamp), stamp_of(path)
            self._seen[path] = stamp
            if stamp == before and stamp not in (loaded.stamp, self._refused.get(path, ())):
                self._take_up(path, stamp)

    def _take_up(self, path: Path, stamp: Stamp) -> None:
        try:
            _compile_elsewhere(path)
            shelf().put_file(path, load(path))
        except InputError as error:
            self._refused[path] = stamp
            logging.getLogger("menpai").error("The earlier places stay in use: %s", error)


def _compile_elsewhere(path: Path) -> None:
    """In a thread, it would take the interpreter from the calls."""
    with suppress(OSError):
        if compiling.is_cached(path):
            command = [sys.executable, "-I", "-c", _COMPILE, str(path), *sys.path]
            if fault := subprocess.run(command, capture_output=True, check=False).stdout:
                raise InputError(fault.decode())


@cache
def keep_watching() -> None:
    """From now on, in this process and in its forks."""

    def watch() -> None:
        rounds = Watch()
        while True:
            time.sleep(ROUND_SECONDS)
            rounds.look()

    def start() -> None:
        threading.Thread(target=watch, name="menpai-places", daemon=True).start()

    if shelf().files:
        start()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=start)
