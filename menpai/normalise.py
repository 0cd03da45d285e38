"""The last step of every parse and call: a resolved path and APLT's chunks become an address."""

from collections.abc import Sequence

from menpai.address import Address, Part
from menpai.details import in_written_order, to_fields
from menpai.divisions import division_parts
from menpai.gazetteer.paths import Resolution


def normalise(resolution: Resolution, chunks: Sequence[Part]) -> Address:
    """`chunks` are those below the path, with APLT's labels."""
    divisions = division_parts(resolution)
    details, notes = to_fields(chunks, "".join(part.value or "" for part in divisions))
    listed_town = next((part for part in divisions if part.label == "town"), None)
    for town in [part for part in details if part.label == "town"]:
        # A town that its district doesn't have was misheard, or else the district was.
        town.doubted = not town.confirmed
        if listed_town:
            details.remove(town)
            listed_town.alternatives.append(town.value or "")
            listed_town.doubted = not listed_town.confirmed
    decided = resolution.decided
    return Address(
        in_written_order(divisions + details),
        place=decided[-1] if decided else None,
        candidates=[path.leaf for path in resolution.paths] if len(resolution.paths) > 1 else [],
        notes=notes,
    )
