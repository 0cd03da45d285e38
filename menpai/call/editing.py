"""What is done to a call from outside its turns: an edit, a confirmation, an address on file."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from menpai.call import revising
from menpai.call.edits import Edit, with_edit
from menpai.call.state import CallState
from menpai.call.step import settled
from menpai.configuration import Purpose
from menpai.evidence import PLACE, Mention
from menpai.gazetteer.region import read_region
from menpai.limits import ConflictError, InputError
from menpai.result import Cause
from menpai.verdict import verdict
from menpai.written.parsing import read


def edit(state: CallState, new_edit: Edit, seen: int | None = None) -> CallState:
    """An empty value blanks the field, and None hands it back to the engine."""
    edits = with_edit(state.edits, new_edit)
    new = settled(state, replace(state, edits=edits))
    changed = new.address.gist() != state.address.gist()
    return replace(new, status="open") if changed and state.status == "confirmed" else new


def confirm(state: CallState) -> CallState:
    """The agent vouches for the address as it stands."""
    address = state.address
    if verdict(address) == "none":
        raise InputError("the call has no address to confirm")
    agreed = [part for part in address.parts if part.value]
    mentions = revising.confirmed(state.gathered.mentions, address, agreed)
    gathered = replace(state.gathered, mentions=mentions, causes=(), vouched=address.formatted())
    edits = tuple(replace(edit, turn=state.turns) for edit in state.edits)
    asking = replace(state.asking, checking=None)
    new = replace(state, gathered=gathered, edits=edits, asking=asking, confirmed_by="agent")
    return settled(state, replace(new, status="confirmed", dismissed=False))


def undo(state: CallState, edit_id: str, version: int) -> CallState:
    if not (made := next((edit for edit in state.edits if edit.id == edit_id), None)):
        raise ConflictError("that edit no longer holds its field, so it can't be undone")
    return edit(state, replace(made, value=None, version=version))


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


def doubt(state: CallState) -> CallState:
    """Words that can't be trusted would have changed the address."""
    status = "open" if state.status == "confirmed" else state.status
    causes: tuple[Cause, ...] = tuple(sorted({*state.gathered.causes, "unapplied"}))
    gathered = replace(state.gathered, causes=causes)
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
