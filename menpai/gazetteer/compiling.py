"""Compiling a places file once, into a cache that only its user can read.

A compiled file is named after all that it was made from, so a stale one is never opened.
"""

import hashlib
import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

import platformdirs

from address_models.replacing import OWNER_ONLY
from menpai.gazetteer.compiled import Compiled, fill
from menpai.gazetteer.entry import Entry
from menpai.limits import InputError

# A smaller file is read in less time than the cache would save.
LEAST_CACHED_BYTES = 50_000
_UNUSED_SECONDS = 30 * 24 * 3600
_READ_BY = (
    "gazetteer/*.py", "io/files.py", "io/tables/*.py", "characters.py", "numbers.py",
    "data/characters.tsv", "data/divisions.tsv", "data/places_file.yaml",
)  # fmt: skip


def compiled(path: Path) -> Compiled:
    """Where the cache can't be written, each process compiles the file for itself."""
    with suppress(OSError, sqlite3.Error):
        if is_cached(path):
            return _cached(path, _cache_folder())
        # It may have been larger.
        _drop_others(path, _cache_folder(), None)
    try:
        return Compiled.of(_entries(path))
    except sqlite3.Error as error:
        raise InputError(f"{path}: can't be compiled: {error}") from error


def is_cached(path: Path) -> bool:
    return path.stat().st_size >= LEAST_CACHED_BYTES


def _cached(path: Path, folder: Path) -> Compiled:
    from filelock import FileLock

    # Of several processes that start together, one compiles and the others wait for it.
    with FileLock(folder / f"{_prefix(path)}.lock", mode=OWNER_ONLY):
        while True:
            target = folder / f"{_prefix(path)}-{(digest := _digest(path))}.sqlite"
            with suppress(FileNotFoundError, sqlite3.DatabaseError):
                os.utime(target)
                return Compiled.open(target)
            draft = folder / f"{_prefix(path)}-draft"
            try:
                _write(path, draft)
                if _digest(path) == digest:
                    draft.replace(target)
                    _drop_others(path, folder, target)
                    return Compiled.open(target)
            finally:
                draft.unlink(missing_ok=True)


def _write(path: Path, draft: Path) -> None:
    draft.unlink(missing_ok=True)
    draft.touch(OWNER_ONLY)
    with closing(sqlite3.connect(draft)) as database:
        fill(database, _entries(path))


def _entries(path: Path) -> Iterator[Entry]:
    # Its spreadsheet readers are slow to import.
    from menpai.gazetteer.places_file import read_places

    return read_places(path)


def _cache_folder() -> Path:
    folder = platformdirs.user_cache_path("menpai", appauthor=False) / "places"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Whoever else could write there could put in places of their own.
    if sys.platform != "win32":
        if folder.stat().st_uid != os.getuid():
            raise PermissionError
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    return folder


def _drop_others(path: Path, folder: Path, kept: Path | None) -> None:
    """An older form of the list may hold names that were taken out on purpose."""
    for other in folder.glob("*.sqlite"):
        with suppress(OSError):
            is_unused = other.stat().st_mtime < time.time() - _UNUSED_SECONDS
            if other != kept and (is_unused or other.name.startswith(_prefix(path))):
                other.unlink()


def _prefix(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path.absolute())).hexdigest()[:16]


def _digest(path: Path) -> str:
    digest = hashlib.sha256(_compiler())
    with path.open("rb") as file:
        for block in iter(partial(file.read, 2**20), b""):
            digest.update(block)
    return digest.hexdigest()[:32]


@cache
def _compiler() -> bytes:
    """A digest of the code and the tables that give a file its meaning."""
    package = Path(str(files("menpai")))
    sources = sorted(source for pattern in _READ_BY for source in package.glob(pattern))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()
