"""What an agent typed or picked, as a standard value."""

import re
import unicodedata
from collections.abc import Iterable

from msgspec.structs import replace

from menpai.address import Address
from menpai.call.edits import EDITABLE, Edit
from menpai.choices import nearby
from menpai.gazetteer.codes import code_of, division_with
from menpai.gazetteer.table import LEVELS, Division, Form, gazetteer
from menpai.limits import LONGEST_ADDRESS, InputError, check_text
from menpai.numbers import DEFAULT_SUFFIXES, standard_number
from menpai.phones import find_phones

# A local, a service or a foreign number. One that begins as a mobile's does has to be whole.
_OTHER_NUMBER = re.compile(r"(?!1[3-9])\+?[0-9](?:-?[0-9]){4,19}")


def standardised(edit: Edit, address: Address) -> Edit:
    """Raises InputError for what the field can't hold."""
    if edit.field not in EDITABLE:
        raise InputError(f"there is no field {edit.field!r}; the fields are {', '.join(EDITABLE)}")
    check_text(edit.value or "", "the value", LONGEST_ADDRESS)
    if edit.code:
        return _with_its_town(_picked(edit), address)
    if edit.value is None:
        return edit
    value = edit.value.strip()
    if edit.field in LEVELS:
        return _with_its_town(_division(replace(edit, value=value), address), address)
    if value and edit.field in DEFAULT_SUFFIXES:
        value = standard_number(value, edit.field)
    elif value and edit.field == "phone":
        value = _phone(value)
    return replace(edit, value=value)


def _picked(edit: Edit) -> Edit:
    if edit.field not in LEVELS or not edit.value:
        raise InputError(f"`code` goes only with the name of a {', '.join(LEVELS)}")
    if not (division := division_with(edit.code)):
        raise InputError(f"the gazetteer has no division with the code {edit.code}")
    return _as_division(edit, division)


def _with_its_town(edit: Edit, address: Address) -> Edit:
    """To put back the county that a town overruled is not to strike out the town."""
    county, town = address.part("district"), address.part("town")
    overruled = county.alternatives if county and county.cause == "other_county" else []
    if edit.field == "district" and edit.value in overruled and town:
        return replace(edit, towns=tuple(mention.value for mention in town.evidence))
    return edit


def _as_division(edit: Edit, division: Division) -> Edit:
    field = edit.field if division.serves_as(edit.field) else division.level
    return replace(edit, field=field, value=division.name, code=code_of(division))


def _division(edit: Edit, address: Address) -> Edit:
    """A name means the division of the address's own that it fits, before any elsewhere."""
    if not edit.value:
        above = address.path_above(edit.field)
        return replace(edit, code=code_of(above[-1]) if above else "")
    named = {
        d: form for d, form in gazetteer().named(edit.value).items() if d.serves_as(edit.field)
    }
    if edit.field == "town" and _is_outside_the_city(named, address):
        # Only a pick, which has a code, moves the address to another city's town.
        return replace(edit, code=code_of(address.path_above("town")[-1]), is_unlisted=True)
    # What a person wrote is no mishearing, unless it names nothing as it stands.
    is_a_name = any(form is not Form.OTHER_SUFFIX for form in named.values())
    by_sound = not is_a_name and edit.field != "town"
    if len(near := nearby(edit.value, edit.field, address, by_sound)) == 1:
        return _as_division(edit, near[0])
    is_far_fetched = not is_a_name and not near and address.place
    if edit.field != "town" and (not named or is_far_fetched):
        raise InputError(f"the gazetteer has no {edit.field} named {edit.value}")
    return edit


def _is_outside_the_city(towns: Iterable[Division], address: Address) -> bool:
    """A city that only follows from the town which is being replaced holds nothing back."""
    parts = filter(None, map(address.part, ("city", "district")))
    if not any(part.value and part.source != "inferred" for part in parts):
        return False
    path = address.path_above("town")
    city = next((d for d in path if d.serves_as("city") or d.serves_as("district")), None)
    return city is not None and not any(city in town.path for town in towns)


def _phone(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text)
    phones, rest = find_phones(plain), list(plain)
    for start, end, _ in phones:
        rest[start:end] = " " * (end - start)
    if phones and not any(map(str.isalnum, rest)):
        return "/".join(phone.number for phone in phones)
    if _OTHER_NUMBER.fullmatch(number := re.sub(r"[\s()]", "", plain)):
        return number
    raise InputError(f"{text!r} is not a telephone number")
