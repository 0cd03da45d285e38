"""How likely a name's characters are against their same-sound rivals: a character trigram model."""

import gzip
import math
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from menpai.characters import readings

COUNTS = files("menpai").joinpath("data/spellings.tsv.gz")
NAMES = ("devzone", "community", "village_group", "road", "subroad", "poi", "subpoi")
# A spelling that is this many times as likely as another leaves no doubt between them.
DECISIVE = 20
_START, _END = "^", "$"
# How many sightings a context needs before it counts for as much as the shorter one.
_SHRINKAGE = 30
_MOST_RIVALS = 12


class Rival(NamedTuple):
    """The name with another character at `place`, and how many times as likely it is."""

    place: int
    name: str
    odds: float


def padded(name: str) -> str:
    return _START + name + _END


@cache
def _counts() -> dict[str, int]:
    cells = gzip.decompress(COUNTS.read_bytes()).decode().split()
    return dict(zip(cells[::2], map(int, cells[1::2]), strict=True))


@cache
def _characters() -> dict[str, int]:
    return {gram: count for gram, count in _counts().items() if len(gram) == 1}


@cache
def _by_reading() -> dict[str, list[str]]:
    index = defaultdict(list)
    for character in sorted(_characters(), key=_characters().__getitem__, reverse=True):
        for reading in readings(character):
            index[reading].append(character)
    return index


@cache
def _total() -> int:
    return sum(_characters().values())


def _chance(text: str, first: int, end: int) -> float:
    """Of the characters from `first` to `end`, each after the two before it."""
    counts, total, product = _counts(), _total(), 1.0
    for at in range(max(first, 1), min(end, len(text))):
        chance = (counts.get(text[at], 0) + 1) / total
        for start in range(at - 1, max(at - 3, -1), -1):
            seen, context = counts.get(text[start : at + 1], 0), counts.get(text[start:at], 0)
            chance = (seen + _SHRINKAGE * chance) / (context + _SHRINKAGE)
        product *= chance
    return product


def odds(name: str, other: str) -> float:
    """How many times as likely `other` is, character for character."""
    mine, theirs = (
        math.log(_chance(padded(text), 0, len(text) + 2)) / (len(text) + 1)
        for text in (name, other)
    )
    return math.exp((theirs - mine) * (len(name) + 1))


@lru_cache(maxsize=20_000)
def _alike(character: str) -> list[str]:
    found = (
        c
        for reading in sorted(readings(character))
        for c in _by_reading().get(reading, ())[:_MOST_RIVALS]
    )
    return [c for c in dict.fromkeys(found) if c != character] if "一" <= character <= "鿿" else []


def rivals(name: str, attested: bool = False) -> list[Rival]:
    """If `attested`, only those whose runs of three are all known, where the name's are not."""
    counts, text, found = _counts(), padded(name), []
    for at in range(1, len(text) - 1):
        before, after = text[max(at - 2, 0) : at], text[at + 1 : at + 3]
        runs = [
            (before[-1], after[0]),
            *[(before, "")] * (at > 1),
            *[("", after)] * (len(after) > 1),
        ]
        if attested and all(a + text[at] + b in counts for a, b in runs):
            continue
        own = _chance(text, at, at + 3)
        for other in _alike(text[at]):
            if not attested or all(a + other + b in counts for a, b in runs):
                changed = text[:at] + other + text[at + 1 :]
                found.append(Rival(at - 1, changed[1:-1], _chance(changed, at, at + 3) / own))
    return found
