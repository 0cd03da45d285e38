"""When the bot waits, rewords, tries another way, or hands over. It can't go on for ever."""

from msgspec.structs import replace

from menpai.call.assemble import derive
from menpai.call.hearing.heard import Heard
from menpai.call.state import CallState
from menpai.language import cue
from menpai.questions import WHOLE, coverage, is_stuck

MOST_FAILURES = 3
# Corrections, waits and fresh starts are no failures, but a call has only so many.
MOST_TRIES = 12
_OFF_TOPIC = 8


def requested(state: CallState, heard: Heard) -> CallState | None:
    """The call after a request to the bot, if the turn is one."""
    if heard.intent == "hand_over" and not heard.claims:
        return replace(state, status="handed_over")
    if heard.intent == "restart" and not heard.claims:
        asking = replace(CallState().asking, tries=state.asking.tries)
        return tried(CallState(turns=state.turns, edits=state.edits, asking=asking))
    is_idle = state.status == "confirmed" or cue("<keeping>").search(heard.words)
    in_earnest = not is_idle or cue("<withdrawal>").search(heard.words)
    if heard.intent == "cancel" and in_earnest and not heard.claims:
        return replace(state, status="cancelled")
    return None


def progressed(state: CallState, before: CallState) -> CallState:
    state = replace(state, asking=replace(state.asking, failures=0, refused=False, preface=""))
    grew = len(coverage(derive(state))) > len(coverage(derive(before)))
    return corrected(state, before, counts=not grew)


def corrected(state: CallState, before: CallState, counts: bool = True) -> CallState:
    """What the caller heard read back, and let pass, need not be read again."""
    prompt = before.prompt
    if prompt and prompt.kind == "check" and prompt.field == WHOLE:
        state = replace(state, asking=replace(state.asking, read=prompt.covers))
    elif before.status == "confirmed":
        state = replace(state, asking=replace(state.asking, read=coverage(derive(before))))
    return tried(state) if counts else state


def unmoved(state: CallState, heard: Heard) -> CallState:
    """The turn brought nothing."""
    prompt, asking = state.prompt, state.asking
    if state.has_human_agent or state.status != "open" or not prompt:
        return state
    if heard.intent in ("patience", "repeat") or heard.contact or _is_half_said(heard):
        preface = "wait" if heard.intent == "patience" else ""
        return tried(replace(state, asking=replace(asking, preface=preface)))
    if heard.intent == "ignorance" and prompt.kind == "ask" and prompt.field != WHOLE:
        asking = replace(
            asking, lacking=(*asking.lacking, prompt.field), failures=0, preface="fine"
        )
        state = replace(state, asking=asking)
        return replace(state, status="handed_over") if is_stuck(derive(state), asking) else state
    # A greeting before the first question has been put is no failed answer.
    if state.prompt_turn is None and not state.turns:
        return state
    strays = not heard.claims and len(cue("<gap>").sub("", heard.text)) >= _OFF_TOPIC
    return failed(replace(state, asking=replace(asking, preface="off_topic" if strays else "")))


def _is_half_said(heard: Heard) -> bool:
    return bool(
        heard.tail and heard.context.asked == "phone" and cue("<digit>$").search(heard.tail.text)
    )


def failed(state: CallState) -> CallState:
    asking = replace(state.asking, failures=state.asking.failures + 1)
    return _within_limits(replace(state, asking=asking))


def tried(state: CallState) -> CallState:
    asking = replace(state.asking, tries=state.asking.tries + 1)
    return _within_limits(replace(state, asking=asking))


def _within_limits(state: CallState) -> CallState:
    if state.has_human_agent:
        return replace(state, asking=replace(state.asking, failures=0, tries=0))
    spent = state.asking.failures >= MOST_FAILURES or state.asking.tries >= MOST_TRIES
    return replace(state, status="handed_over") if spent and state.status == "open" else state
