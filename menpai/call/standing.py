"""Where a call stands once a turn or an edit is in: who confirmed it, and whether it is over."""

from msgspec.structs import replace

from menpai.address import Address
from menpai.call.state import CallState
from menpai.result import ADDRESS_KEYS


def after_a_turn(before: CallState, state: CallState) -> CallState:
    """A call that has ended goes on if the turn brought anything new."""
    if before.status == "confirmed" == state.status and gained_a_doubt(before, state):
        state = replace(state, status="open")
    if _needs_a_person(before, state):
        state = replace(state, status="handed_over")
    if state.status == "confirmed" != before.status:
        state = replace(state, confirmed_by="caller")
    is_news = (before.status, _content(before.address)) != (state.status, _content(state.address))
    dismissed = state.dismissed and state.status == "cancelled"
    return replace(state, ended=state.ended and not is_news, dismissed=dismissed)


def after_the_bots_line(state: CallState) -> CallState:
    """Its close ends the call, and its question carries one on. A hand-over does neither."""
    if state.has_human_agent or state.status == "handed_over":
        return state
    return replace(state, ended=state.prompt is None)


def without_the_old_address(state: CallState) -> CallState:
    """Its edits go with it. The name, the phone and the note may hold for the new one too."""
    edits = tuple(edit for edit in state.edits if edit.field not in ADDRESS_KEYS)
    undos = tuple(undo for undo in state.undos if undo.edit.field not in ADDRESS_KEYS)
    return replace(state, edits=edits, undos=undos)


def _needs_a_person(before: CallState, state: CallState) -> bool:
    """The caller has agreed to all that the bot read, and an agent's edit is still in conflict."""
    is_agreed = state.gathered.vouched not in (None, before.gathered.vouched)
    in_conflict = any(p.source == "edited" and p.doubted for p in state.address.every_part)
    return is_agreed and in_conflict and state.status == "open" and not state.has_human_agent


def gained_a_doubt(before: CallState, state: CallState) -> bool:
    return not _doubts(state.address) <= _doubts(before.address)


def has_changed(before: CallState, state: CallState) -> bool:
    """In a way that someone who is about to confirm the call would want to see."""
    return _content(before.address) != _content(state.address) or gained_a_doubt(before, state)


def _content(address: Address) -> object:
    contact = {key: part.value for key, part in address.contact.items()}
    return address.gist(), contact, address.notes


def _doubts(address: Address) -> set[object]:
    of_parts = ((p.label, p.cause, *p.alternatives) for p in address.every_part if p.doubted)
    return {*of_parts, *address.causes}
