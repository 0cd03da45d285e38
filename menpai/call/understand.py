"""A turn's frame: the tagger's reading of its words, or what its keys stand for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from address_models.labels import Act, Speaker
from address_models.tagger.context import Said
from address_models.tagger.frames import Frame, Marked
from menpai import models
from menpai.call.alternatives import weighed
from menpai.call.claims import claims
from menpai.call.gathered import Claim
from menpai.call.state import CallState
from menpai.numbers import DEFAULT_SUFFIXES
from menpai.questions import Prompt
from menpai.result import WHOLE

# These end the bot's part, so each has to be more than the likeliest act.
_SURE: Mapping[Act, float] = {"yes": 0.7, "hand_over": 0.7}
# A yes to the bot's read-back saves the address with no judge.
_SURE_TO_SAVE: Mapping[Act, float] = {**_SURE, "yes": 0.92}
# No address has so many parts, and each is compared with all the others.
_MARKS_AT_EACH_END = 30
_KEYS = re.compile("([0-9]+)#?")
_ANSWERS: Mapping[str, Act] = {"1": "yes", "2": "no"}


class Heard(NamedTuple):
    frame: Frame
    claims: Sequence[Claim]
    turn: int
    # The speaker as it was given. The frame has the tagger's guess where it was not.
    told: Speaker | None
    # No person is the agent, so every change will be read back.
    by_bot: bool


def understand(state: CallState, said: Said, alternatives: Sequence[str] = ()) -> Heard:
    frame = _pressed(said.text, state) or _made_sure(_read(said, state.window), state.prompt)
    found = weighed(claims(frame, state.turns), said.text, alternatives)
    return Heard(frame, list(found), state.turns, said.speaker, not state.has_human_agent)


def _read(said: Said, window: Sequence[Said]) -> Frame:
    frame = models.tagger().read(said, window)
    if len(marks := frame.marks) > 2 * _MARKS_AT_EACH_END:
        kept = [*marks[:_MARKS_AT_EACH_END], *marks[-_MARKS_AT_EACH_END:]]
        return frame._replace(marks=kept, overlooked=1)
    return frame


def _made_sure(frame: Frame, prompt: Prompt | None) -> Frame:
    """An act that is not sure enough is none. A yes is less sure if it may hold a change."""
    act, saves = frame.act, prompt and (prompt.kind, prompt.field) == ("check", WHOLE)
    chance = frame.acts[act] * (1 - frame.overlooked if act == "yes" else 1)
    if chance < (_SURE_TO_SAVE if saves else _SURE).get(act, 0):
        return frame._replace(acts={**frame.acts, act: 0, "inform": frame.acts[act]})
    return frame


def _pressed(text: str, state: CallState) -> Frame | None:
    """A turn of digits alone, to the bot, where they can be nothing else."""
    if state.has_human_agent or not (keys := _KEYS.fullmatch(text)):
        return None
    digits, prompt = keys[1], state.prompt
    if digits == "0":
        return Frame(text, acts={"hand_over": 1})
    if not prompt or prompt.wants_yes_or_no:
        return Frame(text, acts={_ANSWERS[digits]: 1}) if digits in _ANSWERS else None
    if prompt.field in (*DEFAULT_SUFFIXES, "phone"):
        return Frame(text, [Marked(0, len(digits), prompt.field)])
    return None
