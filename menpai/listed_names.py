"""Checking an address's names against the deployment's own list, whose spelling they take."""

from collections.abc import Sequence

from menpai.address import Part
from menpai.gazetteer.entry import A_PERSONS_WORD, county_of
from menpai.gazetteer.listed import ATTESTED, listed
from menpai.gazetteer.recognising import LIKELY, Around, Match, is_near, mended_in_part, recognise
from menpai.gazetteer.table import Division
from menpai.gazetteer.villages import villages_named
from menpai.spelling.likelihood import NAMES

_MOST_ALTERNATIVES = 3


def check_names(parts: Sequence[Part], places: Sequence[Division]) -> None:
    """`places` are the address's lowest division, or all that it may be."""
    values = {part.label: part.value for part in reversed(parts)}
    around = Around(places, values.get("road"), values.get("roadno"), values.get("poi"))
    for part in parts if listed() else ():
        if part.label in NAMES and part.value and part.cause != "placeholder":
            if part.label == "community" and _is_the_gazetteers(part.value, places):
                continue
            _check(part, part.value, around)


def _is_the_gazetteers(village: str, places: Sequence[Division]) -> bool:
    """The gazetteer knows its villages better than an order book does, though not than a person."""
    is_known = len(places) == 1 and bool(villages_named(village, places[0]))
    return is_known and all(e.is_learned for e in listed().entries(village, county_of(places[0])))


def _check(part: Part, name: str, around: Around) -> None:
    found, others = recognise(listed(), name, around), []
    if not (part.confirmed or any(mention.is_exact for mention in part.evidence)):
        is_new = not (found.own or found.correction)
        others = (is_new and mended_in_part(listed(), name, around)) or found.others
    names = [_listed_name(match) for match in others[: _MOST_ALTERNATIVES + 1]]
    if others and others[0].odds >= LIKELY:
        part.value, part.source = names[0], "corrected"
        part.verified = _is_attested(others[0], around)
        part.alternatives += [other for other in dict.fromkeys(names) if other != names[0]]
        part.doubt("corrected")
    elif others:
        part.alternatives += names[:1]
        part.doubt("spelling")
    elif found.own and _is_attested(found.own, around):
        part.value, part.verified = _listed_name(found.own), True
        if _is_in_another_town(found.own, around):
            part.doubt("elsewhere")
    elif found.own and _is_elsewhere(found.own, around):
        part.doubt("elsewhere")


def _listed_name(match: Match) -> str:
    """The spelling may be an alias."""
    return match.entries[0].name if match.entries else match.spelling


def _is_attested(match: Match, around: Around) -> bool:
    weight = sum(entry.weight for entry in match.entries if is_near(entry, around.places))
    return bool(around.places) and weight >= ATTESTED


def _is_in_another_town(match: Match, around: Around) -> bool:
    """Only by a person's list: orders name towns too loosely."""
    near = [entry for entry in match.entries if is_near(entry, around.places)]
    fits = (e.place.is_in_line_with(place) for e in near for place in around.places)
    return not any(fits) and not any(e.is_learned or e.label == "road" for e in near)


def _is_elsewhere(match: Match, around: Around) -> bool:
    """In another county of the city. Only an estate's name is rare enough to tell."""
    if len(around.places) != 1 or any(is_near(entry, around.places) for entry in match.entries):
        return False
    estates = [entry for entry in match.entries if entry.label != "road"]
    is_unique = len({county_of(entry.place) for entry in estates}) == 1
    is_well_known = is_unique and sum(entry.seen or 0 for entry in estates) >= A_PERSONS_WORD
    return is_well_known or not all(entry.is_learned for entry in estates)
