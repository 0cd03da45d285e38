"""Where a development zone lies, as far as its name tells. A zone is no division."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import msgspec

from address_models.caches import brief_cache
from menpai.gazetteer.stated import stated_division
from menpai.gazetteer.table import Division, Form, gazetteer
from menpai.language import cue
from menpai.numbers import to_digits

# What is only POSSIBLE needs its city to be said.
CERTAIN, LIKELY, POSSIBLE = 1.0, 0.6, 0.4
# A county's own zones bear its name. A 新区 or an estate of factories may be called anything.
_OFFICIAL_KINDS = ("高新区", "开发区", "保税区")
_CORPS = "新疆维吾尔自治区"

Places = dict[Division, float]


class _Table(msgspec.Struct):
    kinds: dict[str, str]
    within: dict[str, list[str]]
    mostly: dict[str, list[str]]
    corps: list[str]


@brief_cache(4096)
def zone_places(name: str) -> Places:
    """The divisions that it may lie in, each with how sure that is. 高新区 alone has none."""
    if cue("<corps>").fullmatch(name):
        return _of_the_corps(name)
    if known := _known(name):
        return known
    for end in sorted((b for a, b in gazetteer().find(name) if a == 0), reverse=True):
        named = gazetteer().named(name[:end]).items()
        heads = [d for d, form in named if d.level != "town" and form is not Form.FORMER_STEM]
        if heads:
            return _under(heads, name[end:])
    return {}


@brief_cache(4096)
def is_zone(name: str) -> bool:
    """Though it was labelled a division. 浦东新区 is one, and 高新区 is not 高新区街道."""
    if not (cue("<zone>$").search(name) or (not gazetteer().named(name) and is_in_table(name))):
        return False
    ends = (name[start:] for start, end in gazetteer().find(name) if end == len(name))
    return not any(d.level != "town" for end in ends for d in gazetteer().named(end))


def is_in_table(name: str) -> bool:
    return bool(_known(name))


def find_zones(text: str) -> Iterator[tuple[int, int]]:
    """The zones in the table, and the 兵团's units, where they are written in full."""
    yield from (found.span() for found in _written_zones().finditer(text))


def _under(heads: list[Division], rest: str) -> Places:
    """For a name that begins with a division's: 武汉东湖高新区, 长沙宁乡经开区."""
    inner = zone_places(rest).items() if rest else ()
    if inside := {d: sure for d, sure in inner if any(head in d.path for head in heads)}:
        # Two names that agree leave no doubt about the first.
        return {d: CERTAIN if d in heads else sure for d, sure in inside.items()}
    stem, kind = split_zone(rest)
    cities = [division for division in heads if division.level != "district"]
    is_own = not stem and kind in (*_OFFICIAL_KINDS, "新区")
    places = {d: _chance(d, kind) for d in heads if is_own and d.level == "district" and d.code}
    if cities:
        # 吉林高新区 is the city's, and 朝阳开发区 may be a district's.
        lowest = max(cities, key=lambda division: len(division.path))
        places = dict.fromkeys(places, POSSIBLE)
        places[lowest] = (
            LIKELY if len(stem) == 1 or cue("<anywhere>").match(lowest.name) else CERTAIN
        )
    return places


def _chance(county: Division, kind: str) -> float:
    """That a zone with its name is its own. Any city may have a 城东开发区."""
    if cue("<anywhere>").match(county.name) or kind not in _OFFICIAL_KINDS:
        return POSSIBLE
    is_a_county = any(name.endswith(("县", "市", "旗")) for name in (county.name, *county.former))
    return CERTAIN if is_a_county else LIKELY


def _known(name: str) -> Places:
    stem, kind = split_zone(name)
    kinds = _entries().get(stem, {})
    entry = kinds.get(kind) or (None if kind else next(iter(kinds.values()), None))
    if not entry:
        return {}
    place, sure = entry
    # Without its kind, 江北 or 东湖 is as likely something else.
    is_shared = kind not in kinds and gazetteer().named(stem)
    return {} if is_shared else {stated_division(place): sure}


def _of_the_corps(name: str) -> Places:
    regiment = cue("(<numeral>+)团").search(name)
    if regiment and (counties := _regiments().get(to_digits(regiment[1]))):
        return dict.fromkeys(map(stated_division, counties), CERTAIN)
    seats = {str(number): city for number, city in enumerate(_table().corps, 1)}
    division = cue("(<numeral>+)师").search(name)
    if division and (seat := seats.get(to_digits(division[1]))):
        return {stated_division(_CORPS + seat): LIKELY}
    return {stated_division(_CORPS): CERTAIN} if "兵团" in name else {}


def split_zone(name: str) -> tuple[str, str]:
    """A zone's own name and its kind: 东湖 and 高新区 for 东湖新技术开发区."""
    endings = ((re.search(f"(?:{ways})$", name), kind) for kind, ways in _table().kinds.items())
    start, kind = min(((end.start(), kind) for end, kind in endings if end), default=(None, ""))
    return name[:start], kind


@cache
def _table() -> _Table:
    data = files("menpai").joinpath("data/zones.yaml").read_bytes()
    return msgspec.yaml.decode(data, type=_Table)


@cache
def _entries() -> dict[str, dict[str, tuple[str, float]]]:
    """The place and how sure it is, by stem and kind."""
    entries: dict[str, dict[str, tuple[str, float]]] = {}
    for section, sure in ((_table().within, CERTAIN), (_table().mostly, LIKELY)):
        for place, names in section.items():
            for stem, kind in map(split_zone, names):
                entries.setdefault(stem, {})[kind] = place, sure
    return entries


@cache
def _written_zones() -> re.Pattern[str]:
    kinds = _table().kinds
    names = [
        f"{stem}(?:{kinds[kind]})(?<=区)" if kind else stem
        for stem, of_stem in _entries().items()
        for kind in of_stem
        if stem and (kind or stem.endswith("区"))
    ]
    return cue(f"<corps_in_full>|{'|'.join(names)}")


@cache
def _regiments() -> dict[str, list[str]]:
    rows = files("menpai").joinpath("data/regiments.tsv").read_text("utf-8").splitlines()
    return {number: counties for number, *counties in map(str.split, rows)}
