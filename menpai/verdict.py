"""Whether an address can be delivered to, and what it lacks if not."""

from menpai.address import Address
from menpai.gazetteer.table import gazetteer
from menpai.language import cue
from menpai.result import Verdict


def verdict(address: Address) -> Verdict:
    if is_empty(address):
        return "none"
    if missing_division(address) or missing_detail(address):
        return "incomplete"
    return "confirm" if address.doubted or any(p.doubted for p in address.parts) else "accept"


def is_empty(address: Address) -> bool:
    """3号, 二楼 and 3021 are no address yet, and are as often a date or a code."""
    vague = ("roadno", "subroadno", "floorno", "roomno", None)
    return all(part.label in vague for part in address.parts)


def missing_division(address: Address) -> str | None:
    place = address.place
    if place is None:
        return "city"
    if place.level in ("district", "town"):
        return None
    if place.level == "province" and not place.is_own_city:
        return "city"
    if any(child.level == "district" for child in place.children):
        return "district"
    return None if address.values().get("town") or not place.children else "town"


def missing_detail(address: Address) -> str | None:
    values = {key: value for key, value in address.values().items() if value}
    names = [values.get("poi", ""), values.get("subpoi", "")]
    on_a_road = "road" in values and ("roadno" in values or "subroadno" in values)
    in_a_village = _is_village(values.get("community", ""), address) or (
        "community" in values and ("village_group" in values or "roadno" in values)
    )
    at_an_institution = any(cue(r".<institution>[)）]?$").search(name) for name in names)
    in_a_building = "poi" in values or ("community" in values and "houseno" in values)
    if on_a_road or in_a_village or at_an_institution or (in_a_building and "roomno" in values):
        return None
    if in_a_building:
        return "roomno" if values.keys() & {"houseno", "cellno", "floorno"} else "houseno"
    if "road" in values:
        return "roadno"
    return "poi" if values.keys() & {"houseno", "cellno", "roomno"} else "road"


def _is_village(name: str, address: Address) -> bool:
    """中关村 is none: it is a whole 街道 of its district."""
    is_town = any(division.parent is address.place for division in gazetteer().named(name))
    return bool(cue("<village>$").search(name)) and not is_town
