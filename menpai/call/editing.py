"""What is done to a call from outside its turns: an edit, a confirmation, an address on file."""

from msgspec.structs import replace

from menpai.call import revising
from menpai.call.assemble import derive
from menpai.call.edits import Edit, with_edit
from menpai.call.state import CallState
from menpai.evidence import PLACE, Mention
from menpai.limits import InputError
from menpai.questions import next_prompt
from menpai.verdict import verdict
from menpai.written.parsing import read


def edit(state: CallState, field: str, value: str | None) -> CallState:
    """An empty value blanks the field, and None hands it back to the engine."""
    new = replace(state, edits=with_edit(state.edits, Edit(field, value, state.turns)))
    changed = derive(new).gist() != derive(state).gist()
    return replace(new, status="open") if changed and state.status == "confirmed" else new


def confirm(state: CallState) -> CallState:
    """The agent vouches for the address as it stands."""
    address = derive(state)
    if verdict(address) == "none":
        raise InputError("the call has no address to confirm")
    agreed = [part for part in address.parts if part.value]
    return replace(
        state,
        status="confirmed",
        mentions=revising.confirm(state.mentions, address, agreed),
        edits=tuple(replace(edit, turn=state.turns) for edit in state.edits),
        asking=replace(state.asking, refused=False, disowned=False),
        unsettled=False,
        stand_in=None,
    )


def doubt(state: CallState) -> CallState:
    """Words that can't be trusted would have changed the address."""
    status = "open" if state.status == "confirmed" else state.status
    return replace(state, unsettled=True, status=status)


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
    state = replace(state, mentions=tuple(mentions))
    return replace(state, prompt=next_prompt(derive(state), by_bot=True))
