"""The divisions that a deployment or a call serves."""

from collections.abc import Sequence

from menpai.characters import fold
from menpai.configuration import configuration
from menpai.gazetteer.stated import stated_division
from menpai.gazetteer.table import Division
from menpai.limits import LONGEST_ADDRESS, InputError, check_text

MOST_DIVISIONS = 100

Region = tuple[Division, ...]
# As a file or a frame has it: a name or a code, or several.
GivenRegion = str | int | tuple[str | int, ...]


def region_names(given: GivenRegion | None) -> tuple[str, ...] | None:
    if given is None:
        return None
    return tuple(map(str, given if isinstance(given, tuple) else [given]))


def read_region(given: str | Sequence[str]) -> Region:
    """From a name or a code, or a list of them. Raises InputError for any that is unclear."""
    names = [given] if isinstance(given, str) or not isinstance(given, Sequence) else given
    if len(names) > MOST_DIVISIONS:
        raise InputError(f"region has {len(names)} divisions, and the limit is {MOST_DIVISIONS}")
    divisions = dict.fromkeys(map(_division, names))
    return tuple(d for d in divisions if divisions.keys().isdisjoint(d.path[:-1]))


def home_region() -> Region:
    """The deployment's own. It is empty if it serves all of China."""
    return read_region(region_names(configuration().region) or ())


def touches(region: Region, place: Division) -> bool:
    return any(place.is_in_line_with(division) for division in region)


def _division(name: str) -> Division:
    check_text(name, "region", LONGEST_ADDRESS)
    if not any(map(str.isalnum, name := fold(name).strip())):
        raise InputError("region has an empty name")
    try:
        return stated_division("", name) if name.isdecimal() else stated_division(name)
    except InputError as error:
        cause = str(error).removesuffix("; give a district or a town")
        raise InputError(f"region: {cause}") from None
