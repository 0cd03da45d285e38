"""What a caller's turn does to the call, in the light of the question before it."""

from collections.abc import Sequence

from msgspec.structs import replace

from menpai.address import Address, Part
from menpai.call import moving, pacing, revising
from menpai.call.assemble import derive
from menpai.call.hearing.heard import Heard
from menpai.call.hearing.intents import absent_field, chosen, refused_field
from menpai.call.hearing.leftovers import missed_something
from menpai.call.hearing.naming import NAMES
from menpai.call.mending import mend
from menpai.call.state import CallState
from menpai.characters import sound_alike
from menpai.evidence import PLACE, Mention
from menpai.gazetteer.table import LEVELS
from menpai.language import cue
from menpai.questions import WHOLE, coverage
from menpai.verdict import verdict


def answer(state: CallState, heard: Heard) -> CallState:
    if not state.has_human_agent and (requested := pacing.requested(state, heard)):
        return requested
    before = derive(state)
    new, heard, failed = _with_evidence(state, heard)
    after = derive(new)
    failed |= state.has_human_agent and missed_something(heard, before.gist() != after.gist())
    checking = state.prompt is not None and state.prompt.kind == "check"
    mending = state.prompt is not None and state.prompt.kind != "ask"
    if coverage(after) != coverage(before):
        if checking and state.has_human_agent and cue("<the_rest_stands>").search(heard.words):
            new = _agreed(new, after)
        stays = state.status == "handed_over" and state.has_human_agent
        new = pacing.progressed(replace(new, status=state.status if stays else "open"), state)
    elif new.asking.disowned != state.asking.disowned:
        new = pacing.tried(replace(new, asking=replace(new.asking, failures=0, preface="")))
    elif heard.intent == "agreement" and checking and not failed:
        return _agreed(new, after)
    elif heard.intent == "refusal" and (heard.repairs or heard.spellings) and not failed:
        # The caller stands by what the call has, against the agent's slip.
        new = pacing.unmoved(new, heard)
    elif heard.intent == "refusal" and (mending or refused_field(heard.words)):
        new = _refused(new, after, heard)
    elif state.asking.refused and (heard.claims or heard.intent == "agreement"):
        new = pacing.tried(replace(new, asking=replace(new.asking, refused=False)))
    elif state.status == "confirmed" and not state.has_human_agent and _objects(heard):
        new = _refused(new, after, heard)
    else:
        new = pacing.unmoved(new, heard)
    if failed and after.parts:
        status = "open" if new.status == "confirmed" else new.status
        new = replace(new, unsettled=True, status=status)
    return new


def _with_evidence(state: CallState, heard: Heard) -> tuple[CallState, Heard, bool]:
    if tail := heard.joined:
        whole = (m for m in state.mentions if m.turn != tail.turn or m.start < tail.start)
        state = replace(state, mentions=tuple(whole))
    state = _with_choice(_without_the_absent(state, heard), heard)
    state = moving.with_disowning(state, heard)
    state = moving.make_way(moving.with_others(state, heard), heard)
    heard, evidence, failed = mend(heard, state.mentions, state.offered, state.prompt_turn)
    repairs = heard.repairs
    if state.prompt and state.prompt.kind != "ask" and heard.context.speaker:
        # Whatever the caller names in reply to a read-back is meant in place of what was read.
        read = [m for m in evidence if m.turn == state.prompt_turn]
        by_bot = bool(state.prompt.text)
        repairs = [*repairs, *(m for m in heard.claims if by_bot or _corrects(m, read, heard))]
    if heard.context.labelled and any(m.label == PLACE for m in heard.claims):
        evidence = revising.without_guesses(evidence, heard.claims)
    contact = tuple({m.label: m for m in (*state.contact, *heard.contact)}.values())
    mentions = revising.add(evidence, heard.mentions, repairs)
    return replace(state, mentions=mentions, contact=contact), heard, failed


def _corrects(said: Mention, read: Sequence[Mention], heard: Heard) -> bool:
    """With a person, talk wanders. So a wholly different name needs a no, or it is only a rival."""
    needs_likeness = said.label in NAMES and heard.intent != "refusal"
    return any(
        m.label == said.label and (not needs_likeness or _resemble(m.value, said.value))
        for m in read
    )


def _resemble(first: str, second: str) -> bool:
    return sound_alike(first, second) or len(set(first) & set(second)) > 1


def _without_the_absent(state: CallState, heard: Heard) -> CallState:
    """没有单元 takes a part out, and so does 没有 when the caller is asked to mend it."""
    if not state.prompt or state.prompt.kind == "ask":
        return state
    asked = state.prompt.field if heard.intent == "ignorance" else None
    part = derive(state).part(absent_field(heard.words) or asked or WHOLE)
    if not part or part.label in LEVELS[:-1]:
        return state
    return replace(state, mentions=tuple(m for m in state.mentions if m not in part.evidence))


def _with_choice(state: CallState, heard: Heard) -> CallState:
    if state.has_human_agent:
        return _with_agents_choice(state, heard)
    places = derive(state).candidates
    offered = state.prompt and state.prompt.kind == "mend" and state.prompt.hotwords
    if (
        not (offered and places)
        or heard.claims
        or (index := chosen(heard.words, len(places))) is None
    ):
        return state
    return replace(state, mentions=revising.choose(state.mentions, places[index], heard))


def _with_agents_choice(state: CallState, heard: Heard) -> CallState:
    """西安的还是石家庄的？ 后面那个。"""
    put = [m for m in state.mentions if m.turn == state.prompt_turn and m.speaker == "agent"]
    earlier = {m.value for m in state.mentions if m.label == PLACE and not m.is_hearsay}
    offers = [m for m in put if m.value not in earlier and (m.label != PLACE or m.level)][-2:]
    is_pair = len(offers) == 2 and len({(m.label, m.level) for m in offers}) == 1
    if not is_pair or heard.claims or (index := chosen(heard.words, 2)) is None:
        return state
    return replace(state, mentions=revising.adopt(state.mentions, offers[index], heard))


def _objects(heard: Heard) -> bool:
    return heard.intent == "refusal" or bool(cue("<repair>|修改").search(heard.words))


def _agreed(state: CallState, address: Address) -> CallState:
    agreed = [part for part in address.parts if part.value and _was_read(part, state)]
    whole = all(part in agreed for part in address.details if part.label) and bool(address.details)
    mentions = revising.confirm(state.mentions, address, agreed)
    # A yes that settles nothing has to count, or the same question could be put for ever.
    in_vain = mentions == state.mentions or (state.prompt and state.prompt.field == WHOLE)
    state = replace(state, mentions=mentions, asking=replace(state.asking, failures=0, preface=""))
    if whole:
        stand_in = state.stand_in and "sender"
        asking = replace(state.asking, refused=False, disowned=False)
        state = replace(state, unsettled=False, stand_in=stand_in, asking=asking)
    after = derive(state)
    # What is saved is exactly what was agreed to. If it differs at all, it is read back again.
    if whole and verdict(after) == "accept" and after.formatted() == address.formatted():
        return replace(state, status="confirmed")
    return pacing.tried(state) if in_vain else state


def _was_read(part: Part, state: CallState) -> bool:
    if state.prompt and state.prompt.text:
        return (part.label, part.value) in state.prompt.covers
    return not part.alternatives and any(m.turn == state.prompt_turn for m in part.evidence)


def _refused(state: CallState, address: Address, heard: Heard) -> CallState:
    asked = state.prompt.field if state.prompt and state.prompt.kind == "check" else WHOLE
    field = refused_field(heard.words) or asked
    state = pacing.corrected(replace(state, status="open"), state)
    if field in address.contact:
        return replace(state, contact=tuple(m for m in state.contact if m.label != field))
    part = address.part(field)
    if part and part.evidence and not part.denied:
        asking = replace(state.asking, refused=False)
        return replace(state, mentions=revising.deny(state.mentions, part), asking=asking)
    if state.asking.refused:
        return pacing.failed(state)
    return replace(state, asking=replace(state.asking, refused=True))
