"""The villages and 社区 of each county, read when an address first needs them."""

import io
import re
import zipfile
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from menpai.characters import read_alike, sound_alike
from menpai.gazetteer.table import Division

_SUFFIX = re.compile(
    "(?<=.)(?:行政村|村?社区|嘎查村?|村)?(?:(?:[村居]民?)?委员?会|[村居]委|(?<=村)委)?$"
)


class Village(NamedTuple):
    name: str
    # None where the town that it was in has since been merged away.
    town: Division | None


def village_stem(name: str) -> str:
    """The name without its suffix: 李庄 for 李庄村, 李庄社区 and 李庄村委会."""
    return _SUFFIX.sub("", name, count=1)


def villages_named(name: str, place: Division) -> list[Village]:
    """In all the county that `place` is or lies in. Those with the same suffix hide the others."""
    stem, county = village_stem(name), _of_county(_county(place))
    # 周村 may be 周村村.
    found = [*county.get(stem, ()), *(county.get(name, ()) if name != stem else ())]
    here = [village for village in found if village.town is place] or found
    return [village for village in here if village.name == name] or here


def villages_like(name: str, place: Division) -> list[Village]:
    """Those in `place` that sound like it, and share a character with it.

    A county has so many that an accent explains nothing there.
    """
    stem, is_town = village_stem(name), place.level == "town"
    alike = [
        (read_alike(stem, other), village)
        for other, villages in _of_county(_county(place)).items()
        if len(other) == len(stem) and not set(stem).isdisjoint(other) and sound_alike(stem, other)
        for village in villages
        if village.town is place or not is_town
    ]
    exactly = [village for is_exact, village in alike if is_exact]
    return exactly or [village for _, village in alike if is_town]


def _county(place: Division) -> Division:
    return place.parent if place.level == "town" and place.parent else place


@lru_cache(maxsize=256)
def _of_county(county: Division) -> dict[str, list[Village]]:
    """By stem. A city that has no districts counts as a county."""
    try:
        text = _archive().read(county.code).decode("utf-16-be")
    except KeyError:
        return {}
    towns = {town.name: town for town in county.children}
    villages = defaultdict(list)
    for line in text.splitlines():
        town, _, names = line.partition("\t")
        for name in names.split():
            stem = name[:-1] if name[-1] == "村" else name[:-2].removesuffix("村") or name
            villages[stem].append(Village(name, towns.get(town)))
    return dict(villages)


@cache
def _archive() -> zipfile.ZipFile:
    # In memory, since forked workers would share an open file's position.
    return zipfile.ZipFile(io.BytesIO(files("menpai").joinpath("data/villages.zip").read_bytes()))
