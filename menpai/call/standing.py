"""Where a call stands once a turn or an edit is in: who confirmed it, and whether it is over."""

from msgspec.structs import replace

from menpai.address import Address
from menpai.call.state import CallState


def after_a_turn(before: CallState, state: CallState) -> CallState:
    """The bot's close ends a call. One that has ended goes on if the turn brought anything new."""
    if before.status == "confirmed" == state.status and gained_a_doubt(before, state):
        state = replace(state, status="open")
    if state.status == "confirmed" != before.status:
        state = replace(state, confirmed_by="caller")
    is_news = (before.status, _content(before.address)) != (state.status, _content(state.address))
    if state.has_human_agent or state.status == "handed_over":
        ended = state.ended and not is_news
    else:
        ended = state.status != "open" and not state.asking.checking
    return replace(state, ended=ended, dismissed=state.dismissed and state.status == "cancelled")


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
