"""One step of a call: understand, track, assemble, judge and respond. And what it amounts to."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from address_models.tagger.context import Said, after
from address_models.tagger.frames import Frame
from menpai.call.assemble import assemble
from menpai.call.edit_evidence import as_edited, parted
from menpai.call.judge import judge
from menpai.call.policy import respond
from menpai.call.standing import after_a_turn, after_the_bots_line, without_the_old_address
from menpai.call.state import CallState
from menpai.call.track import track
from menpai.call.understand import understand
from menpai.cleaning import clean
from menpai.language import wording
from menpai.limits import LONGEST_TURN, MOST_TURNS, InputError, check_alternatives, check_text
from menpai.questions import Prompt, as_context, next_prompt
from menpai.report import report
from menpai.result import Result, Turn, Voice, entity


class Stepped(NamedTuple):
    state: CallState
    turn: Turn
    frame: Frame


def step(
    state: CallState, text: str, speaker: Voice | None, alternatives: Sequence[str] = ()
) -> tuple[CallState, Turn]:
    return stepped(state, text, speaker, alternatives)[:2]


def stepped(
    state: CallState, text: str, speaker: Voice | None, alternatives: Sequence[str] = ()
) -> Stepped:
    """With the frame, for one who has yet to decide whether the turn belongs to the call."""
    check_text(text, "the turn", LONGEST_TURN)
    check_alternatives(alternatives)
    if speaker not in ("agent", "caller", "bot", None):
        raise InputError(f"the speaker must be 'agent', 'caller', 'bot' or None, not {speaker!r}")
    if state.turns >= MOST_TURNS:
        raise InputError(f"the call has reached the limit of {MOST_TURNS} turns")
    # A telephone system's own transcript may well call the bot an agent.
    if speaker == "bot" or (speaker == "agent" and text == bot_line(state)):
        state = after_the_bots_line(replace(_having_said(state, text), turns=state.turns + 1))
        line: Turn = {"speaker": "agent", "bot": True, "text": text, "entities": []}
        return Stepped(state, line, Frame(text))
    if speaker != "caller":
        state = replace(state, has_human_agent=True, prompt=None)
    elif state.is_led_by_engine and not state.is_said:
        state = _having_said(state, bot_line(state))

    cleaned = clean(text)
    said = Said(cleaned.text, speaker)
    heard = understand(state, said, [clean(other).text for other in alternatives])
    frame, evidence = heard.frame, as_edited(state.gathered, state.edits)
    tracked = track(evidence, state.address, state.prompt, heard).as_given(state.turns, cleaned)
    gathered, edits = parted(state.gathered, state.edits, tracked, state.turns)
    new = settled(state, replace(state, gathered=gathered, edits=edits))
    new = after_a_turn(state, settled(new, respond(state, new, frame)))
    window = after(state.window, said)
    new = replace(new, turns=state.turns + 1, window=window, is_said=False, prompt=None)
    entities = [entity(text, *cleaned.given(a, b), label) for a, b, label in frame.entities]
    turn: Turn = {"speaker": speaker, "bot": False, "text": text, "entities": entities}
    if alternatives:
        turn["alternatives"] = list(alternatives)
    return Stepped(new, turn, frame)


def settled(before: CallState, state: CallState) -> CallState:
    """`state` with its address, which is assembled again only if its evidence has changed."""
    if state.gathered.since != before.gathered.since:
        state = without_the_old_address(state)
    old, new = ((s.gathered.mentions, s.gathered.contact, s.edits) for s in (before, state))
    if old == new and before.gathered == state.gathered:
        return state
    address = state.address if old == new else assemble(state.gathered, state.edits, state.region)
    return replace(state, address=judge(address, state.gathered))


def _having_said(state: CallState, line: str) -> CallState:
    """The engine's own words are context, and no evidence: a yes confirms what they stood for."""
    prompt = _next_prompt(state)
    if prompt and line != prompt.text:
        # A stored transcript may have read out another address than the engine has now.
        unread = {v for _, v in prompt.covers if v and v in prompt.text and v not in line}
        prompt = replace(prompt, covers=tuple(c for c in prompt.covers if c[1] not in unread))
    words = as_context(prompt, state.asking) if prompt and line == prompt.text else line
    window = after(state.window, Said(words, "agent"))
    return replace(state, window=window, is_said=True, prompt=prompt)


def summarise(state: CallState, call_id: str | None) -> Result:
    return {
        **report(state.address, _next_prompt(state), call_id, state.status),
        "ended": state.ended,
        "dismissed": state.dismissed,
        "was_confirmed": state.confirmed_by is not None,
    }


def bot_line(state: CallState) -> str:
    """What a bot says now: the question, or else how the call ended."""
    prompt = _next_prompt(state) if state.status != "handed_over" else None
    return prompt.text if prompt else wording(state.status, place=state.address.formatted())


def warm_up() -> None:
    """Load all that a turn may need, so that the first caller does not wait for it."""
    step(CallState(), "杭州市余航区文一西路九百六十九号翠竹苑", "caller")


def _next_prompt(state: CallState) -> Prompt | None:
    is_with_a_person = state.status == "handed_over" and state.has_human_agent
    if state.status != "open" and not (state.asking.checking or is_with_a_person):
        return None
    return next_prompt(state.address, state.asking, not state.has_human_agent, state.purpose)
