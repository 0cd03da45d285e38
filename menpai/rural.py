"""Checking an address's village against the gazetteer's, which may supply its town."""

from menpai.address import Address, Part
from menpai.gazetteer.table import Division
from menpai.gazetteer.villages import Village, village_stem, villages_like, villages_named

_INFERRED = 0.95


def place_village(address: Address) -> None:
    """One that is not listed stays as it is: the list has no hamlets, and is some years old."""
    part, place = address.part("community"), address.place
    if not part or not part.value or not place or part.verified or part.cause == "placeholder":
        return
    if village_stem(part.value) == part.value and _is_a_neighbourhood(address, place):
        return
    named = villages_named(part.value, place)
    found = [v for v in named if place.level != "town" or v.town in (place, None)]
    if found:
        # What was said stands, unless it lacks only the suffix.
        if village_stem(part.value) == part.value and len({v.name for v in found}) == 1:
            part.value = found[0].name
    elif _may_be_misheard(part, address) and (found := villages_like(part.value, place)):
        _correct(part, found)
    else:
        if len(named) == 1 and named[0].name == part.value:
            part.doubt("other_town")
        return
    part.verified = True
    if place.level != "town" and not address.part("town") and part.cause != "denied":
        _supply_town(address, part, found)


def _is_a_neighbourhood(address: Address, place: Division) -> bool:
    """In a city, a bare name before a road or an estate reaches past the village that gave it."""
    return not (place.level == "town" and place.is_rural) and _has_another_name(address)


def _has_another_name(address: Address) -> bool:
    return any(part.label in ("road", "poi") for part in address.parts)


def _may_be_misheard(part: Part, address: Address) -> bool:
    if part.confirmed or part.source == "edited" or any(m.spelled for m in part.evidence):
        return False
    return village_stem(part.value or "") != part.value or not _has_another_name(address)


def _correct(part: Part, alike: list[Village]) -> None:
    heard = part.value or ""
    nearest = sorted(alike, key=lambda village: len(set(village.name) - set(heard)))
    first, *others = dict.fromkeys(village.name for village in nearest)
    part.value, part.source = first, "corrected"
    part.alternatives += others
    part.doubt("corrected")


def _supply_town(address: Address, part: Part, villages: list[Village]) -> None:
    if part.source == "corrected":
        villages = [village for village in villages if village.name == part.value]
    towns: list[Division | None] = list(dict.fromkeys(village.town for village in villages))
    if len(towns) > 1:
        part.alternatives += [v.town.name + v.name for v in villages if v.town]
        part.doubt("ambiguous")
    elif town := towns[0]:
        confidence = min(part.confidence, _INFERRED)
        inferred = Part("town", town.name, confidence, (), "inferred", True, part.confirmed)
        address.replace("town", inferred)
        address.place, address.candidates = town, []
