"""The command's messages in Chinese, for the report."""

import re
from functools import cache
from importlib.resources import files

import msgspec

_LONGEST = 2000


class Catalogue(msgspec.Struct):
    unknown: str
    places: dict[str, str]
    causes: dict[str, str]


@cache
def catalogue() -> Catalogue:
    data = files("menpai_cli").joinpath("data/causes.yaml").read_bytes()
    return msgspec.yaml.decode(data, type=Catalogue)


def cause_in_chinese(message: str) -> str:
    for piece, chinese in catalogue().causes.items():
        if found := _pattern(piece, "$").search(message[:_LONGEST]):
            return chinese.format(*found.groups())
    return catalogue().unknown


def place_in_chinese(place: str) -> str:
    for piece, chinese in reversed(catalogue().places.items()):
        if found := _pattern(piece, "(?=, |$)").search(place):
            place = place.replace(found[0], chinese.format(*found.groups()))
    return place


@cache
def _pattern(piece: str, end: str) -> re.Pattern[str]:
    """`end` is what closes a blank that ends the piece."""
    pattern = "(.+?)".join(map(re.escape, piece.split("{}")))
    return re.compile("^" * piece.startswith("{}") + pattern + end * piece.endswith("{}"), re.S)
