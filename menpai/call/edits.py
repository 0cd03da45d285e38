"""An agent's edits. They lie over the evidence, so that taking one back loses nothing."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from menpai.address import Address, Part
from menpai.evidence import PLACE, Mention
from menpai.gazetteer.paths import may_agree
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.limits import LONGEST_ADDRESS, InputError, check_text
from menpai.numbers import DEFAULT_SUFFIXES, standard_number
from menpai.result import ADDRESS_KEYS

EDITABLE = (*ADDRESS_KEYS, "name", "phone", "note")


class Edit(Struct, frozen=True):
    """`turn` is the first turn that came after it."""

    field: str
    value: str | None
    turn: int
    code: str = ""
    id: str = ""
    editor: str = ""
    version: int = 0


def with_edit(edits: Sequence[Edit], new: Edit) -> tuple[Edit, ...]:
    """Of two edited divisions that no path can hold, the later stands."""
    if new.field not in EDITABLE:
        raise InputError(f"there is no field {new.field!r}; the fields are {', '.join(EDITABLE)}")
    kept = [edit for edit in edits if edit.field != new.field]
    if new.value is None:
        return tuple(kept)
    check_text(new.value, "the value", LONGEST_ADDRESS)
    value = new.value.strip()
    if value and new.field in DEFAULT_SUFFIXES:
        value = standard_number(value, new.field)
    new = replace(new, value=value)
    if place := _as_place(new):
        kept = [e for e in kept if not (old := _as_place(e)) or may_agree(old, place)]
    elif value and new.field in LEVELS[:-1]:
        raise InputError(f"the gazetteer has no {new.field} named {value}")
    return (*kept, new)


def _as_place(edit: Edit) -> Mention | None:
    value = edit.value or ""
    if any(division.serves_as(edit.field) for division in gazetteer().named(value)):
        start = -LONGEST_ADDRESS * (LEVELS.index(edit.field) + 1)
        return Mention(PLACE, value, value, start, start + 1, 1, stance="edited", level=edit.field)
    return None


def places_under(edits: Sequence[Edit], mentions: Sequence[Mention]) -> tuple[Mention, ...]:
    """The places to resolve: the edits, and those of the evidence that an edit did not overrule."""
    places = [mention for mention in mentions if mention.label == PLACE]
    for edit in edits:
        if edited := _as_place(edit):
            places = [m for m in places if (m.turn or 0) >= edit.turn or may_agree(m, edited)]
            places.append(edited)
    return tuple(places)


def overlay(address: Address, edits: Sequence[Edit], mentions: Sequence[Mention]) -> None:
    for edit in edits:
        if edit.field == "note":
            address.notes = [edit.value] if edit.value else []
        elif not _as_place(edit):
            _put(address, edit, mentions)


def _put(address: Address, edit: Edit, mentions: Sequence[Mention]) -> None:
    later = [m for m in mentions if m.label == edit.field and (m.turn or 0) >= edit.turn]
    spoken = [m.value for m in later if m.turn is not None and m.stance != "denied"]
    rivals = [value for value in dict.fromkeys(spoken) if value != edit.value]
    part = Part(
        edit.field,
        edit.value,
        1,
        source="edited",
        cause="rival" if rivals else None,
        alternatives=rivals,
    )
    address.replace(edit.field, part if edit.value else None)
