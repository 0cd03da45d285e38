"""The one way that a new file takes an old one's place."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

OWNER_ONLY = 0o600


@contextmanager
def replacing(path: Path, new_mode: int | None = None) -> Iterator[Path]:
    """A draft, in a folder of its own, which takes `path`'s place only once it is whole.

    A file that is replaced keeps its permissions, and a new one gets `new_mode`.
    """
    target = path.resolve()
    with _unwinding(), TemporaryDirectory(prefix=".menpai-", dir=target.parent) as folder:
        yield (draft := Path(folder, target.name))
        # Or a power cut could leave the new name on a file that never reached the disk.
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        if mode := target.stat().st_mode if target.exists() else new_mode:
            draft.chmod(mode)
        draft.replace(target)


@contextmanager
def _unwinding() -> Iterator[None]:
    """Left to themselves, these signals end the process at once, and the draft would stay."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    may_handle = threading.current_thread() is threading.main_thread()
    ending = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    unhandled = [n for n in ending if may_handle and signal.getsignal(n) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
