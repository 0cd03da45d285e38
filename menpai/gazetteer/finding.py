"""Finding the stretches of a text that may name a division.

The gazetteer says which strings are names. A model's spans say how likely each is to be meant as
one: 南京 is a city in 南京玄武区 and not in 南京路.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from address_models.labels import Span
from menpai.evidence import FIRM, PLACE, Mention
from menpai.gazetteer.table import LEVELS, Form, gazetteer
from menpai.language import cue

_LABELLED, _WITH_SUFFIX, _IN_A_ZONE_NAME, _BARE, _IN_A_NAME = 1.0, 0.8, 0.45, 0.4, 0.1


def find_places(text: str, spans: Sequence[Span]) -> list[Mention]:
    """Candidates in order of position. They may overlap; the path decides between them."""
    folded = "".join(map(_fold, text))
    labelled = {span[:2]: span.label for span in spans if span.label in LEVELS}
    known = list(gazetteer().find(folded))
    support = {edges: _support(folded, *edges, spans) for edges in known}
    support |= dict.fromkeys(_parents_with_children(folded, known), _WITH_SUFFIX)
    for edges in labelled:
        pieces = _tiling(*edges, known)
        support |= dict.fromkeys(pieces or [edges], _WITH_SUFFIX if len(pieces) > 1 else _LABELLED)
    firm = [edges for edges in known if support[edges] >= FIRM]
    return [
        Mention(
            PLACE,
            text[start:end],
            folded[start:end],
            start,
            end,
            weight,
            level=labelled.get((start, end)),
        )
        for (start, end), weight in sorted(support.items())
        # 长安 in 长安镇 is no name of its own, unless the model cut it off there.
        if weight
        and (
            weight == _LABELLED
            or not any(a <= start and end <= b and (a, b) != (start, end) for a, b in firm)
        )
    ]


def _fold(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def _known_names(text: str) -> Iterator[tuple[int, int]]:
    table = gazetteer()
    for start in range(len(text)):
        for end in range(start + 2, min(start + table.longest_name, len(text)) + 1):
            if table.named(text[start:end]):
                yield start, end


def _tiling(start: int, end: int, known: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The fewest names that fill a span exactly, as 绍兴 and 柯桥 fill 绍兴柯桥."""
    reach: dict[int, list[tuple[int, int]]] = {start: []}
    for a, b in known:
        if a in reach and b <= end and (b not in reach or len(reach[a]) + 1 < len(reach[b])):
            reach[b] = [*reach[a], (a, b)]
    return reach.get(end, [])


def _parents_with_children(text: str, known: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """桂林叠彩区 is two divisions, whatever the model took it for."""
    named = gazetteer().named
    starts_by_end = defaultdict(list)
    for start, end in known:
        starts_by_end[end].append(start)
        if cue("<road_suffix>").match(text, end):
            continue
        children = [d for d, form in named(text[start:end]).items() if form is Form.FULL]
        parents = {above for child in children for above in child.path[:-1]}
        for before in starts_by_end[start]:
            if not parents.isdisjoint(named(text[before:start])):
                yield from ((before, start), (start, end))


def _support(text: str, start: int, end: int, spans: Sequence[Span]) -> float:
    """For a name that the model did not label as a division."""
    if cue("<road_suffix>").match(text, end):
        return 0
    named = gazetteer().named(text[start:end])
    around = [s for s in spans if s.start < end and start < s.end and s.label != "redundant"]
    opens_a_span = not around or around[0].start >= start
    has_suffix = any(form in (Form.FULL, Form.FORMER, Form.OTHER_SUFFIX) for form in named.values())
    only_towns = all(division.level == "town" for division in named)
    if has_suffix and end - start > 2:
        in_name = [s for s in around if s.label not in LEVELS]
        # 滨江区 is a district in 滨江区人民医院, but 安区 is none in 平安区块.
        if opens_a_span or not in_name or text[start - 1] in "省市区县":
            return _BARE if only_towns and in_name else _WITH_SUFFIX
        return _IN_A_NAME
    if only_towns:
        return 0
    if all(span.label in LEVELS for span in around):
        return _BARE
    if around[0].label == "devzone" and (opens_a_span or text[start - 1] in "省市"):
        return _IN_A_ZONE_NAME
    return _IN_A_NAME if opens_a_span else 0
