"""How characters sound and look, and their standard forms."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

# Pairs that accents merge: zh/z, ch/c, sh/s, -ng/-n, n/l and f/h.
_ACCENTS = (("(?<=[zcs])h|(?<=[aei]n)g", ""), ("^n", "l"), ("^hu(?=[aeio])", "f"), ("^hu$", "fu"),
            ("^fi$", "fei"), ("^hong$", "fen"))  # fmt: skip


_MERE_STROKES = set("一丨丿丶乙亅十")


class _Character(NamedTuple):
    readings: str = ""
    parts: str = ""
    looks_like: str = ""


@cache
def _table() -> dict[str, str]:
    text = files("menpai").joinpath("data/characters.tsv").read_text("utf-8")
    return {line[0]: line[2:] for line in text.splitlines()}


def _row(character: str) -> _Character:
    return _Character(*_table().get(character, "").split("\t"))


@lru_cache(maxsize=30_000)
def _standard(character: str) -> str:
    # Punctuation stays as it was written: ， is a pause, and 1,2 is not.
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) != 1 or not (plain.isalnum() or plain in "#-+/ "):
        plain = character
    row = _row(plain)
    return row.parts if row.readings == "=" else plain


def fold(text: str) -> str:
    """Simplified characters, and plain digits and letters. Every character keeps its place."""
    return "".join(map(_standard, text))


@lru_cache(maxsize=30_000)
def readings(character: str) -> frozenset[str]:
    """Toneless pinyin. A digit reads as its numeral, as recognisers write 文1西路."""
    if character in "0123456789":
        character = "零一二三四五六七八九"[int(character)]
    return frozenset(_row(character).readings.split() or [character.lower()])


@lru_cache(maxsize=30_000)
def sounds(character: str) -> frozenset[str]:
    """Its readings, as they are once accents are merged."""
    return frozenset(map(_merged, readings(character)))


@lru_cache(maxsize=1000)
def _merged(syllable: str) -> str:
    for pattern, merged in _ACCENTS:
        syllable = re.sub(pattern, merged, syllable)
    return syllable


def sound_alike(first: str, second: str) -> bool:
    return len(first) == len(second) and all(
        a == b or not sounds(a).isdisjoint(sounds(b)) for a, b in zip(first, second, strict=True)
    )


def read_alike(first: str, second: str) -> bool:
    """Alike with no accent to explain it."""
    return len(first) == len(second) and all(
        not readings(a).isdisjoint(readings(b)) for a, b in zip(first, second, strict=True)
    )


def look_alike(first: str, second: str) -> bool:
    """Two characters, such as 毫 and 亳, or 沐 and 沭."""
    one, other = _row(first), _row(second)
    if second in one.looks_like or first in other.looks_like:
        return True
    shared = set(first + one.parts) & set(second + other.parts)
    return bool(shared - _MERE_STROKES) and max(len(one.parts), len(other.parts)) <= len(shared) + 1


def parts(character: str) -> str:
    return _row(character).parts


@cache
def _by_part() -> dict[str, list[str]]:
    index = defaultdict(list)
    for character in _table():
        row = _row(character)
        for part in set(row.parts) if row.readings != "=" else ():
            index[part].append(character)
    return index


def containing(part: str) -> list[str]:
    """The characters with this part, the commonest first."""
    return _by_part().get(part, [])
