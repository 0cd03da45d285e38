"""What a caller's turn does to the conversation: one table from the last line and the act.

The tracker has already entered the turn in the evidence. This sets the status, and how the next
question is put. No call goes on for ever.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from address_models.labels import Act
from address_models.tagger.frames import Frame
from menpai.address import Address
from menpai.call.gathered import Gathered
from menpai.call.state import CallState
from menpai.doubts import doubts
from menpai.questions import Asking, coverage, is_stuck, next_prompt
from menpai.result import CONTACT_KEYS, WHOLE
from menpai.verdict import verdict

MOST_FAILURES = 3
# Corrections, waits and fresh starts are no failures, but a call has only so many.
MOST_TRIES = 12
# A cancellation that is less likely than this is checked first.
_PLAIN = 0.9
_OFF_TOPIC = 10


class _Reply(NamedTuple):
    before: CallState
    after: CallState
    frame: Frame

    def asking(self, **changes: object) -> "_Reply":
        asking = replace(self.after.asking, **changes)
        return self._replace(after=replace(self.after, asking=asking))


def _stay(reply: _Reply) -> CallState:
    return reply.after


def _fail(reply: _Reply) -> CallState:
    """The second time running, it asks for something else that would do."""
    if not reply.before.turns:
        return reply.after  # A greeting before any question is no failed answer.
    asking = reply.after.asking
    if asking.failures + asking.sidesteps == 1 and _wants_a_field(reply.before):
        other = _do_without(reply)
        if other.status == "open":
            return replace(other, asking=replace(other.asking, failures=asking.failures + 1))
    strays = len(reply.frame.text) >= _OFF_TOPIC and not reply.frame.marks
    return reply.asking(failures=asking.failures + 1, preface="off_topic" * strays).after


def _wants_a_field(state: CallState) -> bool:
    return bool(state.prompt and state.prompt.kind == "ask" and state.prompt.field != WHOLE)


def _try_again(reply: _Reply) -> CallState:
    return reply.asking(tries=reply.after.asking.tries + 1).after


def _go_on(reply: _Reply) -> CallState:
    return _try_again(reply.asking(failures=0))


def _wait(reply: _Reply) -> CallState:
    return _try_again(reply.asking(preface="wait", checking=reply.before.asking.checking))


def _repeat(reply: _Reply) -> CallState:
    return _try_again(reply.asking(checking=reply.before.asking.checking))


def _do_without(reply: _Reply) -> CallState:
    prompt = reply.before.prompt
    if not prompt or prompt.field == WHOLE:
        return _fail(reply)
    lacking = (*reply.after.asking.lacking, prompt.field)
    after = reply.asking(lacking=lacking, failures=0, sidesteps=0, preface="fine").after
    return replace(after, status="handed_over") if is_stuck(after.address, after.asking) else after


def _save(reply: _Reply) -> CallState:
    """Only what was read is saved. A yes to less than all of it just goes on."""
    address = reply.after.address
    if reply.after.gathered.vouched == address.formatted() and verdict(address) == "accept":
        return replace(reply.after, status="confirmed")
    return _go_on(reply)


def _reopen(reply: _Reply) -> CallState:
    read = coverage(reply.before.address)
    return replace(_go_on(reply.asking(read=read)), status="open")


def _cancel(reply: _Reply) -> CallState:
    return replace(reply.after, status="cancelled")


def _cancel_if_plain(reply: _Reply) -> CallState:
    is_plain = reply.frame.acts["cancel"] >= _PLAIN and reply.before.status == "open"
    if is_plain or not reply.after.address.parts:
        return _cancel(reply)
    return _offer_to_cancel(reply)


def _offer_to_cancel(reply: _Reply) -> CallState:
    return _go_on(reply.asking(checking="cancel"))


def _decline(reply: _Reply) -> CallState:
    """Go on without the phone, since 不留了 seldom cancels more than that."""
    return (_offer_to_cancel if reply.frame.acts["cancel"] >= _PLAIN else _do_without)(reply)


def _offer_to_restart(reply: _Reply) -> CallState:
    checking = "restart" if reply.after.address.parts else None
    return replace(_go_on(reply.asking(checking=checking)), status="open")


def _restart(reply: _Reply) -> CallState:
    after = reply.after
    gathered = Gathered(contact=after.gathered.contact, others=after.gathered.others)
    gathered = replace(gathered, since=after.turns + 1)
    asking = Asking(tries=after.asking.tries + 1)
    return replace(after, status="open", gathered=gathered, asking=asking)


def _hand_over(reply: _Reply) -> CallState:
    return replace(reply.after, status="handed_over")


_Response = Callable[[_Reply], CallState]
_IN_ANY_CASE: Mapping[Act, _Response] = {
    "wait": _wait,
    "repeat": _repeat,
    "disown": _offer_to_restart,
    "cancel": _cancel_if_plain,
    "hand_over": _hand_over,
}
# For a turn that left the address as it was. A row is what the bot last asked for, or the
# status where it asked none. An act that its row lacks is a failure, or nothing once it has ended.
_TABLE: Mapping[str, Mapping[Act, _Response]] = {
    "ask": {**_IN_ANY_CASE, "none": _do_without},
    "contact": {**_IN_ANY_CASE, "none": _do_without, "no": _do_without, "cancel": _decline},
    "check": {**_IN_ANY_CASE, "yes": _save, "no": _reopen},
    "mend": {**_IN_ANY_CASE, "yes": _go_on},
    "cancel": {**_IN_ANY_CASE, "yes": _cancel, "cancel": _cancel, "no": _go_on, "inform": _go_on},
    "restart": {
        **_IN_ANY_CASE,
        "yes": _restart,
        "disown": _restart,
        "no": _go_on,
        "inform": _go_on,
    },
    "confirmed": {**_IN_ANY_CASE, "wait": _stay, "repeat": _stay, "no": _reopen},
    "cancelled": {"hand_over": _hand_over},
    "handed_over": {},
}


def respond(before: CallState, after: CallState, frame: Frame) -> CallState:
    """`after` is `before` with the turn tracked and the address judged."""
    if not after.is_led_by_engine:
        return _beside_an_agent(before, after, frame)
    reply = _Reply(before, after, frame).asking(preface="", checking=None)
    situation = _situation(before)
    if _has_moved(before.address, after.address) and "hand_over" not in (frame.act, situation):
        state = _after_a_change(reply) if situation != "handed_over" else reply.after
    else:
        otherwise = _stay if not before.prompt else _go_on if _gave_some(reply) else _fail
        state = _TABLE[situation].get(frame.act, otherwise)(reply)
    spent = state.asking.failures >= MOST_FAILURES or state.asking.tries >= MOST_TRIES
    return replace(state, status="handed_over") if spent and state.status == "open" else state


def _situation(state: CallState) -> str:
    if not state.prompt:
        return state.status
    return "contact" if state.prompt.field in CONTACT_KEYS else state.prompt.kind


def _has_moved(before: Address, after: Address) -> bool:
    return coverage(before) != coverage(after) or ("unapplied" in after.causes) > (
        "unapplied" in before.causes
    )


def _gave_some(reply: _Reply) -> bool:
    """Part of a phone number, say, or which part it is that is wrong."""
    before, after = ((s.gathered.contact, doubts(s.address)) for s in (reply.before, reply.after))
    return before != after


def _after_a_change(reply: _Reply) -> CallState:
    """What the caller heard read back, and let pass, need not be read again."""
    before, prompt = reply.before, reply.before.prompt
    if before.status == "confirmed" or (
        prompt and prompt.kind == "check" and prompt.field == WHOLE
    ):
        reply = reply.asking(read=coverage(before.address))
    is_sidestep = _would_ask_again(reply)
    reply = reply.asking(failures=0, sidesteps=is_sidestep * (before.asking.sidesteps + 1))
    is_the_second = is_sidestep and before.asking.failures + before.asking.sidesteps
    if is_the_second and (other := _do_without(reply)).status == "open":
        reply = reply._replace(after=other).asking(preface="")
    grew = len(coverage(reply.after.address)) > len(coverage(before.address))
    return replace(reply.after if grew else _try_again(reply), status="open")


def _would_ask_again(reply: _Reply) -> bool:
    asked, after = reply.before.prompt, reply.after
    if not (asked and _wants_a_field(reply.before)) or after.address.part(asked.field):
        return False
    prompt = next_prompt(after.address, after.asking, by_bot=True)
    return (prompt.kind, prompt.field) == (asked.kind, asked.field)


def _beside_an_agent(before: CallState, after: CallState, frame: Frame) -> CallState:
    """A person leads the call, so nothing is counted, and only a person ends a hand-over."""
    address = after.address
    moved = before.address.gist() != address.gist()
    is_agreed = bool(address.details) and all(part.confirmed for part in address.details)
    if (
        frame.act == "yes"
        and before.gathered.offered
        and is_agreed
        and verdict(address) == "accept"
    ):
        gathered = replace(after.gathered, vouched=address.formatted())
        return replace(after, status="confirmed", gathered=gathered)
    if frame.acts.get("cancel", 0) >= _PLAIN and not moved:
        return replace(after, status="cancelled")
    is_undone = moved or (before.status == "confirmed" and address.doubted)
    return replace(after, status="open") if is_undone and before.status != "handed_over" else after
