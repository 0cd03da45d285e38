"""What is done to a call from outside its turns: an edit, a confirmation, an address on file."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import astuple, replace

from menpai.call import revising
from menpai.call.edits import Edit, Undo, with_rivals
from menpai.call.gathered import Gathered, Signals
from menpai.call.standing import gained_a_doubt
from menpai.call.state import CallState
from menpai.call.step import settled
from menpai.call.typed import standardised
from menpai.configuration import Purpose
from menpai.evidence import NOTE, PLACE, Mention
from menpai.gazetteer.region import read_region
from menpai.limits import ConflictError, InputError
from menpai.result import ADDRESS_KEYS, Cause
from menpai.verdict import verdict
from menpai.written.parsing import read

_MOST_UNDOS = 50
# The caller said that something was wrong, and the agent has found what.
_MENDED_BY_AN_EDIT = ("refused", "unapplied")


def edit(state: CallState, made: Edit, seen: int | None = None) -> CallState:
    """An empty value blanks the field, and None hands it back to the engine.

    `seen` is the version of the call that it was made on.
    """
    made = standardised(made, state.address)
    displaced = tuple(filter(made.displaces, state.edits))
    edits = [old for old in state.edits if old not in displaced]
    if made.value is not None:
        edits.append(with_rivals(made, displaced, seen))
    gathered, undo = _mended(state, Undo(made, displaced))
    undos = (*state.undos, undo)[-_MOST_UNDOS:]
    return _edited(state, replace(state, gathered=gathered, edits=tuple(edits), undos=undos))


def undo(state: CallState, edit_id: str, version: int) -> CallState:
    """What the edit displaced comes back, unless a later edit has taken its place."""
    latest = {undo.edit.field: undo for undo in state.undos}
    undo = next((each for each in latest.values() if each.edit.id == edit_id), None)
    kept = [edit for edit in state.edits if edit.id != edit_id]
    if not undo or (undo.edit.value is not None and len(kept) == len(state.edits)):
        raise ConflictError("that edit no longer holds its field, so it can't be undone")
    back = [old for old in undo.displaced if not any(edit.displaces(old) for edit in kept)]
    edits = (*(replace(old, version=version) for old in back), *kept)
    causes = tuple(sorted({*state.gathered.causes, *undo.causes}))
    signals = Signals(*map(max, astuple(state.gathered.signals), astuple(undo.signals)))
    gathered = replace(state.gathered, causes=causes, signals=signals)
    undos = tuple(each for each in state.undos if each is not undo)
    return _edited(state, replace(state, gathered=gathered, edits=edits, undos=undos))


def _mended(state: CallState, undo: Undo) -> tuple[Gathered, Undo]:
    """The call's own doubts go when a person who has seen them puts the address right."""
    gathered, made = state.gathered, undo.edit
    if made.value is None or made.field not in ADDRESS_KEYS or made.turn < state.turns:
        return gathered, undo
    part = state.address.part(made.field)
    if part and part.cause == "unsure":
        undo = replace(undo, signals=gathered.signals)
        gathered = replace(gathered, signals=Signals())
    if made.value != (state.address.values().get(made.field) or ""):
        undo = replace(undo, causes=tuple(c for c in gathered.causes if c in _MENDED_BY_AN_EDIT))
    return replace(gathered, causes=tuple(c for c in gathered.causes if c not in undo.causes)), undo


def _edited(before: CallState, state: CallState) -> CallState:
    new = settled(before, state)
    is_undone = new.address.gist() != before.address.gist() or gained_a_doubt(before, new)
    return replace(new, status="open") if is_undone and before.status == "confirmed" else new


def confirm(state: CallState) -> CallState:
    """The agent vouches for the address as it stands, which settles each conflict as shown."""
    address = state.address
    if verdict(address) == "none":
        raise InputError("the call has no address to confirm")
    # What an edit overruled is kept, for an undo.
    agreed = [part for part in address.parts if part.value and part.source != "edited"]
    mentions = revising.confirmed(state.gathered.mentions, address, agreed)
    gathered = replace(state.gathered, mentions=mentions, causes=(), vouched=address.formatted())
    edits = tuple(_confirmed(edit, state.turns) for edit in state.edits)
    asking = replace(state.asking, checking=None)
    new = replace(state, gathered=gathered, edits=edits, asking=asking, confirmed_by="agent")
    return settled(state, replace(new, status="confirmed", dismissed=False))


def _confirmed(edit: Edit, turns: int) -> Edit:
    # What was said after a blank or a note is in the address, and is not to be overruled now.
    turn = turns if edit.value and edit.field != NOTE else edit.turn
    return replace(edit, turn=turn, stance="confirmed", rivals=())


def cancel(state: CallState) -> CallState:
    asking = replace(state.asking, checking=None)
    return replace(state, status="cancelled", dismissed=False, asking=asking, prompt=None)


def dismiss(state: CallState) -> CallState:
    """What was heard stays, so that a slip can be taken back."""
    return replace(cancel(state), dismissed=True)


def reopen(state: CallState) -> CallState:
    """Takes back a confirmation, a cancellation or a dismissal."""
    if state.status not in ("confirmed", "cancelled"):
        return state
    if state.status == "confirmed":
        # The confirmation laid the call's doubts to rest, so it would now pass for a good one.
        return doubt(state, "withdrawn")
    return replace(state, status="open", dismissed=False)


def end(state: CallState) -> CallState:
    return replace(state, ended=True)


def set_up(
    state: CallState, region: str | Sequence[str] | None, purpose: Purpose | None
) -> CallState:
    """A call's own region and purpose. None leaves the deployment's."""
    if state.turns or state.gathered.mentions:
        raise InputError("a call's region and purpose can be set only before it begins")
    if purpose not in (None, *get_args(Purpose)):
        raise InputError(
            f"the purpose must be one of {', '.join(get_args(Purpose))}, not {purpose!r}"
        )
    return replace(state, region=None if region is None else read_region(region), purpose=purpose)


def doubt(state: CallState, cause: Cause) -> CallState:
    """Doubt the whole address, until the caller or an agent confirms it."""
    status = "open" if state.status == "confirmed" else state.status
    gathered = replace(state.gathered, causes=tuple(sorted({*state.gathered.causes, cause})))
    return settled(state, replace(state, gathered=gathered, status=status))


def start_from(state: CallState, text: str) -> CallState:
    """An address on file counts as an agent's word: nothing, until the caller agrees to it."""
    if state.turns:
        raise InputError("a call can start from an address on file only before its first turn")
    address = read(text)
    if verdict(address) == "none":
        raise InputError("the address on file holds no address")
    places = [(PLACE, d.name, d.level) for d in address.place.path] if address.place else []
    details = [(part.label, part.value or "", None) for part in address.details if part.label]
    mentions, start = [], 0
    for label, value, level in places + details:
        end = start + len(value)
        mentions.append(Mention(label, value, value, start, end, 1, speaker="agent", level=level))
        start = end
    gathered = replace(state.gathered, mentions=tuple(mentions))
    return settled(state, replace(state, gathered=gathered))
