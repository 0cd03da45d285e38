"""What a caller's turn does to the call, in the light of the question before it."""

from msgspec.structs import replace

from menpai.address import Address, Part
from menpai.call import revising
from menpai.call.assemble import derive
from menpai.call.intents import refused_field
from menpai.call.interpret import Heard
from menpai.call.state import CallState
from menpai.evidence import PLACE
from menpai.language import cue
from menpai.questions import WHOLE
from menpai.verdict import verdict

MOST_FAILURES = 3


def answer(state: CallState, heard: Heard) -> CallState:
    if not state.has_human_agent and not heard.claims:
        if heard.intent == "restart":
            return CallState(turns=state.turns)
        if heard.intent == "hand_over":
            return replace(state, status="handed_over")
        in_earnest = state.status != "confirmed" or cue("<withdrawal>").search(heard.words)
        if heard.intent == "cancel" and in_earnest:
            return replace(state, status="cancelled")

    before = derive(state)
    # Whatever the caller names in reply to a read-back is meant in place of what was read.
    mends = state.prompt and state.prompt.kind != "ask" and not state.has_human_agent
    repairs = heard.repairs or (heard.claims if mends else [])
    new = replace(state, mentions=revising.add(state.mentions, heard.mentions, repairs))
    after = derive(new)
    if before.place and after.place and not before.place.is_in_line_with(after.place):
        new = _moved(new, heard)
        after = derive(new)
    changed = after.gist() != before.gist()
    checking = state.prompt is not None and state.prompt.kind == "check"
    if changed:
        stays = state.status == "handed_over" and state.has_human_agent
        new = replace(new, status=state.status if stays else "open", refused=False, failures=0)
    elif heard.intent == "agreement" and checking:
        return _agreed(new, after)
    elif heard.intent == "refusal" and (checking or refused_field(heard.words) or mends):
        new = _refused(new, after, heard)
    elif state.refused and (heard.claims or heard.intent == "agreement"):
        new = replace(new, refused=False)
    elif state.status == "confirmed" and not state.has_human_agent and _objects(heard):
        new = _refused(new, after, heard)
    elif heard.intent != "patience" and not heard.phone and state.prompt_turn is not None:
        new = _failed(new)
    if _casts_doubt(heard, changed) and new.status != "confirmed":
        new = replace(new, unsettled=bool(after.parts))
    return new


def _moved(state: CallState, heard: Heard) -> CallState:
    """A new district with a new road or estate starts afresh. Alone, it casts doubt on the rest."""
    earlier = [m for m in state.mentions if m.label != PLACE and m.turn != state.turns]
    if any(
        m.label in ("community", "road", "poi") and m.stance != "denied" for m in heard.mentions
    ):
        return replace(state, mentions=tuple(m for m in state.mentions if m not in earlier))
    return replace(state, unsettled=state.unsettled or bool(earlier))


def _objects(heard: Heard) -> bool:
    return heard.intent == "refusal" or bool(cue("<repair>|修改").search(heard.words))


def _casts_doubt(heard: Heard, changed: bool) -> bool:
    unapplied = heard.intent == "refusal" and not changed and not heard.repairs
    return unapplied or bool(cue("<spelling>|<other_address>").search(heard.words))


def _agreed(state: CallState, address: Address) -> CallState:
    agreed = [part for part in address.parts if part.value and _was_read(part, state)]
    whole = all(part in agreed for part in address.details if part.label) and bool(address.details)
    state = replace(state, mentions=revising.confirm(state.mentions, address, agreed), failures=0)
    if whole:
        state = replace(state, refused=False, unsettled=False)
    after = derive(state)
    # What is saved is exactly what was agreed to. If it differs at all, it is read back again.
    if whole and verdict(after) == "accept" and after.formatted() == address.formatted():
        return replace(state, status="confirmed")
    return state


def _was_read(part: Part, state: CallState) -> bool:
    if state.prompt and state.prompt.text:
        return (part.value or "") in state.prompt.text and (
            state.prompt.field == WHOLE or part.verified
        )
    return any(mention.turn == state.prompt_turn for mention in part.evidence)


def _refused(state: CallState, address: Address, heard: Heard) -> CallState:
    asked = state.prompt.field if state.prompt and state.prompt.kind == "check" else WHOLE
    part = address.part(refused_field(heard.words) or asked)
    if state.status == "confirmed":
        state = replace(state, status="open")
    if part and part.evidence and not part.denied:
        return replace(state, mentions=revising.deny(state.mentions, part), refused=False)
    return _failed(state) if state.refused else replace(state, refused=True)


def _failed(state: CallState) -> CallState:
    if state.has_human_agent or state.status != "open":
        return state
    failures = state.failures + 1
    return replace(
        state, failures=failures, status="handed_over" if failures >= MOST_FAILURES else "open"
    )
