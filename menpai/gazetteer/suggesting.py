"""Divisions to offer while someone types: by characters, pinyin or pinyin initials."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from address_models.caches import brief_cache
from menpai.characters import fold, read_alike, readings
from menpai.gazetteer.region import home_region
from menpai.gazetteer.table import LEVELS, Division, gazetteer
from menpai.limits import LONGEST_ADDRESS, InputError, check_text

# Enough for every province, or every district of 重庆.
MOST_SUGGESTIONS = 40

# What a match costs. The cheapest come first.
_INITIAL, _INSIDE, _SAME_SOUND = 1, 10, 20
_TOWN_SIZES = {"街道": 8, "镇": 2}


def suggest(
    level: str, typed: str, within: Sequence[str] = (), near: Sequence[str] = ()
) -> list[Division]:
    """The matches at `level` among the divisions that lie in every place named in `within`.

    The closest to the places named in `near`, or else to the deployment's region, come first.
    Among those it is the best match, and then the largest place.
    """
    if level not in LEVELS:
        raise InputError(f"the level must be one of {', '.join(LEVELS)}")
    check_text(typed, "the typed text", LONGEST_ADDRESS)
    # An input method shows yu'hang or yu hang while it composes.
    keys = fold(typed).lower().replace("ü", "v")
    keys = "".join(filter(str.isalnum, keys))
    above = frozenset(filter(None, within))
    home = set(near) or {part.name for division in home_region() for part in division.path}
    matches = [
        # With nothing typed it is a list to look through, in the official order.
        (-_closeness(division, home), cost, -_size(division) if keys else 0, division)
        for names, divisions in _by_parents(level).items()
        if above <= names
        for division in divisions
        if (cost := _cost(keys, division.name)) is not None
    ]
    best = heapq.nsmallest(MOST_SUGGESTIONS, matches, key=lambda match: match[:-1])
    return [division for *_, division in best]


def _closeness(division: Division, home: set[str]) -> int:
    """How many of the levels above it, from the province down, are the home's."""
    return len(list(takewhile(lambda above: above.name in home, division.path[:-1])))


@cache
def _size(division: Division) -> int:
    """The gazetteer has no populations, so towns are counted, and urban ones count for more."""
    if division.level != "town":
        return sum(map(_size, division.children))
    return next((size for suffix, size in _TOWN_SIZES.items() if division.name.endswith(suffix)), 1)


@cache
def _by_parents(level: str) -> dict[frozenset[str], list[Division]]:
    groups = defaultdict(list)
    for division in gazetteer().divisions:
        if division.level == level:
            groups[frozenset(above.name for above in division.path[:-1])].append(division)
        elif level == "city" and not division.parent and division.name.endswith(("市", "行政区")):
            # A municipality, Hong Kong or Macau is its own city.
            groups[frozenset([division.name])].append(division)
    return dict(groups)


def _cost(keys: str, name: str) -> int | None:
    if not name.startswith(keys) and keys in name:
        return _INSIDE
    return _spell(keys, name)


def _spell(keys: str, name: str) -> int | None:
    """The cheapest way to read `keys` as the start of `name`, a character at a time."""
    if not keys:
        return 0
    if not name:
        return None
    costs = [
        cost + rest
        for used, cost in _ways(keys[:6], name[0])
        if (rest := _spell(keys[used:], name[1:])) is not None
    ]
    return min(costs, default=None)


@brief_cache(20_000)
def _ways(keys: str, character: str) -> tuple[tuple[int, int], ...]:
    """Each number of leading keys that can stand for the character, with its cost."""
    if keys[0] == character:
        return ((1, 0),)
    if not keys[0].isascii():
        return ((1, _SAME_SOUND),) if read_alike(keys[0], character) else ()
    ways: dict[int, int] = {}
    for reading in readings(character):
        initials = (1, 2) if reading.startswith(("zh", "ch", "sh")) else (1,)
        for spelling in (reading, reading.replace("v", "u")):
            # Only the last syllable may be half typed.
            for used in (len(spelling), *initials, len(keys)):
                if used <= len(keys) and spelling.startswith(keys[:used]):
                    cost = _INITIAL * (used < len(spelling))
                    ways[used] = min(cost, ways.get(used, cost))
    return tuple(ways.items())
