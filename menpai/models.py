"""The models, each loaded on first use: a user's own if MENPAI_MODELS has it, or else ours."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from address_models.onnx_model import SHIPPED, ModelError
from address_models.parser.runner import Parser
from address_models.tagger.runner import Tagger

_FILES = ("tagger.onnx", "parser.onnx")
_on_trial: ContextVar[Tagger | None] = ContextVar("on_trial", default=None)


def tagger() -> Tagger:
    return _on_trial.get() or _chosen_tagger()


@contextmanager
def trying_tagger(other: Tagger) -> Iterator[None]:
    """Within it, this thread's calls are read by `other`."""
    token = _on_trial.set(other)
    try:
        yield
    finally:
        _on_trial.reset(token)


@cache
def _chosen_tagger() -> Tagger:
    return Tagger(_find("tagger.onnx"))


@cache
def parser() -> Parser:
    return Parser(_find("parser.onnx"))


def paths() -> list[Path]:
    return [_find(name) for name in _FILES]


def _find(name: str) -> Path:
    listed = filter(None, os.environ.get("MENPAI_MODELS", "").split(os.pathsep))
    folders = [Path(folder).expanduser() for folder in listed]
    for folder in folders:
        if not any((folder / file).is_file() for file in _FILES):
            raise ModelError(f"MENPAI_MODELS: {folder} is not a folder with {' or '.join(_FILES)}")
    return next((path for folder in folders if (path := folder / name).is_file()), SHIPPED / name)
