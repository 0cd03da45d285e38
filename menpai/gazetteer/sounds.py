"""Divisions that sound like what was heard."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from menpai.gazetteer.names import stem
from menpai.gazetteer.table import Division, gazetteer

# Pairs that southern accents merge: zh/z, ch/c, sh/s, n/l and -ng/-n.
_ACCENTS = re.compile("(?<=[zcs])h|(?<=[aei]n)g")


@lru_cache(maxsize=50_000)
def _sound(text: str) -> tuple[str, ...]:
    # pypinyin takes a third of a second to import, and a clean address never needs it.
    from pypinyin import lazy_pinyin

    return tuple(_ACCENTS.sub("", re.sub("^n", "l", syllable)) for syllable in lazy_pinyin(text))


def _sounds(name: str) -> set[tuple[str, ...]]:
    whole = _sound(name)
    return {whole, whole[: len(stem(name))]}


@cache
def _above_towns() -> dict[tuple[str, ...], list[Division]]:
    index = defaultdict(list)
    for division in gazetteer().divisions:
        if division.level != "town":
            for sound in _sounds(division.name):
                index[sound].append(division)
    return dict(index)


def sounding_like(text: str, near: Iterable[Division] = ()) -> list[Division]:
    """Too many towns sound alike, so only those directly under one of `near` are offered."""
    heard = _sounds(text)
    towns = [town for place in near for town in place.children if town.level == "town"]
    found = [division for sound in sorted(heard) for division in _above_towns().get(sound, [])]
    return list(dict.fromkeys(found + [town for town in towns if heard & _sounds(town.name)]))
