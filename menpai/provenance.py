"""What results are worked out with, so that stale ones can be told."""

import hashlib
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path

import msgspec

from menpai import models
from menpai.configuration import configuration
from menpai.limits import InputError


def provenance() -> str:
    """It changes with the release, a model, the configuration, or a file that this names."""
    used = [_release(), models.paths(), configuration()]
    return hashlib.sha256(msgspec.json.encode(used, enc_hook=_content)).hexdigest()


@cache
def _release() -> str:
    return version("menpai")


def _content(path: Path) -> str:
    try:
        return _digest(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


@lru_cache(maxsize=16)
def _digest(path: Path, _changed: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
