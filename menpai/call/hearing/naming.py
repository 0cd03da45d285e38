"""Names: the tagger's, tidied, and those that it missed but their place in the turn gives away."""

from collections.abc import Iterator, Sequence

from address_models.tagger.runner import Tagged
from menpai.call.hearing.numbering import taking
from menpai.divisions import label_of_unlisted
from menpai.evidence import LOOSE
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES
from menpai.questions import WHOLE
from menpai.set_forms import road_end
from menpai.spans import overlap

NAMES = ("devzone", "community", "road", "subroad", "poi", "subpoi")
_BY_POSITION = 0.8
_CLAUSE = (
    "(?:^|(?<=<pause>))<name_lead_in>{0,6}(?P<name>[一-鿿0-9]{2,12}?)"
    "(?:<filler>|上?的|这边){0,3}(?=<pause>|$)"
)


def tidied(text: str, entities: Sequence[Tagged]) -> list[Tagged]:
    kept: list[Tagged] = []
    for entity in entities:
        entity = entity._replace(label="subpoi" if entity.label == "person" else entity.label)
        entity = _relabelled(text, _trimmed(text, entity) if entity.label in NAMES else entity)
        after_a_road = kept and kept[-1].label in ("road", "roadno", *LEVELS)
        if entity.label == "subpoi" and after_a_road:
            entity = entity._replace(label="poi")
        if not cue("<no_name_at_all>").fullmatch(text, entity.start, entity.end):
            kept.append(entity)
    for name in list(kept):
        if name in kept and (end := _true_end(text, name, kept)) > name.end:
            is_road = cue("<road_suffix>").fullmatch(text, name.end, end)
            kept = taking(kept, name._replace(end=end, label="road" if is_road else name.label))
    for road in [entity for entity in kept if entity.label == "road"]:
        crossing = cue("<conjunction>(.{2,8}?[路街道])的?(交[叉汇界接]?[口处]|十?字?路口)")
        if road in kept and (found := crossing.match(text, road.end)):
            kept = taking(kept, Tagged(*found.span(1), "subroad", road.probability))
            kept = taking(kept, Tagged(*found.span(2), "intersection", road.probability))
    return sorted(kept)


def _trimmed(text: str, name: Tagged) -> Tagged:
    lead_in = "(?:街|<field_name>)[是叫](?=..)|<no_start_of_a_name>{1,4}(?=...)"
    if before := cue(lead_in).match(text, name.start, name.end):
        name = name._replace(start=before.end())
    lead_out = "(?<=.[路街道巷])(?:上|上?的|[上里]面|这边)$|(?<=..)[写填]$"
    after = cue(lead_out).search(text, name.start, name.end)
    return name._replace(end=after.start()) if after else name


def _relabelled(text: str, entity: Tagged) -> Tagged:
    """By the words of the name, or those before it."""
    start, end, label, probability = entity
    sure = max(_BY_POSITION, probability)
    if label == "town" and cue("(?:路|[东西南北中大]道)$").search(text, start, end):
        return entity._replace(label="road")
    if label in NAMES and cue("<names_poi>[叫是]$").search(text, 0, start):
        return Tagged(start, end, "poi", sure)
    is_filed_under = label in NAMES and text.endswith("按", 0, start)
    if is_filed_under and any(d.level == "district" for d in gazetteer().named(text[start:end])):
        return Tagged(start, end, "district", sure)
    return entity


def _true_end(text: str, name: Tagged, entities: Sequence[Tagged]) -> int:
    """黄埔大道西, 中关村大街, 锦绣家园东区 and 岳阳楼区 each go on past where they seem to end."""
    if name.label == "road":
        if any(e.start == name.end + 1 for e in entities) and text[name.end] in "东西南北中":
            return name.end + 1
        return road_end(text, name.end)
    if name.label in (*NAMES, "town") and (
        road := cue("<road_suffix>(?=<gap>|<numeral>|$)").match(text, name.end)
    ):
        return road.end()
    if name.label == "poi" and (part := cue("<estate_part>").match(text, name.end)):
        return part.end()
    after = next((e for e in entities if e.start == name.end and e.label in LEVELS), None)
    named = gazetteer().named
    if name.label in LEVELS and after and not named(text[after.start : after.end]):
        return after.end if named(text[name.start : after.end]) else name.end
    return name.end


def with_missed_names(text: str, entities: Sequence[Tagged], asked: str | None) -> list[Tagged]:
    """A clause with no word of talk in it, among the parts of an address, is one name."""
    kept = list(entities)
    for start, end in _clauses(text, entities):
        inside = [entity for entity in kept if overlap(entity, Tagged(start, end, "", 0))]
        name = text[start:end]
        if cue("<small_talk>").search(_untagged(text, start, end, inside)):
            continue
        is_no_division = asked == "poi" and all(
            e.label in LEVELS and not _is_above_towns(text[e.start : e.end]) for e in inside
        )
        is_miscut = is_no_division or _is_miscut(name, inside)
        if any(e.label not in NAMES for e in inside) and not is_miscut:
            continue
        if len(inside) > 1 and inside[0].label in ("road", "community", "devzone"):
            start, inside = inside[0].end, inside[1:]
            name = text[start:end]
        covered = sum(entity.end - entity.start for entity in inside) >= end - start
        if covered and all(entity.label in NAMES for entity in inside):
            if len(inside) == 1 and cue("..(?:<estate_suffix>|<road_suffix>)$").search(name):
                # The tagger's doubt is only about which label it is.
                sure = max(_BY_POSITION, inside[0].probability)
                kept[kept.index(inside[0])] = inside[0]._replace(probability=sure)
            continue
        others = [entity for entity in kept if entity not in inside]
        if label := _label(text, start, end, others, inside, asked):
            weight = max((_BY_POSITION, *(entity.probability for entity in inside)))
            kept = [*others, Tagged(start, end, label, weight)]
    return sorted(kept)


def _clauses(text: str, entities: Sequence[Tagged]) -> Iterator[tuple[int, int]]:
    """A number ends a clause as a pause does, and so does a road."""
    for entity in entities:
        if entity.label in (*DEFAULT_SUFFIXES, LOOSE) or (
            entity.label in (*LEVELS, "road")
            and cue(".(?:<division_suffix>|<road_suffix>)$").search(text, *entity[:2])
        ):
            text = text[: entity.start] + " " * (entity.end - entity.start) + text[entity.end :]
    return (found.span("name") for found in cue(_CLAUSE).finditer(text))


def _untagged(text: str, start: int, end: int, inside: Sequence[Tagged]) -> str:
    free = (not any(e.start <= i < e.end for e in inside) for i in range(start, end))
    return "".join(char if kept else " " for char, kept in zip(text[start:end], free, strict=True))


def _is_above_towns(name: str) -> bool:
    is_listed = any(division.level != "town" for division in gazetteer().named(name))
    return is_listed or bool(cue("<division_suffix>$").search(name))


def _is_miscut(name: str, inside: Sequence[Tagged]) -> bool:
    """The tagger took 黄河 in 黄河人家 for a division, or all of 南湖名苑 for one."""
    return (
        len(inside) <= 2
        and bool(cue("^.{2,4}<estate_suffix>$").search(name))
        and (inside[0].end - inside[0].start >= len(name) - 2 and not gazetteer().named(name))
    )


def _label(
    text: str,
    start: int,
    end: int,
    others: Sequence[Tagged],
    inside: Sequence[Tagged],
    asked: str | None,
) -> str | None:
    name = text[start:end]
    # Many a 街道 is named after a road.
    is_road = cue("..<road_suffix>$").search(name)
    if gazetteer().named(name) and asked not in ("poi", "road") and not is_road:
        return None
    if cue("(?!..[路街道园])<headless>|<field_name>|<number>.?|<no_name_of_a_road>").fullmatch(
        name
    ):
        return None
    near = [e for e in others if _touches(text, e, start, end)]
    before = {e.label for e in near if e.end <= start}
    after = {e.label for e in near if e.start >= end}
    expected = bool(others or inside or asked in (*NAMES, WHOLE, "roadno"))
    if (label := label_of_unlisted(name)) and len(name) > 2 and expected:
        return "poi" if cue("新村$").search(name) else label
    if cue("<name_ending>$").search(name) and len(name) > 2 and expected:
        return "poi"
    if inside:
        is_wanted = "houseno" in after or (asked == "poi" and inside[0].label in LEVELS)
        return "poi" if is_wanted and inside[0].label != "road" else None
    is_whole_turn = len(cue("<gap>|<frame>").sub("", text)) <= 2 * len(name)
    if asked in ("poi", "road") and not others and len(name) <= 6 and is_whole_turn:
        return "road" if asked == "road" and len(name) <= 3 else "poi"
    has_estate = any(entity.label == "poi" for entity in others)
    placed = "houseno" in after or (before & {"road", "roadno"} and not text[end:].strip("。"))
    return "poi" if placed and not has_estate and 2 < len(name) <= 6 else None


def _touches(text: str, entity: Tagged, start: int, end: int) -> bool:
    first, last = (entity.end, start) if entity.end <= start else (end, entity.start)
    return bool(cue("(?:<pause>|<name_lead_in>|的){0,8}").fullmatch(text, first, last))
