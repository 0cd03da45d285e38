"""Whether an address can be delivered to, and what it lacks if not."""

from collections.abc import Collection

from address_models.caches import brief_cache
from menpai.address import Address
from menpai.configuration import configuration
from menpai.evidence import PLACE
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.language import cue
from menpai.result import Verdict

_INDOORS = {"houseno", "cellno", "floorno"}
# These are said with the field that they belong to, and are never asked for alone.
_ASKED_AS = {
    "village": "community", "institution": "poi", "subpoi": "poi", "subroad": "road",
    "subroadno": "roadno", "intersection": "road", "devzone": "poi",
}  # fmt: skip


def verdict(address: Address) -> Verdict:
    if is_empty(address):
        return "none"
    if missing_division(address) or not has_details(address):
        return "incomplete"
    return "confirm" if address.doubted else "accept"


def is_empty(address: Address) -> bool:
    """Whether there is no address yet. 3号 or 二楼 alone is as often a date or a code."""
    vague = ("roadno", "subroadno", "floorno", "roomno", "village_group", None)
    labels = [
        "roadno" if part.label == "houseno" and (part.value or "").endswith("号") else part.label
        for part in address.parts
        # The region alone is no address.
        if part.evidence or part.label not in LEVELS
    ]
    said = [mention for part in address.parts for mention in part.evidence]
    # An agent may speak of 宁夏枸杞, or guess a city, to a caller who gives no address.
    is_agents_talk = bool(said) and all(m.label == PLACE and m.is_hearsay for m in said)
    return is_agents_talk or labels == ["cellno"] or all(label in vague for label in labels)


def missing(address: Address) -> list[str]:
    """The fields that would make it deliverable, by the way that is furthest along."""
    level = missing_division(address)
    return [*([level] if level else []), *_missing_details(address)]


def missing_division(address: Address) -> str | None:
    place, down_to = address.place, configuration().deliverable.down_to
    if place is None or (place.level == "province" and not place.is_own_city):
        return "city"
    if down_to == "city" or place.level == "town":
        return None
    # A zone locates an address within its city, and its people know no district.
    in_a_zone = _locates(address.values().get("devzone") or "")
    if not in_a_zone and any(child.level == "district" for child in place.children):
        return "district"
    needs_town = down_to == "town" or (place.level != "district" and not in_a_zone)
    return "town" if needs_town and place.children and not address.values().get("town") else None


def _locates(zone: str) -> bool:
    return bool(zone) and not cue("工业区|管理区|风景区|度假区|<stand_in>.*").fullmatch(zone)


def has_details(address: Address) -> bool:
    present = _present(address)
    return any(present.issuperset(fields) for fields in configuration().deliverable.any_of)


def missing_detail(address: Address, lacking: Collection[str] = ()) -> str | None:
    """The field to ask for: None if every way needs one that the caller is `lacking`."""
    return next(iter(_missing_details(address, lacking)), None)


def _missing_details(address: Address, lacking: Collection[str] = ()) -> list[str]:
    if has_details(address):
        return []
    present = _present(address)
    # A 社区 is no start on a village's address, and a block's number is one on an estate's.
    begun = present - {"community"} | ({"roomno"} if present & _INDOORS else set())
    ways = []
    for fields in configuration().deliverable.any_of:
        wanted = [_ASKED_AS.get(field, field) for field in fields if field not in present]
        if wanted[0] == "roomno" and present.isdisjoint(_INDOORS) and "houseno" not in lacking:
            wanted.insert(0, "houseno")
        if set(wanted).isdisjoint(lacking) and wanted[0] not in present:
            ways.append((len(begun.intersection(fields)), wanted[0] == "road", wanted))
    if not ways and not lacking:
        return [_ASKED_AS.get(field, field) for field in configuration().deliverable.any_of[0]]
    return max(ways, key=lambda way: way[:2])[2] if ways else []


def _present(address: Address) -> set[str]:
    values = {key: value for key, value in address.values().items() if value and _is_real(value)}
    present = set(values)
    group = values.get("village_group", "")
    is_a_hamlet = group and "town" in present and cue("<hamlet>").match(group)
    if is_a_hamlet or ("community" in present and _is_village(values["community"], address)):
        present.add("village")
    # A 委, and a regiment of the 兵团, are cut into groups as a village is.
    if "委" in group[:-1] or (group and values.get("devzone", "").endswith("团")):
        present.add("community")
    if _is_institution(values.get("poi", "")) or _is_institution(values.get("subpoi", "")):
        present.add("institution")
    return present


# These are asked several times of each address.
@brief_cache(256)
def _is_real(value: str) -> bool:
    return not cue("<stand_in>").search(value)


@brief_cache(256)
def _is_institution(name: str) -> bool:
    return bool(cue(r".<institution>[)）]?$").search(name))


def _is_village(name: str, address: Address) -> bool:
    """Whether the part is a real village. 中关村 is not: it is a whole 街道."""
    part = address.part("community")
    if part and part.verified and name.endswith("村") and _is_rural(address):
        return True
    if any(division.parent is address.place for division in gazetteer().named(name)):
        return False
    ending = "(?:<village>|<rural_ending>)$" if _is_rural(address) else "<village>$"
    return bool(cue(ending).search(name))


def _is_rural(address: Address) -> bool:
    return bool(address.place and address.place.is_rural)
