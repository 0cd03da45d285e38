"""What a human agent's turn does to the call."""

from msgspec.structs import replace

from menpai.call import moving, revising
from menpai.call.assemble import derive
from menpai.call.hearing.asides import as_an_aside
from menpai.call.hearing.heard import OTHER, Heard
from menpai.call.hearing.intents import asked_field
from menpai.call.hearing.standing import role_cues
from menpai.call.mending import mend
from menpai.call.state import CallState
from menpai.evidence import NOTE, PLACE, Mention
from menpai.language import cue
from menpai.questions import WHOLE, Prompt

# An echo has at most this many characters besides its entities and its courtesies.
_ECHO_WORDS = 3
_SHORT_TURN = 12


def with_statement(state: CallState, heard: Heard) -> CallState:
    """A road or shop that the agent only talks about, such as a branch to visit, is no evidence."""
    before = derive(state).gist()
    state = moving.with_others(state, heard)
    if heard.others and heard.is_destination:
        state = moving.make_way(state, heard)
    bare = Heard(heard.context._replace(checking=True), heard.text, "", None, heard.mentions, [])
    mentions = mend(bare, state.mentions, "", None).heard.mentions
    mentions = [
        m
        for m in mentions
        if m.label != NOTE and m.stance != "denied" and not _is_set_aside(m.value, state)
    ]
    if heard.context.labelled and not _reads_back(heard):
        mentions = [as_an_aside(m) for m in mentions if m.label == PLACE]
    state = replace(state, mentions=revising.add(state.mentions, mentions, ()))
    if state.status == "confirmed" and derive(state).gist() != before:
        return replace(state, status="open")
    return state


def _is_set_aside(value: str, state: CallState) -> bool:
    """The agent may well speak of the old address again: 朝阳那个就不送了."""
    is_current = any(mention.value == value and mention.stands for mention in state.mentions)
    return not is_current and any(value in address for address in state.others)


def with_question(state: CallState, heard: Heard) -> CallState:
    """The turn is the agent's, or of an unknown speaker."""
    words = heard.words
    is_plain = len(heard.text) <= _SHORT_TURN and not heard.claims
    if is_plain and cue("<backchannel>*").fullmatch(heard.text):
        return state
    prompt = _prompt(heard)
    if len(heard.text) > _SHORT_TURN or (prompt and prompt.kind == "ask" and heard.claims):
        state = replace(state, tail=None)
    offered = "".join(spelling.character for spelling in heard.spellings)
    role = max(role_cues(words), default=(0, None))[1]
    if role == "former" and cue("还[是在住寄送]|跟.{0,6}一样").search(words):
        # 还是原来的地址吗 asks about the present one.
        role = None
    state = replace(state, prompt_turn=state.turns, prompt_role=role, offered=offered)
    return replace(state, prompt=prompt)


def _prompt(heard: Heard) -> Prompt | None:
    words = heard.words
    field = asked_field(words, heard.context.known | {m.label for m in heard.claims})
    # 房号还是1102吗 names a field, and asks for a yes.
    if field and not any(m.label == field for m in heard.claims):
        return Prompt("ask", field)
    is_agent = heard.context.speaker == "agent"
    checks = _reads_back(heard) if is_agent else cue("<tag_question>").search(words)
    if checks and (heard.claims or heard.others):
        return Prompt("check", WHOLE)
    if cue("<other_numbers>").search(heard.text) or any(map(_is_a_date, heard.mentions)):
        return Prompt("ask", OTHER)
    return Prompt("ask", WHOLE) if cue("<asks_address>").search(words) else None


def _is_a_date(mention: Mention) -> bool:
    return mention.aside and bool(cue("(?:[12]?[0-9]|3[01])号").fullmatch(mention.value))


def _reads_back(heard: Heard) -> bool:
    """The words that count are those of the sentences that hold the address."""
    if cue("(?:可以|建议您?|请您?)[到去]|前往|<own_premises>").search(heard.words):
        return False
    kinds = {(mention.label, mention.level) for mention in heard.claims}
    rest = cue("<gap>|<agreement>|<courtesy>|<frame>").sub("", heard.words)
    is_echo = len(rest) <= _ECHO_WORDS or bool(asked_field(heard.words, ()))
    return is_echo or len(kinds) > 2 or bool(cue("<read_back>").search(heard.words))
