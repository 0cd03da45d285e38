"""Choosing one path through the gazetteer, scored over all mentions together.

Levels of one path can't contradict each other, and a tie between paths becomes a question.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from address_models.caches import brief_cache
from menpai.evidence import LISTED, ZONE, Mention
from menpai.gazetteer.codes import code_of
from menpai.gazetteer.listed import Listed, listed
from menpai.gazetteer.locating import locate
from menpai.gazetteer.recognising import Around
from menpai.gazetteer.region import Region, home_region, touches
from menpai.gazetteer.sounds import resembling
from menpai.gazetteer.table import Division, Form, gazetteer
from menpai.gazetteer.zones import zone_places

_FORM_WORTH = {
    Form.FULL: 1.0,
    Form.FORMER: 0.9,
    Form.STEM: 0.85,
    Form.OTHER_SUFFIX: 0.8,
    Form.FORMER_STEM: 0.6,
    Form.PARTLY: 0.6,
    Form.SOUND: 0.55,
    Form.LISTED: 1.0,
    Form.ZONE: 0.8,
}
# A stated district outranks a town.
_LEVEL_WORTH = {"province": 1.0, "city": 1.0, "district": 0.97, "town": 0.65}
_STANCE_WORTH = {"edited": 20.0, "confirmed": 1.5, "stated": 1.0, "denied": 0.7}
_HEARSAY_WORTH = 0.7
_OTHER_LEVEL_WORTH = 0.85
# An old name that another county still bears.
_OUTLIVED = 0.8
_IN_MANY_CITIES = ("城区", "郊区", "矿区", "市中区")
_LOCATING = (Form.LISTED, Form.ZONE)
_REPEAT_BONUS, _MOST_REPEATS = 0.15, 3
_LEAST_SCORE = 0.38
_TIE = 0.12
# A level that rests on less is not filled in; the name may only break a tie.
_LEAST_WORTH = 0.2


class Reading(NamedTuple):
    """One way to take a mention."""

    mention: Mention
    division: Division
    form: Form
    worth: float
    likeness: float = 1
    # 六安市寿县 is in 淮南市 now, and 余杭区乔司街道 in 临平区.
    # Such a reading needs its county, or a town in it.
    only_in: Division | None = None

    def fits(self, leaf: Division) -> bool:
        return not self.only_in or (self.only_in in leaf.path and leaf is not self.division)


class Path(NamedTuple):
    score: float
    leaf: Division
    readings: dict[Division, list[Reading]]  # best first


@dataclass
class Resolution:
    """`paths` holds the best path and those that tie with it; `unexplained`, claims on none."""

    paths: list[Path] = field(default_factory=list)
    unexplained: list[Mention] = field(default_factory=list)
    mentions: tuple[Mention, ...] = ()
    region: Region = ()

    @cached_property
    def decided(self) -> list[Division]:
        """The divisions that all tied paths share, from the top down."""
        first, *others = [path.leaf.path for path in self.paths] or [()]
        return [division for division in first if all(division in other for other in others)]

    @cached_property
    def readings(self) -> list[Reading]:
        return [r for path in self.paths for found in path.readings.values() for r in found]


def resolve(mentions: tuple[Mention, ...], region: Region | None = None) -> Resolution:
    """`region` is the deployment's, unless a call has its own."""
    places = listed()
    return _resolve(mentions, home_region() if region is None else region, places)


# One turn derives its address several times, and most turns name no new place.
@brief_cache(256)
def _resolve(mentions: tuple[Mention, ...], region: Region, places: Listed) -> Resolution:
    readings = _within_the_city_said(_in_the_county_meant([r for m in mentions for r in _exact(m)]))
    resolution = _with_the_misheard(mentions, readings, region)
    if located := _located(mentions, resolution, region, places):
        resolution = _with_the_misheard(mentions, readings + located, region)
    return Resolution(_filled(resolution.paths, region), resolution.unexplained, mentions, region)


def _located(
    mentions: Sequence[Mention], said: Resolution, region: Region, places: Listed
) -> list[Reading]:
    """The list only narrows down what was said. With nothing said, the region comes first."""
    names = [mention for mention in mentions if mention.level in LISTED.values()]
    denied = {name.value for name in names if name.stance == "denied"}
    names = [name for name in names if name.value not in denied]
    is_said = any(r.mention.is_claim or r.form is Form.ZONE for r in said.readings)
    leaves = [path.leaf for path in _filled(said.paths, region)] if is_said else region
    road = next((name.value for name in names if name.level == LISTED["road"]), None)
    estate = next((name.value for name in names if name.level == LISTED["poi"]), None)
    exact = {name.value for name in names if name.is_exact}
    for within in [leaves] if is_said or not region else [leaves, ()]:
        around = Around(within, road, None, estate)
        if readings := [
            _reading(_as_witness(name, likeness), division, Form.LISTED, likeness)
            for name in names
            for division, likeness in locate(
                places, name.value, around, name.value in exact
            ).items()
        ]:
            return readings
    return []


def _as_witness(name: Mention, likeness: float) -> Mention:
    """To type a name, or to agree to it, is not to vouch for a guess at where it is."""
    is_plain = name.stance == "edited" or (name.stance == "confirmed" and likeness < 1)
    return replace(name, stance="stated", speaker="caller") if is_plain else name


def _with_the_misheard(
    mentions: Sequence[Mention], readings: list[Reading], region: Region
) -> Resolution:
    resolution = _choose(mentions, readings, region)
    near: list[Division] | None = None
    # A misheard county that is put right may bring its misheard town within reach.
    for _ in range(2):
        leaves = [*(path.leaf for path in resolution.paths[:8]), *region]
        before, near = near, [division for leaf in leaves for division in leaf.path]
        if near != before and (
            resolution.unexplained or (len(resolution.paths) > 1 and before is None)
        ):
            by_sound = [reading for mention in mentions for reading in _by_sound(mention, near)]
            resolution = _choose(mentions, readings + by_sound, region)
    return resolution


def _in_the_county_meant(readings: list[Reading]) -> list[Reading]:
    """No town takes an address out of a county of today that the caller has insisted on."""
    meant = [r for r in readings if r.mention.spelled and r.mention.is_own and r.form is Form.FULL]
    names = {reading.mention.value for reading in meant}
    return [r for r in readings if not (r.only_in and r.mention.value in names)]


def _within_the_city_said(readings: list[Reading]) -> list[Reading]:
    """Neither a zone's name nor one such as 城区 takes an address out of it.

    Inside it, a zone's name leaves no doubt.
    """
    cities = [
        reading.division
        for reading in readings
        if reading.division.serves_as("city")
        and reading.mention.stands
        and reading.form is not Form.PARTLY
    ]
    kept = []
    for reading in readings:
        is_inside = any(map(reading.division.is_in_line_with, cities))
        if reading.form is Form.ZONE and is_inside:
            kept.append(_reading(reading.mention, reading.division, Form.ZONE))
        elif is_inside or not cities or not _is_in_many_cities(reading):
            kept.append(reading)
    return kept


def _is_in_many_cities(reading: Reading) -> bool:
    return reading.form is Form.ZONE or reading.mention.value in _IN_MANY_CITIES


def _filled(paths: list[Path], region: Region) -> list[Path]:
    """The region supplies the levels that lie below all that was said."""
    if not paths:
        return [Path(0, division, {}) for division in region]
    return [
        path._replace(leaf=leaf)
        for path in paths
        for leaf in [division for division in region if path.leaf in division.path] or [path.leaf]
    ]


def _at_home(paths: list[Path], region: Region) -> list[Path]:
    """Those in the region that leave out nothing that the best path explains, if there are any.

    A city that was named, or a name that was heard exactly, is never traded for one at home.
    """
    if not paths or not region or paths[0].score < _LEAST_SCORE:
        return paths
    claims = [r for found in paths[0].readings.values() for r in found if r.mention.is_claim]

    def explains(own: Reading, claim: Reading) -> bool:
        is_fixed = claim.division.level in ("province", "city") and claim.form is not Form.SOUND
        return (
            own.mention == claim.mention
            and (own.division is claim.division or not is_fixed)
            and (own.form is not Form.SOUND or claim.form is Form.SOUND)
        )

    def will_do(path: Path) -> bool:
        own = [reading for found in path.readings.values() for reading in found]
        explains_all = all(any(explains(reading, claim) for reading in own) for claim in claims)
        return path.score >= max(_LEAST_SCORE, paths[0].score - _TIE) or (
            explains_all and path.score >= _LEAST_SCORE
        )

    at_home = [path for path in paths if touches(region, path.leaf) and will_do(path)]
    # What was only hinted at, as 青岛 is in 青岛啤酒厂, gives way to the region.
    is_located = any(r.form is Form.ZONE for found in paths[0].readings.values() for r in found)
    return at_home or (paths if claims or is_located else [])


def may_agree(first: Mention, second: Mention) -> bool:
    """Whether one path could hold both. Where the list puts a name rules nothing out."""
    if first.level in LISTED.values() or second.level in LISTED.values():
        return True
    mine, theirs = (
        [r.division for r in _exact(m) + _by_sound(m, ()) if not r.only_in] for m in (first, second)
    )
    is_anywhere = (first.level == ZONE and not mine) or (second.level == ZONE and not theirs)
    return is_anywhere or any(a.is_in_line_with(b) for a in mine for b in theirs)


def _exact(mention: Mention) -> list[Reading]:
    if mention.level == ZONE:
        places = zone_places(mention.value).items()
        return [_reading(mention, division, Form.ZONE, sure) for division, sure in places]
    if mention.level in LISTED.values():
        return []
    named = gazetteer().named(mention.value)
    in_use = any(form is Form.FULL and d.level != "town" for d, form in named.items())
    readings = [
        _reading(mention, division, form, _OUTLIVED if in_use and form is Form.FORMER else 1)
        for division, form in named.items()
        # 吉林 said twice is still the province, unless the model took one for the city.
        if form is not Form.STEM or division.parent not in named or division.level == mention.level
    ]
    if mention.stance == "edited":
        picked = [r for r in readings if code_of(r.division) == mention.code]
        return picked or [r for r in readings if r.division.serves_as(mention.level)]
    for county in gazetteer().gainers.get(mention.value, ()):
        left = any(city.startswith(mention.value) for city in county.former_cities)
        division = county.parent if left and county.parent else county
        readings.append(_reading(mention, division, Form.PARTLY)._replace(only_in=county))
    return readings


def _by_sound(mention: Mention, near: Sequence[Division]) -> list[Reading]:
    if (
        mention.level in (None, ZONE, *LISTED.values())
        or mention.stance == "edited"
        or len(mention.value) < 2
    ):
        return []
    named = gazetteer().named(mention.value)
    is_district = any(d.level == "district" and form is Form.FULL for d, form in named.items())
    alike = {d: like for d, like in resembling(mention.value, near).items() if d not in named}
    return [
        _reading(mention, division, Form.SOUND, likeness)
        for division, likeness in alike.items()
        # What names a city does not also name its county, and a 镇 is no misheard county.
        if not any(above in named for above in division.path)
        and (division.name[-1] == mention.value[-1] or division.parent not in alike)
        and (division.level == "town" or not mention.value.endswith(("镇", "乡", "街道")))
        # A real district's name can only be a slip for a neighbour's, in a city that was said.
        and (not is_district or (division.level == "district" and division.parent in near))
        # A name that was spelled out was not misheard.
        and not mention.spelled
    ]


def _reading(mention: Mention, division: Division, form: Form, likeness: float = 1) -> Reading:
    # A listed estate is no less sure for being listed under its town.
    level = "district" if form is Form.LISTED else division.level
    worth = mention.weight * likeness * _FORM_WORTH[form] * _LEVEL_WORTH[level]
    worth *= _STANCE_WORTH[mention.stance] * (_HEARSAY_WORTH if mention.is_hearsay else 1)
    if form not in (Form.FULL, *_LOCATING) and mention.level:
        worth *= 1 if division.serves_as(mention.level) else _OTHER_LEVEL_WORTH
    return Reading(mention, division, form, worth, likeness)


def _choose(mentions: Sequence[Mention], readings: Sequence[Reading], region: Region) -> Resolution:
    by_division = defaultdict(list)
    for reading in sorted(readings, key=lambda reading: -reading.worth):
        by_division[reading.division].append(reading)
    paths = [path for leaf in by_division if (path := _score(leaf, by_division))]
    paths = _at_home(sorted(paths, key=lambda path: -path.score), region)
    tied: list[Path] = []
    leaves: set[Division] = set()
    on_a_path: set[Division] = set()
    for path in paths:
        close = path.score >= max(_LEAST_SCORE, paths[0].score - _TIE)
        if close and path.leaf not in on_a_path and leaves.isdisjoint(path.leaf.path):
            tied.append(path)
            leaves.add(path.leaf)
            on_a_path.update(path.leaf.path)
    resolution = Resolution(tied)
    used = {reading.mention for reading in resolution.readings}
    resolution.unexplained = [
        mention for mention in mentions if mention.is_claim and not any(map(mention.overlaps, used))
    ]
    return resolution


def _score(leaf: Division, by_division: dict[Division, list[Reading]]) -> Path | None:
    """Each stretch of text supports one level at most: the one that it is worth most to."""
    options = [r for division in leaf.path for r in by_division.get(division, ()) if r.fits(leaf)]
    taken: dict[Division, list[Reading]] = {}
    spent: set[tuple[int | None, int]] = set()
    options.sort(key=lambda reading: -reading.worth)
    own = next((reading for reading in options if reading.division is leaf), None)
    if own is None:
        return None
    # 番禺市桥街道 has a town, though 番禺市 would be worth more than 番禺.
    options.sort(key=lambda reading: _ends_inside(reading.mention, own.mention))
    for reading in options:
        mention = reading.mention
        characters = {(mention.turn, offset) for offset in range(mention.start, mention.end)}
        if spent.isdisjoint(characters):
            spent |= characters
            taken.setdefault(reading.division, []).append(reading)
    if leaf not in taken or taken[leaf][0].worth < _LEAST_WORTH:
        return None
    # A listed estate or a zone is a witness of its own, and no repeat of the division's name.
    witnesses = [
        [reading for reading in found if (reading.form in _LOCATING) is locates]
        for found in taken.values()
        for locates in (False, True)
    ]
    score = sum(
        best.worth + _REPEAT_BONUS * sum(again.worth for again in repeats[:_MOST_REPEATS])
        for best, *repeats in filter(None, witnesses)
    )
    return Path(score, leaf, taken)


def _ends_inside(mention: Mention, other: Mention) -> bool:
    return mention.turn == other.turn and mention.start < other.start < mention.end < other.end
