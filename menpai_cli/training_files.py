"""What `train` and `generate` share: reading several files, and reporting what is wrong."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from menpai import InputError
from menpai.limits import LONGEST_ADDRESS, check_text
from menpai_cli.output import fail

Row = TypeVar("Row")

_TAGGED_TOKEN = re.compile(r"\S+\s[BS]-[A-Za-z_]{3,}")


def read_all(read: Callable[[Path], list[Row]], paths: Iterable[Path] | None) -> list[Row]:
    return [row for path in paths or () for row in read(path)]


def read_sentences(path: Path) -> list[str]:
    from menpai.io.files import read_lines

    return [line.text for line in read_lines(path)]


def read_raw_addresses(path: Path) -> list[str]:
    """From any file that `menpai parse --file` reads without options."""
    from menpai.io.address_lists import read_addresses
    from menpai.io.files import read_file

    texts = []
    for entry in read_addresses(read_file(path)).entries():
        if entry.fault:
            raise InputError(f"{entry.place}: {entry.fault}")
        if _TAGGED_TOKEN.fullmatch(entry.text):
            raise InputError(f"{entry.place}: this is a labelled corpus, not a list of addresses")
        check_text(entry.text, f"{entry.place}: the address", LONGEST_ADDRESS)
        texts.append("".join(entry.text.split()))
    if not any(texts):
        raise InputError(f"{path}: the file holds no address")
    return list(filter(None, texts))


@contextmanager
def reporting(when_stopped: str) -> Iterator[None]:
    from address_models.corpora import CorpusError
    from address_models.training import RunError

    try:
        yield
    except (CorpusError, InputError, RunError) as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        fail(f"stopped; {when_stopped}")
