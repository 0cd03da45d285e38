"""The words in data/: what users call their columns and speakers, and what we call ours."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec


@cache
def words(name: str) -> dict[str, Any]:
    return msgspec.yaml.decode(files("menpai_cli").joinpath(f"data/{name}.yaml").read_bytes())


@cache
def any_of(name: str, key: str) -> re.Pattern[str]:
    """A pattern for any entry of one list in a data file."""
    return re.compile("|".join(f"(?:{entry})" for entry in words(name)[key]), re.IGNORECASE)


@cache
def each_of(name: str, key: str) -> list[re.Pattern[str]]:
    return [re.compile(entry, re.IGNORECASE) for entry in words(name)[key]]


def fold(name: str) -> str:
    """A name without the ways of typing it: width, case, spaces and marks."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).lower()
