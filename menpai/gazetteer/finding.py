"""Finding the stretches of a text that may name a division.

The gazetteer says which strings are names. A model's spans say how likely each is to be meant as
one: 南京 is a city in 南京玄武区 and not in 南京路.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from address_models.labels import Span
from menpai.evidence import FIRM, LISTED, PLACE, ZONE, Mention
from menpai.gazetteer.listed import listed
from menpai.gazetteer.sounds import resembling
from menpai.gazetteer.table import LEVELS, Division, Form, gazetteer
from menpai.gazetteer.zones import is_in_table, is_zone, zone_places
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES

Edges = tuple[int, int]

_LABELLED, _WITH_SUFFIX, _BEFORE_A_ROAD = 1.0, 0.8, FIRM
_IN_A_ZONE_NAME, _IN_AN_OFFICE_NAME, _BARE, _IN_A_NAME = 0.45, 0.42, 0.4, 0.1
_SUFFIXED = (Form.FULL, Form.FORMER, Form.OTHER_SUFFIX)
_LONGEST_MISHEARD = 7


def find_places(heard: str, text: str, spans: Sequence[Span]) -> list[Mention]:
    """Candidates in order of position. They may overlap; the path decides between them.

    `text` is `heard`, folded.
    """
    listed()  # A deployment's own file may give divisions more names.
    spans = [
        Span(a, b, "devzone" if _is_a_zone(text[a:b], label) else label) for a, b, label in spans
    ]
    levels = {span[:2]: span.label for span in spans if span.label in LEVELS}
    zones = [span for span in spans if span.label == "devzone"]
    known = [edges for edges in gazetteer().find(text) if not _is_of_a_zone(text, edges, zones)]
    support = {edges: _support(text, *edges, spans) for edges in known}
    chained = set(_parents_with_children(text, known, spans))
    support |= dict.fromkeys(chained, _WITH_SUFFIX)
    for start, end, label in spans:
        pieces = _tiling(start, end, known)
        if label in LEVELS:
            weight = _WITH_SUFFIX if len(pieces) > 1 else _LABELLED
            support |= dict.fromkeys(pieces or _unlisted(text, start, end, known), weight)
        elif len(pieces) > 1 and _in_line(text, pieces):
            support |= dict.fromkeys(pieces, _WITH_SUFFIX)
    for short, whole in _cut_before_the_suffix(text, known, support):
        support[whole], support[short] = max(support[short], support[whole]), 0
    firm = [edges for edges in known if support[edges] >= FIRM]
    for edges, level in _misheard(text, spans, firm):
        support[edges], levels[edges] = _LABELLED, level
    for edges in _before_a_rival(text, known, firm):
        support[edges] = max(support[edges], _WITH_SUFFIX)
    support |= dict.fromkeys(_stems_of_towns(text, spans, firm), 0)
    for edges in _located_zones(text, zones, firm):
        support = {other: w for other, w in support.items() if not _lies_in(other, edges)}
        support[edges], levels[edges] = _LABELLED, ZONE
    if not firm:
        support |= dict.fromkeys(_city_before_a_road(text, spans, known), _BEFORE_A_ROAD)
    return [
        Mention(PLACE, heard[a:b], text[a:b], a, b, weight, level=levels.get((a, b)))
        for (a, b), weight in sorted(support.items())
        # 长安 in 长安镇 is no name of its own, unless the model cut it off there.
        if weight and (weight == _LABELLED or not _is_inside((a, b), firm, chained))
    ]


def listed_places(names: Sequence[Mention]) -> list[Mention]:
    """Roads and estates that the deployment's own list can locate. They claim no division."""
    unnamed = (PLACE, *LEVELS, *DEFAULT_SUFFIXES)
    return [
        replace(
            name, label=PLACE, level=LISTED.get(name.label, LISTED[None]), weight=_IN_A_ZONE_NAME
        )
        for name in names
        if name.label not in unnamed and listed()
    ]


def _is_a_zone(name: str, label: str) -> bool:
    """Though a model took it for a division or an estate."""
    if label == "poi":
        return bool(cue("<sure_zone>$").search(name)) and is_in_table(name)
    return label in LEVELS and is_zone(name)


def _is_of_a_zone(text: str, edges: Edges, zones: Sequence[Span]) -> bool:
    """A town's stem that is only a word of a zone's name, or the name of that kind of zone."""
    name = text[edges[0] : edges[1]]
    if not (any(_lies_in(edges, zone[:2]) for zone in zones) or cue("<zone>").fullmatch(name)):
        return False
    named = gazetteer().named(name)
    return all(d.level == "town" and form is not Form.FULL for d, form in named.items())


def _located_zones(text: str, zones: Sequence[Span], firm: Sequence[Edges]) -> Iterator[Edges]:
    """Each zone whose name tells where it is, less the divisions that are written in full."""
    for start, end, _ in zones:
        start = max((b for a, b in firm if start <= a and b <= end), default=start)
        if start < end and zone_places(text[start:end]):
            yield start, end


def _lies_in(inner: Edges, outer: Edges) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _is_inside(edges: Edges, firm: Sequence[Edges], chained: set[Edges]) -> bool:
    start, end = edges
    around = [(a, b) for a, b in firm if a <= start and end <= b and (a, b) != edges]
    heads_a_chain = edges in chained and any(a == end for a, _ in chained)
    return bool(around) and not (heads_a_chain and all(b == end + 1 for _, b in around))


def _tiling(start: int, end: int, known: list[Edges]) -> list[Edges]:
    """The fewest names that fill a span exactly, as 绍兴 and 柯桥 fill 绍兴柯桥."""
    reach: dict[int, list[Edges]] = {start: []}
    for a, b in known:
        if a in reach and b <= end and (b not in reach or len(reach[a]) + 1 < len(reach[b])):
            reach[b] = [*reach[a], (a, b)]
    return reach.get(end, [])


def _unlisted(text: str, start: int, end: int, known: list[Edges]) -> list[Edges]:
    """The edges of divisions in what the model took for one name: 重庆南按区."""
    if (start + 1, end) in known and _is_official(text[start + 1 : end]):
        return [(start + 1, end)]  # 是滨江区
    for middle in sorted((b for a, b in known if a == start and b < end - 1), reverse=True):
        parents = [d for d in gazetteer().named(text[start:middle]) if d.level != "town"]
        alike = resembling(text[middle:end], parents) if parents else {}
        if any(d.level != "town" and _fits(d, parents, ()) for d in alike):
            return [(start, middle), (middle, end)]
    return [(start, end)]


def _is_official(name: str) -> bool:
    named = gazetteer().named(name).items()
    return len(name) > 2 and any(d.level != "town" and form is Form.FULL for d, form in named)


def _cut_before_the_suffix(
    text: str, known: Sequence[Edges], support: dict[Edges, float]
) -> Iterator[tuple[Edges, Edges]]:
    """A span that stops before its suffix, and the whole name: 桃村 and 桃村镇."""
    firm = [edges for edges in known if support[edges] >= FIRM]
    for start, end in firm:
        rest = cue("[镇乡]|办(?:事处)?").match(text, end)
        if rest and (start, rest.end()) in known and all(a != end for a, _ in firm):
            yield (start, end), (start, rest.end())


def _before_a_rival(text: str, known: Sequence[Edges], firm: Sequence[Edges]) -> Iterator[Edges]:
    """Each division just before one that contradicts it: the 北京 of 北京石家庄市."""
    starts = {start for start, _ in firm}
    for start, end in known:
        is_province = any(d.level == "province" for d in gazetteer().named(text[start:end]))
        opens = is_province and not text[start - 1 : start].isalnum()
        if opens and len(text) - len(text[end:].lstrip(" ，,")) in starts:
            yield start, end


def _stems_of_towns(text: str, spans: Sequence[Span], firm: Sequence[Edges]) -> Iterator[Edges]:
    """Each town, listed or not, that has its district's stem: 掇刀街道 after 掇刀区."""
    for start, end, label in spans:
        if label == "town" and (suffix := cue("<town_suffix>$").search(text, start, end)):
            own = gazetteer().named(text[start : suffix.start()]).keys()
            if any(own & gazetteer().named(text[a:b]).keys() for a, b in firm if b <= start):
                yield start, suffix.start()


def _in_line(text: str, pieces: Sequence[Edges]) -> bool:
    *others, last = (gazetteer().named(text[a:b]) for a, b in pieces)
    above = (set(division.path[:-1]) for division in last if division.level != "town")
    return any(all(not path.isdisjoint(named) for named in others) for path in above)


def _parents_with_children(text: str, known: list[Edges], spans: Sequence[Span]) -> Iterator[Edges]:
    """Each division and its child beside it, whatever the model says: 桂林叠彩区."""
    named = gazetteer().named
    starts_by_end = defaultdict(list)
    for start, end in known:
        starts_by_end[end].append(start)
        if start not in starts_by_end or cue("<road_suffix>").match(text, end):
            continue
        is_no_village = Span(start, end, "community") in spans and not cue(
            "(?:<village>|[村区庄])$"
        ).search(text, start, end)
        children = [
            division
            for division, form in named(text[start:end]).items()
            if form in _SUFFIXED or division.level == "city" or is_no_village
        ]
        parents = {above for child in children for above in child.path[:-1]}
        for before in starts_by_end[start]:
            if not parents.isdisjoint(named(text[before:start])):
                yield from ((before, start), (start, end))


def _misheard(text: str, spans: Sequence[Span], firm: list[Edges]) -> Iterator[tuple[Edges, str]]:
    """A name with a division's suffix that is next to a division, and like one that would fit."""
    named = gazetteer().named
    covered = {offset for a, b in firm for offset in range(a, b)}
    before = {len(text) - len(text[b:].lstrip(" ，,")): named(text[a:b]) for a, b in firm}
    after = {len(text[:a].rstrip(" ，,")): named(text[a:b]) for a, b in reversed(firm)}
    starts = sorted({*before, *(span.start for span in spans)})
    for suffix in cue("街道|[省市州区县旗镇乡]").finditer(text):
        end = suffix.end()
        for start in starts if end - 1 not in covered else ():
            name = text[start:end]
            if not 1 < len(name) <= _LONGEST_MISHEARD or named(name) or cue("<zone>$").search(name):
                continue
            parents, children = list(before.get(start, ())), list(after.get(end, ()))
            is_zone = Span(start, end, "devzone") in spans and not firm
            near = parents + [above for child in children for above in child.path[:-1]]
            alike = resembling(name, near) if near or is_zone else {}
            fitting = [d for d in alike if is_zone or _fits(d, parents, children)]
            if fitting := [d for d in fitting if (d.level == "town") == (name[-1] in "镇乡道")]:
                yield (start, end), fitting[0].level
                break


def _fits(division: Division, parents: Sequence[Division], children: Sequence[Division]) -> bool:
    return any(above in division.path[:-1] for above in parents) or any(
        division in below.path[:-1] for below in children
    )


def _city_before_a_road(text: str, spans: Sequence[Span], known: list[Edges]) -> Iterator[Edges]:
    """Each city before a whole road's name: 南昌八一大道, and not 南昌北路."""
    for road in (span for span in spans[:1] if span.label == "road"):
        for start, end in known:
            named = gazetteer().named(text[start:end])
            is_city = any(division.serves_as("city") for division in named)
            rest = cue("(?!<road_suffix>|[高环快]).{2,}[路街道]").fullmatch(text, end, road.end)
            if start == road.start and is_city and rest:
                yield start, end


def _support(text: str, start: int, end: int, spans: Sequence[Span]) -> float:
    """For a name that the model did not label as a division."""
    if cue("<road_suffix>").match(text, end):
        return 0
    named = gazetteer().named(text[start:end])
    around = [s for s in spans if s.start < end and start < s.end and s.label != "redundant"]
    opens_a_span = not around or around[0].start >= start
    has_suffix = any(form in _SUFFIXED for form in named.values())
    only_towns = all(division.level == "town" for division in named)
    stands_alone = not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
    if has_suffix and (end - start > 2 or stands_alone):
        in_name = [s for s in around if s.label not in LEVELS and not stands_alone]
        # 滨江区 is a district in 滨江区人民医院, but 安区 is none in 平安区块.
        if opens_a_span or not in_name or cue(r"[省市区县\W]").match(text, start - 1):
            return _BARE if only_towns and in_name else _WITH_SUFFIX
        is_office = not only_towns and cue("[一-龥]{0,6}?<institution>").match(text, end)
        return _IN_AN_OFFICE_NAME if is_office else _IN_A_NAME
    if only_towns:
        return 0
    # Nothing else is called 延边 or 黔东南.
    if stands_alone and any(d.level == "city" and not d.name.endswith("市") for d in named):
        return _WITH_SUFFIX
    if all(span.label in LEVELS for span in around) or stands_alone:
        return _BARE
    is_a_zone = around[0].label == "devzone" or cue("<campus_town>").match(text, end)
    if is_a_zone and (opens_a_span or text[start - 1] in "省市"):
        return _IN_A_ZONE_NAME
    return _IN_A_NAME if opens_a_span else 0
