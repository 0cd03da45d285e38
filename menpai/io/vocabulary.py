"""The words in data/: what users call their columns and speakers."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from menpai.io.tables.reading import header_key


@cache
def words(name: str) -> dict[str, Any]:
    return msgspec.yaml.decode(files("menpai").joinpath(f"data/{name}.yaml").read_bytes())


@cache
def any_of(name: str, key: str) -> re.Pattern[str]:
    """A pattern for any entry of one list in a data file."""
    return re.compile("|".join(f"(?:{entry})" for entry in words(name)[key]), re.IGNORECASE)


@cache
def each_of(name: str, key: str) -> list[re.Pattern[str]]:
    return [re.compile(entry, re.IGNORECASE) for entry in words(name)[key]]


def columns_of(kind: str, header: Sequence[str]) -> list[int]:
    """Those whose names are in that list of headers.yaml."""
    names = any_of("headers", kind)
    return [column for column, name in enumerate(header) if names.fullmatch(header_key(name))]


def is_nothing(cell: str) -> bool:
    """Whether it is blank, or what programs and people write for that."""
    return bool(any_of("headers", "nothing").fullmatch(cell.strip()))


def is_total(cell: str) -> bool:
    return bool(any_of("headers", "total").fullmatch(cell))
