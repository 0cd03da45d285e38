"""Edits in the address: each holds its field, and what came after it conflicts with it."""

from collections.abc import Sequence

from msgspec.structs import replace

from menpai.address import Address, Part
from menpai.call.edits import Edit
from menpai.call.gathered import Gathered
from menpai.call.picked import clear_division, rival_divisions
from menpai.evidence import NOTE, Evidence, Mention
from menpai.gazetteer.table import LEVELS
from menpai.result import CONTACT_KEYS


def names_under(edits: Sequence[Edit], mentions: Evidence) -> Evidence:
    """The evidence to merge. A part may come of words with another label, so most of it stays."""
    for edit in edits:
        if edit.field == "community" and edit.value:
            # The town follows from the village that was typed.
            typed = replace(edit.mention, stance="confirmed")
            mentions = (*(m for m in mentions if m.label != edit.field), typed)
        elif not edit.value and any(m.label == edit.field and edit.missed(m) for m in mentions):
            mentions = tuple(m for m in mentions if not edit.overrules(m))
    return mentions


def overlay(address: Address, edits: Sequence[Edit], gathered: Gathered) -> None:
    said = (*gathered.mentions, *gathered.contact)
    for edit in edits:
        part: Part | None
        if edit.field == NOTE:
            part = _note(address, edit, said)
        elif edit.is_place:
            part = rival_divisions(address, edit, edits, gathered.mentions)
        elif edit.value:
            part = _put(address, edit, said)
        else:
            part = _blank(address, edit)
        if part:
            _judge(part, edit, gathered.since)


def _note(address: Address, edit: Edit, said: Evidence) -> Part:
    """There is room for what is said later as well."""
    typed = edit.value or ""
    later = [m.value for m in said if m.label == NOTE and edit.missed(m) and m.value not in typed]
    address.notes = [*filter(None, [typed]), *later]
    address.unwritten[NOTE] = Part(NOTE, typed or None, 1, source="edited")
    return address.unwritten[NOTE]


def _put(address: Address, edit: Edit, said: Evidence) -> Part:
    later = [m for m in said if _is_for(edit, m) and edit.missed(m) and m.stance != "denied"]
    if heard := address.part(edit.field):
        cut_out = (m for m in heard.evidence if not _is_for(edit, m) and edit.missed(m))
        later += [replace(mention, value=heard.value or "") for mention in cut_out]
    rivals = [m.value for m in later if m.value and not edit.says(m.value, m.spelled)]
    typed = replace(edit.mention, stance=edit.stance)
    part = Part(edit.field, edit.value, 1, (typed,), "edited", alternatives=rivals)
    if edit.field in LEVELS:
        clear_division(address, edit.field)
    address.replace(edit.field, part)
    return part


def _is_for(edit: Edit, mention: Mention) -> bool:
    return edit.field in (mention.label, mention.level)


def _blank(address: Address, edit: Edit) -> Part | None:
    """It takes away what came before it, and gives way to what is said later."""
    fields = LEVELS[LEVELS.index(edit.field) :] if edit.field in LEVELS else (edit.field,)
    parts = (part for part in address.every_part if part.label in fields)
    if any(m.is_claim and edit.missed(m) for part in parts for m in part.evidence):
        return None
    if edit.field in LEVELS:
        clear_division(address, edit.field)
    address.replace(edit.field, None)
    address.unwritten[edit.field] = Part(edit.field, None, 1, source="edited")
    return address.unwritten[edit.field]


def _judge(part: Part, edit: Edit, since: int) -> None:
    typed = (rival.value for rival in edit.rivals)
    part.alternatives = list(dict.fromkeys([*part.alternatives, *typed]))
    if part.alternatives:
        part.cause, part.confirmed = "rival", False
    elif edit.stance == "denied":
        part.cause, part.confirmed = "denied", False
    elif edit.stance == "confirmed":
        part.confirmed = True
    elif edit.value and edit.turn < since and edit.field not in CONTACT_KEYS:
        part.cause, part.confirmed = "earlier_address", False
