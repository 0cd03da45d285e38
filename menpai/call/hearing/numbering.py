"""Numbers, whose field their wording, their neighbour or the question settles.

The tagger has the last say only where these leave it open.
"""

import re
from collections.abc import Iterator, Sequence

from address_models.tagger.runner import Tagged
from menpai.evidence import LOOSE
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, is_well_formed, standard_number, to_digits
from menpai.set_forms import set_forms
from menpai.spans import overlap

_SETTLED, _AMBIGUOUS = 0.98, 0.6
_NUMBER = (
    "(?P<digits>[甲乙丙丁]?<spoken_number>|<spoken_letter>)"
    "(?: (?=<spoken_suffix>(?:<pause>|<numeral>|$)))?(?P<suffix><spoken_suffix>)?"
)
_BY_SUFFIX = (
    ("houseno", "号楼|[栋幢座洞动冻撞壮状]"),
    ("cellno", "[单丹].|门"),
    ("floorno", "[楼层]"),
    ("roomno", "号?(?:房间?|室)"),
    ("village_group", "[组队社]"),
    ("roadno", "弄"),
)
_CHAINS = {3: ("houseno", "cellno", "roomno"), 4: ("houseno", "cellno", "floorno", "roomno")}
_INDOORS = ("houseno", "cellno", "floorno")
_ON_A_ROAD = ("road", "community", "village_group", "town")
_SHORTEST_ROOM, _LONGEST = 3, 5


def with_numbers(text: str, entities: Sequence[Tagged], asked: str | None) -> list[Tagged]:
    tagged = [entity for entity in entities if entity.label in DEFAULT_SUFFIXES]
    kept = [entity for entity in entities if entity not in tagged]
    forms = [Tagged(*form, _SETTLED) for form in set_forms(text)]
    forms += [link for link in _chains(text) if not any(overlap(link, form) for form in forms)]
    for form in forms:
        kept = taking(kept, form)
    for found in cue(_NUMBER).finditer(text):
        stretch = Tagged(*found.span(), LOOSE, _SETTLED)
        own = next((entity for entity in tagged if overlap(entity, stretch)), None)
        if own and any(e.start < stretch.start < e.end == own.start for e in kept):
            # The numeral that ends a name has run into the number: 湖滨壹零一三栋.
            found = cue(_NUMBER).match(text, own.start) or found
            stretch = stretch._replace(start=found.start())
        if any(overlap(stretch, form) for form in forms) or not _is_a_door(found, kept, asked):
            continue
        previous = _previous(text, stretch.start, kept)
        label = _label(found, previous, own.label if own else None, asked)
        odd = _is_ambiguous(found, label, previous)
        kept = taking(kept, Tagged(*found.span(), label, _AMBIGUOUS if odd else _SETTLED))
    for entity in tagged:
        standard = standard_number(text[entity.start : entity.end], entity.label)
        is_wing = is_well_formed(standard) and cue("[东西南北中][楼座栋]").fullmatch(standard)
        if is_wing and not any(overlap(entity, other) for other in kept):
            kept.append(entity)
    return sorted(kept)


def _outside(entity: Tagged, start: int, end: int) -> list[Tagged]:
    """What is left of `entity` once a stretch of the text is taken from it."""
    sides = (
        entity._replace(end=min(entity.end, start)),
        entity._replace(start=max(entity.start, end)),
    )
    return [side for side in sides if side.start < side.end]


def taking(entities: Sequence[Tagged], new: Tagged) -> list[Tagged]:
    return [*(rest for entity in entities for rest in _outside(entity, new.start, new.end)), new]


def _is_a_door(found: re.Match[str], entities: Sequence[Tagged], asked: str | None) -> bool:
    """As against a date, an amount, a code, a guess (一百多号), or a numeral in a word or name."""
    text, suffix = found.string, found["suffix"] or ""
    (start, end), digits = found.span(), to_digits(found["digits"])
    before = text[max(0, start - 6) : start]
    name = next((e for e in entities if e.start <= start and end <= e.end), None)
    if name and end - start < name.end - name.start:
        ends_a_road = name.label in _ON_A_ROAD and end == name.end and suffix in ("号", "组")
        if not ends_a_road and not cue("号楼|[栋幢室]|单元").fullmatch(suffix):
            return False
    if len(digits) > _LONGEST or cue("(?:<quantity_before>[是为]?|[多几])$").search(before):
        return False
    if cue("<counting_off>第$").search(text[max(0, start - 12) : start]):
        return False
    if suffix not in ("", "号"):
        return digits != "1" or not cue("[哪那这每上下同整]$|第$").search(before)
    # 羲皇大道18号天庆嘉园 is no count of days.
    is_placed = suffix and any(
        e.label in (*_ON_A_ROAD, "poi") and (e.end == start or e.start == end) for e in entities
    )
    if cue("<quantity_after>|[多来几]").match(text, end) and not is_placed:
        return False
    if suffix:
        return True
    is_a_piece = len(digits) < _SHORTEST_ROOM and cue("(?:个|[前后][面头边]?的?)$").search(before)
    if is_a_piece and cue("是?(?:没错|对的|不[动变])").match(text, end):
        return False
    opens = any(e.end == start for e in entities) or cue("(?:^|<gap>|<frame>)$").search(before)
    closes = cue("$|<gap>|<closing>|<agreement>|不|改|换").match(text, end)
    is_long = len(digits) >= _SHORTEST_ROOM and not cue("[十百千]$").search(found[0])
    follows = any(e.end == start and e.label in _INDOORS for e in entities)
    asked_for = asked in DEFAULT_SUFFIXES and opens
    return bool(closes and (opens or is_long)) or (is_long and bool(follows or asked_for))


def _previous(text: str, start: int, entities: Sequence[Tagged]) -> Tagged | None:
    last = max((e for e in entities if e.end <= start), default=None)
    touches = last and cue("(?:<gap>|[的是])*").fullmatch(text, last.end, start)
    return last if touches else None


def _label(
    found: re.Match[str], previous: Tagged | None, tagged: str | None, asked: str | None
) -> str:
    text, suffix = found.string, found["suffix"] or ""
    for label, pattern in _BY_SUFFIX:
        if cue(pattern).fullmatch(suffix):
            return label
    digits = to_digits(found["digits"])
    is_long = len(digits) >= _SHORTEST_ROOM and digits.isdigit()
    after = previous.label if previous else None
    if named := _named(text[: found.start()], previous):
        return named
    if previous and text[previous.end - 1] == "弄":
        return "houseno"
    if after in _INDOORS:
        is_door = is_long or (after != "houseno" and bool(suffix or digits.startswith("0")))
        in_a_list = previous and cue("<digit>|十").match(text, previous.end - 1)
        if is_door or (after == "houseno" and in_a_list):
            return "roomno" if is_door else "cellno"
    if after in _ON_A_ROAD and digits[-1].isdigit():
        return "roadno"
    if suffix and cue("<gap>*<number><houseno_suffix>").match(text, found.end()):
        return "roadno"
    if asked in DEFAULT_SUFFIXES and after not in DEFAULT_SUFFIXES:
        return "roomno" if asked in _INDOORS and is_long and not suffix else asked
    if suffix:
        return tagged if after in ("poi", "subpoi") and tagged else "roadno"
    return "roomno" if is_long and after in ("poi", "subpoi") else LOOSE


def _named(before: str, previous: Tagged | None) -> str | None:
    """房号是八零二. The 栋 of 六栋1502 is a suffix, and names nothing that follows."""
    for label in DEFAULT_SUFFIXES.keys() - {"subroadno"}:
        pattern = f"<names_{label}>(?:<lead_in>|应该|刚才|[还我给]|<gap>|[说写报记]?错了|不对)*$"
        name = cue(pattern).search(before, max(0, len(before) - 16))
        if name and not (previous and name.start() < previous.end):
            return label
    return None


def _is_ambiguous(found: re.Match[str], label: str, previous: Tagged | None) -> bool:
    """三洞二室 may be 3栋2室, and 183栋 straight after a road may be 18号3栋."""
    digits = found["digits"]
    is_glued = label == "houseno" and previous is not None and previous.label == "road"
    is_radio = "洞" in digits and not cue("[幺拐]").search(digits)
    return is_radio or (is_glued and len(to_digits(digits)) >= _SHORTEST_ROOM)


def _chains(text: str) -> Iterator[Tagged]:
    """五杠二杠三零幺."""
    for chain in cue("(?<!<numeral>)<number>(?:<dash><spoken_number>)+").finditer(text):
        links = list(cue("<spoken_number>").finditer(chain[0].replace("-", " ")))
        lengths = [len(to_digits(link[0])) for link in links]
        labels = _CHAINS.get(len(links))
        if len(links) == 2 and lengths[0] < _SHORTEST_ROOM <= lengths[1] < _LONGEST:
            in_a_block = cue("<houseno_suffix><gap>*$").search(text, 0, chain.start())
            labels = ("cellno" if in_a_block else "houseno", "roomno")
        if labels and lengths[0] <= _SHORTEST_ROOM:
            for link, label in zip(links, labels, strict=True):
                start = chain.start()
                yield Tagged(start + link.start(), start + link.end(), label, _SETTLED)
        elif len(links) == 2 and text[chain.end() : chain.end() + 1] == "号":
            yield Tagged(chain.start(), chain.end() + 1, "roadno", _SETTLED)
