"""One step of a call, and what the call then amounts to."""

from functools import lru_cache

from msgspec.structs import replace

from address_models.tagger.runner import Tagged
from menpai import models
from menpai.address import Address
from menpai.call import agent
from menpai.call.assemble import derive
from menpai.call.hearing.heard import Context, Heard
from menpai.call.hearing.intents import likely_speaker
from menpai.call.hearing.interpret import interpret
from menpai.call.replies import answer
from menpai.call.state import CallState
from menpai.language import cue, wording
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

    @lru_cache
    def tag(words: str) -> list[Tagged]:
        return models.tagger().tag(words)

    turn["entities"] = [entity(text, *found[:3]) for found in tag(text)]
    state = replace(state, has_human_agent=state.has_human_agent or speaker != "caller")
    state = _after(state, interpret(text, _context(state, text, speaker), tag))
    return replace(state, turns=state.turns + 1), turn


def _context(state: CallState, text: str, speaker: Speaker | None) -> Context:
    voice = speaker or likely_speaker(text, state.last_speaker)
    known = frozenset(key for key, value in derive(state).values().items() if value)
    context = Context(state.turns, voice, known=known, labelled=speaker is not None)
    if voice == "agent":
        return context
    checking = state.prompt is not None and state.prompt.kind != "ask"
    asked = state.prompt.field if state.prompt and state.prompt.kind != "check" else None
    return context._replace(asked=asked, checking=checking, role=state.prompt_role, tail=state.tail)


def _after(state: CallState, heard: Heard) -> CallState:
    voice = heard.context.speaker
    state = replace(state, last_speaker=voice)
    if voice == "agent":
        return agent.with_question(agent.with_statement(state, heard), heard)
    state = answer(state, heard)
    is_filler = not cue("<gap>").sub("", heard.text)
    state = replace(state, tail=state.tail if is_filler else heard.tail)
    if not state.has_human_agent:
        return replace(state, prompt=_own_prompt(state, derive(state)), prompt_turn=None)
    if not is_filler:
        # The rest of another address may follow, with no new question.
        role = heard.others_role if not heard.claims else None
        state = replace(state, prompt=None, prompt_turn=None, prompt_role=role, offered="")
    return state if voice else agent.with_question(state, heard)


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
    step(CallState(), "杭州市余航区文一西路九百六十九号翠竹苑", "caller")


def _own_prompt(state: CallState, address: Address) -> Prompt | None:
    if state.status != "open":
        return None
    return next_prompt(address, state.asking, by_bot=not state.has_human_agent)
