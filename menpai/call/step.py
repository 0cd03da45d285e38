"""One step of a call, and what the call then amounts to."""

from msgspec.structs import replace

from menpai import models
from menpai.address import Address
from menpai.call import agent
from menpai.call.assemble import derive
from menpai.call.interpret import interpret
from menpai.call.replies import answer
from menpai.call.state import CallState
from menpai.language import wording
from menpai.limits import LONGEST_TURN, MOST_TURNS, InputError, check_text
from menpai.questions import Prompt, next_prompt
from menpai.report import report
from menpai.result import Result, Speaker, Turn, entity


def step(state: CallState, text: str, speaker: Speaker | None) -> tuple[CallState, Turn]:
    check_text(text, "the turn", LONGEST_TURN)
    if speaker not in ("agent", "caller", None):
        raise InputError(f"the speaker must be 'agent', 'caller' or None, not {speaker!r}")
    if state.turns >= MOST_TURNS:
        raise InputError(f"the call has reached the limit of {MOST_TURNS} turns")
    turn: Turn = {"speaker": speaker, "text": text, "entities": []}
    if speaker == "agent" and text == bot_line(state):
        # The engine's own words are no evidence, or a yes would confirm a re-reading of them.
        prompt = _own_prompt(state, derive(state))
        return replace(state, turns=state.turns + 1, prompt=prompt, prompt_turn=state.turns), turn

    entities = models.tagger().tag(text)
    turn["entities"] = [entity(text, *found[:3]) for found in entities]
    asked = state.prompt.field if state.prompt and state.prompt.kind != "check" else None
    heard = interpret(text, entities, state.turns, speaker, None if speaker == "agent" else asked)
    state = replace(state, has_human_agent=state.has_human_agent or speaker != "caller")
    state = agent.with_statement(state, heard) if speaker == "agent" else answer(state, heard)
    if speaker != "caller":
        state = agent.with_question(state, heard, speaker)
    elif state.has_human_agent:
        state = replace(state, prompt=None, prompt_turn=None)
    else:
        state = replace(state, prompt=_own_prompt(state, derive(state)), prompt_turn=None)
    return replace(state, turns=state.turns + 1, phone=heard.phone or state.phone), turn


def summarise(state: CallState, call_id: str | None) -> Result:
    address = derive(state)
    return report(address, _own_prompt(state, address), call_id, state.status)


def bot_line(state: CallState) -> str:
    """What a bot says now: the question, or else how the call ended."""
    address = derive(state)
    prompt = _own_prompt(state, address)
    return prompt.text if prompt else wording(state.status, place=address.formatted())


def warm_up() -> None:
    """Load all that a turn may need, so that the first caller does not wait for it."""
    step(CallState(), "杭州市余航区文一西路九百六十九号", "caller")


def _own_prompt(state: CallState, address: Address) -> Prompt | None:
    if state.status != "open":
        return None
    return next_prompt(address, again=state.failures > 0, refused=state.refused)
