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

# A yes saves an address, so it has to be more than the likeliest act.
_SURE_YES = 0.8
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
    frame = _frame(*said, state.window, state.prompt)
    found = weighed(claims(frame, state.turns), said.text, alternatives)
    return Heard(frame, list(found), state.turns, said.speaker, not state.has_human_agent)


def _frame(
    text: str, speaker: Speaker | None, window: Sequence[Said], prompt: Prompt | None
) -> Frame:
    if prompt and (keys := _KEYS.fullmatch(text)) and (frame := _pressed(text, keys[1], prompt)):
        return frame
    frame = models.tagger().read(Said(text, speaker), window)
    if len(marks := frame.marks) > 2 * _MARKS_AT_EACH_END:
        kept = [*marks[:_MARKS_AT_EACH_END], *marks[-_MARKS_AT_EACH_END:]]
        frame = frame._replace(marks=kept, overlooked=1)
    if frame.act == "yes" and frame.acts["yes"] < _SURE_YES:
        return frame._replace(acts={**frame.acts, "yes": 0, "inform": frame.acts["yes"]})
    return frame


def _pressed(text: str, digits: str, prompt: Prompt) -> Frame | None:
    if digits == "0":
        return Frame(text, acts={"hand_over": 1})
    if prompt.wants_yes_or_no:
        return Frame(text, acts={_ANSWERS[digits]: 1}) if digits in _ANSWERS else None
    if prompt.field in (*DEFAULT_SUFFIXES, "phone"):
        return Frame(text, [Marked(0, len(digits), prompt.field)])
    return None
