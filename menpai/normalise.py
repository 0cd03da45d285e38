"""The last step of every parse and call: a resolved path and APLT's chunks become an address."""

from collections.abc import Sequence

from menpai.address import Address, Part
from menpai.details import in_written_order, to_fields
from menpai.divisions import division_parts
from menpai.gazetteer.paths import Resolution, resolve
from menpai.gazetteer.region import Region
from menpai.gazetteer.table import Division
from menpai.gazetteer.zones import CERTAIN, Places, is_in_table, zone_places
from menpai.listed_names import check_names
from menpai.rural import place_village
from menpai.spelling.doubting import doubt_spelling


def normalise(
    resolution: Resolution,
    chunks: Sequence[Part],
    region: Region | None = None,
    relabel: bool = True,
) -> Address:
    """`chunks` are those below the path. Unless `relabel` is False, their labels are APLT's.

    `region` is the one that the path was resolved in, unless another is given.
    """
    if region is not None and region != resolution.region:
        resolution = resolve(resolution.mentions, region)
    divisions = division_parts(resolution)
    above = "".join(part.value or "" for part in divisions)
    details, notes = to_fields(chunks, above, relabel)
    listed_town = next((part for part in divisions if part.label == "town"), None)
    for town in [part for part in details if part.label == "town"]:
        # A town that its district doesn't have was misheard, or else the district was.
        town.doubt("unlisted")
        if listed_town:
            details.remove(town)
            listed_town.alternatives.append(town.value or "")
            listed_town.doubt("rival")
    decided = resolution.decided
    check_names(details, [path.leaf for path in resolution.paths])
    for part in details:
        if part.label == "devzone" and decided:
            _check_zone(part, decided[-1])
    address = Address(
        in_written_order(divisions + details),
        place=decided[-1] if decided else None,
        candidates=[path.leaf for path in resolution.paths] if len(resolution.paths) > 1 else [],
        notes=notes,
    )
    place_village(address)
    for part in details:
        doubt_spelling(part)
    return address


def _check_zone(part: Part, place: Division) -> None:
    """A zone that is known to be in another city is a conflict."""
    places = zone_places(part.value or "")
    cities = [zone.path[:2][-1] for zone, sure in places.items() if sure == CERTAIN]
    if any(map(place.is_in_line_with, places)):
        part.verified = is_in_table(part.value or "")
    elif cities and not any(map(place.is_in_line_with, cities)) and _names_a_city(part, places):
        part.doubt("conflict")


def _names_a_city(part: Part, places: Places) -> bool:
    """A county's name is no proof: 金山开发区 is in 呼和浩特, and not in 上海."""
    return is_in_table(part.value or "") or any(zone.serves_as("city") for zone in places)
