"""From a resolved path to the address's first parts: province, city, district and town."""

from collections.abc import Sequence
from dataclasses import replace

from menpai.address import Part
from menpai.characters import fold
from menpai.evidence import Mention
from menpai.gazetteer.paths import Reading, Resolution
from menpai.gazetteer.region import touches
from menpai.gazetteer.table import LEVELS, Division, Form, gazetteer
from menpai.gazetteer.zones import is_in_table
from menpai.language import cue
from menpai.numbers import closed_up
from menpai.result import Cause, Source

_SOURCES: dict[Form, Source] = {
    Form.FORMER: "renamed",
    Form.FORMER_STEM: "renamed",
    Form.PARTLY: "renamed",
    Form.SOUND: "corrected",
}
_BY_NAME = (Form.FULL, Form.FORMER, Form.OTHER_SUFFIX, Form.STEM, Form.FORMER_STEM)
_CONFIDENCE = {"said": 0.99, "inferred": 0.98, "renamed": 0.95, "corrected": 0.9, "edited": 1}


def label_of_unlisted(name: str) -> str | None:
    """What a name is that was labelled a division and is not on the path; None if a conflict."""
    if cue("<zone>$").search(name) or is_in_table(name):
        return "devzone"
    if cue(".<town_suffix>$").search(name):
        return "town"
    if cue(".(?:<village>|社区)$").search(name):
        return "community"
    return "road" if cue(".(?:<road_suffix>|道)$").search(name) else None


def first_readings(resolution: Resolution, turn: int | None) -> list[Reading]:
    """Where a turn first claims each division."""
    firsts: dict[Division, Reading] = {}
    for reading in sorted(resolution.readings, key=lambda reading: reading.mention.start):
        if reading.mention.turn == turn and reading.mention.is_claim:
            firsts.setdefault(reading.division, reading)
    return list(firsts.values())


def beyond_the_path(mention: Mention, resolution: Resolution) -> str:
    """The mention's text without the divisions at its ends: 绍兴市越城区妇幼保健院 loses two.

    A name keeps a division that the address has already given: 石祥路杭州市会展中心.
    """
    is_name = mention.label not in (*LEVELS, "redundant")
    readings = first_readings(resolution, mention.turn) if is_name else resolution.readings
    taken = sorted(
        (r.mention.start, r.mention.end)
        for r in readings
        if r.mention.overlaps(mention) and r.form not in (Form.LISTED, Form.ZONE)
    )
    if not taken:
        return closed_up(mention.value)
    start, end = mention.start, mention.end
    for first, last in taken:
        if first <= start < last:
            start = last
    for first, last in reversed(taken):
        if start < first and last == end:
            end = first
    whole = mention.value if len(mention.value) == len(mention.heard) else fold(mention.heard)
    rest = whole[start - mention.start : end - mention.start]
    # What is left of 广西省 or 五常街道办 is only more suffix.
    is_suffix = start > mention.start and cue("<division_suffix>").fullmatch(rest)
    return "" if is_suffix else closed_up(rest)


def conflicts(resolution: Resolution) -> list[Mention]:
    """Claims that the path neither explains nor has room for."""
    return [
        mention
        for mention in resolution.unexplained
        if mention.stance != "denied"
        and not label_of_unlisted(mention.value)
        and not cue("<placeholder>").fullmatch(mention.value)
    ]


def division_parts(resolution: Resolution) -> list[Part]:
    decided = resolution.decided
    parts = []
    for index, division in enumerate(decided):
        on_path = resolution.paths[0].readings
        below = [r for lower in decided[index + 1 :] for r in on_path.get(lower, [])]
        is_given = _is_given(division, resolution)
        parts.append(part := _decided(division, on_path.get(division, []), below, is_given))
        if not below:
            _offer_later_counties(part, division, on_path.get(division, []))
        if division.is_own_city:
            parts.append(replace(part, label="city", alternatives=[]))
    if outside := [d for d in decided if resolution.region and not touches(resolution.region, d)]:
        next(part for part in parts if part.label == outside[0].level).doubt("outside")
    if len(resolution.paths) > 1:
        parts += _undecided(resolution, [part.label for part in parts])
    for mention in conflicts(resolution):
        _dispute(parts, mention)
    if overruled := _overruled_counties(resolution):
        county = next(part for part in parts if part.label == "district")
        county.alternatives += [name for name in overruled if name not in county.alternatives]
        county.doubt("other_county")
    return parts


def _overruled_counties(resolution: Resolution) -> list[str]:
    """Counties of today that were stated, where a town alone puts the address in another.

    The town may have moved, or be run by the county that was stated, or be the slip itself.
    """
    if [division.level for division in resolution.decided[-2:]] != ["district", "town"]:
        return []
    (province, *_, county, town), found = resolution.decided, resolution.paths[0].readings
    if any(r.mention.is_claim and r.form in _BY_NAME for r in found.get(county, ())):
        return []
    names, towns = [], [reading.mention for reading in found.get(town, ())]
    for mention in resolution.mentions:
        heads_the_town = any((mention.turn, mention.end) == (t.turn, t.start) for t in towns)
        if not (mention.stands or heads_the_town) or any(map(mention.overlaps, towns)):
            continue
        named = gazetteer().named(mention.value)
        # 和田 may be the prefecture, and 和田市 is one of its counties.
        above = {named.get(division) for division in county.path}
        for other, form in named.items():
            is_its_name = form is Form.FULL or (form is Form.STEM and Form.STEM not in above)
            if is_its_name and other.level == "district" and other.path[0] is province:
                names += [] if Form.FULL in above else [other.name]
    return list(dict.fromkeys(names))


def _is_given(division: Division, resolution: Resolution) -> bool:
    """It is the region's, or holds all of the region."""
    return any(division in home.path for home in resolution.region)


def _offer_later_counties(part: Part, county: Division, readings: Sequence[Reading]) -> None:
    """Doubt a county that was split since, if no town tells which part: 鄞县."""
    if readings and all(r.form in (Form.FORMER, Form.FORMER_STEM) for r in readings):
        gainers = gazetteer().gainers.get(readings[0].mention.value, ())
        later = (d for d in gainers if d.level == county.level and d.path[0] is county.path[0])
        old = readings[0].mention.value
        names = (d.name for d in later if any(name.startswith(old) for name in d.carved_from))
        part.alternatives = [name for name in dict.fromkeys(names) if name != county.name]
        if part.alternatives:
            part.doubt("split")


def _decided(
    division: Division,
    readings: Sequence[Reading],
    below: Sequence[Reading],
    is_given: bool,
) -> Part:
    source = _SOURCES.get(readings[0].form, "said") if readings else "inferred"
    if readings and not readings[0].mention.is_claim:
        source = "inferred"
    if readings and readings[0].mention.stance == "edited":
        source = "edited"
    witnesses = [*readings, *below]
    denied = any(reading.mention.stance == "denied" for reading in readings)
    return Part(
        division.level,
        division.name,
        _CONFIDENCE[source],
        tuple(reading.mention for reading in readings),
        source,
        verified=True,
        confirmed=not denied and any(r.mention.stance == "confirmed" for r in witnesses),
        cause="denied" if denied else None if is_given else _cause(division, witnesses, source),
    )


def _cause(division: Division, witnesses: Sequence[Reading], source: Source) -> Cause | None:
    if witnesses and all(reading.mention.is_hearsay for reading in witnesses):
        return "hearsay"
    # A level follows from any level below it, so a sure one there bears it out.
    is_sure = any(_is_sure(reading, division) for reading in witnesses)
    if is_sure or len({reading.division for reading in witnesses}) > 1:
        return None
    return "corrected" if source == "corrected" else "guessed"


def _is_sure(reading: Reading, division: Division) -> bool:
    mention = reading.mention
    if reading.form is Form.LISTED and division.level in LEVELS[:2] and _is_common(mention.value):
        return mention.stance == "confirmed"
    is_located = reading.form in (Form.LISTED, Form.ZONE) and reading.likeness == 1
    heard_clearly = is_located or (reading.form is not Form.SOUND and mention.is_claim)
    return mention.stance in ("confirmed", "edited") or (
        mention.stance == "stated" and heard_clearly
    )


def _is_common(name: str) -> bool:
    """Whether most cities have the name, so that a list can't place it: 人民路, 阳光小区."""
    stem = cue("(?:<road_suffix>|<estate_suffix>|[苑道])$").sub("", name)
    is_a_place = any(division.level in LEVELS[:2] for division in gazetteer().named(stem))
    return is_a_place or bool(cue("<everywhere>").fullmatch(stem))


def _undecided(resolution: Resolution, filled: Sequence[str | None]) -> list[Part]:
    """A tied level is null, unless every candidate has the same name there, as with 鼓楼区."""
    parts = []
    for level in (level for level in LEVELS if level not in filled):
        names = [_name_at(path.leaf, level) for path in resolution.paths]
        evidence = tuple(r.mention for r in resolution.readings if r.division.level == level)
        choices = list(dict.fromkeys(filter(None, names)))
        if len(set(names)) == 1 and choices:
            parts.append(Part(level, choices[0], _CONFIDENCE["said"], evidence, verified=True))
        elif choices:
            source: Source = "said" if evidence else "inferred"
            parts.append(
                Part(level, None, 0, evidence, source, cause="ambiguous", alternatives=choices)
            )
    return parts


def _name_at(leaf: Division, level: str) -> str | None:
    for division in leaf.path:
        if division.level == level or (level == "city" and division.is_own_city):
            return division.name
    return None


def _dispute(parts: list[Part], mention: Mention) -> None:
    """A conflict is never passed over: it casts doubt on its level, or on the nearest above."""
    named = [d for d, form in gazetteer().named(mention.value).items() if form is Form.FULL]
    level = named[0].level if named else mention.level or "district"
    above = [part for part in parts if part.label in LEVELS[: LEVELS.index(level) + 1]]
    if above and not above[-1].confirmed:
        above[-1].doubt("conflict")
        if above[-1].label == level and mention.heard not in above[-1].alternatives:
            above[-1].alternatives.append(mention.heard)
