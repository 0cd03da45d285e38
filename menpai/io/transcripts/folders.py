"""The files that a user's paths stand for."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from menpai.io.files import NEEDS_TRANSCRIPT, RECORDING_SUFFIXES, name_of
from menpai.io.transcripts.calls import Fault

# What lies beside transcripts in an archive, and what menpai itself may have written there.
_OTHER_SUFFIXES = (
    *RECORDING_SUFFIXES, ".png", ".jpg", ".html", ".md", ".ini", ".db", ".db-wal", ".db-shm",
)  # fmt: skip
# Hidden files, Excel's lock files, and what macOS adds to a zip archive.
_OTHER_PREFIXES = (".", "~$", "__MACOSX")


def files_in(paths: Iterable[Path]) -> Iterator[Path | Fault]:
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
            yield path
        elif found := list(_below(path)):
            yield from found
        elif any(file.suffix.lower() in RECORDING_SUFFIXES for file in path.rglob("*")):
            yield Fault(name_of(path), f"the folder holds only recordings; {NEEDS_TRANSCRIPT}")
        else:
            yield Fault(name_of(path), "the folder holds no transcripts")


def _below(folder: Path) -> Iterator[Path | Fault]:
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not name.startswith(_OTHER_PREFIXES))
        for name in sorted(names):
            other = name.startswith(_OTHER_PREFIXES) or name.lower().endswith(_OTHER_SUFFIXES)
            # Opening a named pipe would wait for ever.
            if not (other or Path(parent, name).is_fifo()):
                yield Path(parent, name)
    for error in errors:
        yield Fault(name_of(Path(error.filename)), str(error.strerror))
