"""What `train` and `generate` share: reading several files, and reporting what is wrong."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from menpai import InputError
from menpai.limits import LONGEST_ADDRESS, check_text
from menpai_cli.files import read_lines
from menpai_cli.output import fail

Row = TypeVar("Row")


def read_all(read: Callable[[Path], list[Row]], paths: Iterable[Path] | None) -> list[Row]:
    return [row for path in paths or () for row in read(path)]


def read_sentences(path: Path) -> list[str]:
    return [line.text for line in read_lines(path)]


def read_raw_addresses(path: Path) -> list[str]:
    lines = read_lines(path)
    for line in lines:
        try:
            check_text(line.text, "the address", LONGEST_ADDRESS)
        except InputError as error:
            raise InputError(f"{line.place}: {error}") from error
    return ["".join(line.text.split()) for line in lines]


@contextmanager
def reporting(when_stopped: str) -> Iterator[None]:
    from address_models.corpora import CorpusError
    from address_models.training import RunError

    try:
        yield
    except (CorpusError, InputError, RunError, OSError) as error:
        fail(str(error))
    except KeyboardInterrupt:
        fail(f"stopped; {when_stopped}")
