"""Divisions that an agent picked or blanked, against the places that were said."""

from collections.abc import Sequence

from menpai.address import Address, Part
from menpai.call.comparing import contradicts
from menpai.call.edits import Edit
from menpai.evidence import A_HINT, PLACE, Evidence, Mention
from menpai.gazetteer.codes import division_with
from menpai.gazetteer.paths import may_agree, resolve
from menpai.gazetteer.table import LEVELS, Division, gazetteer

_MOST_CHOICES = 5


def places_under(edits: Sequence[Edit], mentions: Sequence[Mention]) -> Evidence:
    """The places to resolve: the picks, and those that were said and can stand with them."""
    places = [mention for mention in mentions if mention.label == PLACE]
    own: list[Mention] = []
    for edit in (edit for edit in edits if edit.field in LEVELS):
        against = _against(edit, places)
        places = [m for m in places if not edit.overrules(m) and m not in against]
        if edit.is_place:
            own.append(edit.mention)
        elif above := division_with(edit.code):
            own += _hints(above.path)
    return (*places, *dict.fromkeys(own))


def rival_divisions(
    address: Address, edit: Edit, edits: Sequence[Edit], mentions: Evidence
) -> Part | None:
    """The picked part, with what was said or picked against it as its alternatives."""
    if not (part := address.part(edit.field)):
        return None
    above = [e for e in edits if e.is_place and LEVELS.index(e.field) < LEVELS.index(edit.field)]
    # A dispute is shown once, at the highest level that it touches.
    against = [] if any(_against(e, mentions) for e in above) else _against(edit, mentions)
    meant = _meant(against, address, edit.field)
    picked = (division_with(rival.code) for rival in edit.rivals)
    part.source = "edited"
    if against or edit.rivals:
        part.choices = tuple(dict.fromkeys([*meant, *filter(None, picked)]))
        part.alternatives = [d.name for d in meant] or [m.value for m in against]
    return part


def clear_division(address: Address, level: str) -> None:
    """The address is then known only down to the level above, whatever lower ones it still has."""
    path = address.place.path if address.place else ()
    if not (division := next((d for d in path if d.serves_as(level)), None)):
        return
    for label in filter(division.serves_as, LEVELS):
        address.replace(label, None)
    address.place, address.candidates = division.parent, []


def _against(edit: Edit, mentions: Sequence[Mention]) -> list[Mention]:
    if not edit.is_place:
        return []
    picked = edit.mention
    later = [m for m in mentions if m.label == PLACE and m.stands and edit.missed(m)]
    apart = [mention for mention in later if not may_agree(mention, picked)]
    rivals = [mention for mention in apart if contradicts(mention, picked)]
    # A town of the other district goes with it.
    return rivals and [m for m in apart if m in rivals or gazetteer().named(m.value)]


def _meant(said: Sequence[Mention], address: Address, level: str) -> list[Division]:
    """What the words come to by themselves, near the address if they can be."""
    if not said:
        return []
    hints = [h for h in _hints(address.path_above(level)) if all(may_agree(h, m) for m in said)]
    own = address.place.path if address.place else ()
    found = (
        [d for d in path.leaf.path if LEVELS.index(d.level) <= LEVELS.index(level)][-1]
        for path in resolve((*said, *hints), ()).paths
    )
    return [division for division in dict.fromkeys(found) if division not in own][:_MOST_CHOICES]


def _hints(path: Sequence[Division]) -> list[Mention]:
    return [
        Mention(PLACE, d.name, d.name, -2 - at, -1 - at, A_HINT, speaker="caller", level=d.level)
        for at, d in enumerate(path)
    ]
