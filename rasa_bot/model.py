"""The bot's Rasa model. It holds only rules, and is built on first use and then cached."""

import contextlib
import hashlib
import io
import os
import tempfile
from pathlib import Path

import platformdirs
import rasa

PROJECT = Path(__file__).parent / "project"


def model_path() -> Path:
    sources = [rasa.__version__.encode(), *map(Path.read_bytes, sorted(PROJECT.rglob("*.yml")))]
    fingerprint = hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]
    cache = platformdirs.user_cache_path("menpai", appauthor=False, ensure_exists=True)
    path = cache / f"bot-{fingerprint}.tar.gz"
    if not path.exists():
        _build(path)
    return path


def _build(path: Path) -> None:
    from rasa.model_training import train

    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        # Otherwise Rasa leaves a .rasa folder wherever the command was run.
        os.environ["RASA_CACHE_DIRECTORY"] = scratch
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            built = train(
                str(PROJECT / "domain.yml"),
                str(PROJECT / "config.yml"),
                str(PROJECT / "data"),
                output=scratch,
            )
        Path(built.model).replace(path)
