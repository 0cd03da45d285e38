"""What a human agent's turn does to the call."""

from msgspec.structs import replace

from menpai.call import revising
from menpai.call.assemble import derive
from menpai.call.intents import asked_field
from menpai.call.interpret import Heard
from menpai.call.state import CallState
from menpai.evidence import PLACE
from menpai.language import cue
from menpai.questions import WHOLE, Prompt
from menpai.result import Speaker

# An echo has at most this many characters besides its entities and its courtesies.
_ECHO_WORDS = 3


def with_statement(state: CallState, heard: Heard) -> CallState:
    """A road or shop that the agent only talks about, such as a branch to visit, is no evidence."""
    mentions = heard.mentions
    if not _reads_back(heard):
        mentions = [m for m in mentions if m.label == PLACE and state.status != "confirmed"]
    new = replace(state, mentions=revising.add(state.mentions, mentions, ()))
    if state.status == "confirmed" and derive(new).gist() != derive(state).gist():
        return replace(new, status="open")
    return new


def with_question(state: CallState, heard: Heard, speaker: Speaker | None) -> CallState:
    """The turn is the agent's, or of an unknown speaker."""
    if field := asked_field(heard.words):
        return replace(state, prompt=Prompt("ask", field), prompt_turn=state.turns)
    checks = _reads_back(heard) if speaker else cue("<tag_question>").search(heard.words)
    if checks and heard.claims:
        return replace(state, prompt=Prompt("check", WHOLE), prompt_turn=state.turns)
    return replace(state, prompt=None, prompt_turn=None)


def _reads_back(heard: Heard) -> bool:
    rest = cue("<pause>|<filler>|<agreement>|<courtesy>").sub("", heard.words)
    is_echo = len(rest) <= _ECHO_WORDS or bool(asked_field(heard.words))
    return is_echo or bool(cue("<read_back>").search(heard.words))
