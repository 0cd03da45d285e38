"""A turn's frame: the tagger's reading of its words, or what its keys stand for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from address_models.labels import ADDRESS_LABELS, Act, Speaker
from address_models.tagger.context import Said
from address_models.tagger.frames import Frame, Marked
from menpai import models
from menpai.call.alternatives import weighed
from menpai.call.claims import claims
from menpai.call.gathered import Claim
from menpai.call.state import CallState
from menpai.numbers import DEFAULT_SUFFIXES
from menpai.result import WHOLE
from menpai.spans import overlap

# A yes and a hand-over have to be more than the likeliest act. A yes to the bot's read-back saves
# with no judge, and once it has read back a change the tagger is apt to expect one.
_SURE, _SURE_TO_SAVE, _SURE_AFTER_A_CHANGE = 0.7, 0.92, 0.98
_SURELY_ANOTHER, _MAY_BE_A_NAME = 0.7, 0.25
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
    frame = _pressed(said.text, state) or _made_sure(_read(said, state.window), state)
    if not state.address.parts:
        frame = _with_the_only_address(frame)
    if state.prompt and state.prompt.field == "name":
        frame = _with_a_bare_name(frame)
    found = weighed(claims(frame, state.turns), said.text, alternatives)
    return Heard(frame, list(found), state.turns, said.speaker, not state.has_human_agent)


def _read(said: Said, window: Sequence[Said]) -> Frame:
    frame = models.tagger().read(said, window)
    if len(marks := frame.marks) > 2 * _MARKS_AT_EACH_END:
        kept = [*marks[:_MARKS_AT_EACH_END], *marks[-_MARKS_AT_EACH_END:]]
        return frame._replace(marks=kept, overlooked=1)
    return frame


def _with_the_only_address(frame: Frame) -> Frame:
    """With no address so far, one that is only just another is the call's, and as unsure."""
    others = [mark for mark in frame.marks if mark.label == "other" and mark.speaker == "caller"]
    has_its_own = any(mark.label in ADDRESS_LABELS for mark in frame.marks)
    if has_its_own or not others or (last := others[-1]).probability >= _SURELY_ANOTHER:
        return frame
    inside = [span for span in frame.entities if overlap(span, last)]
    parts = [
        Marked(*span, "stated", _SURELY_ANOTHER) for span in inside if span.label in ADDRESS_LABELS
    ]
    marks = sorted([*(mark for mark in frame.marks if mark != last), *parts])
    return frame._replace(marks=marks) if len(parts) > 1 else frame


def _with_a_bare_name(frame: Frame) -> Frame:
    """The frame with the whole answer as the name that was asked for, if it may well be one."""
    length = len(frame.text.rstrip("。.！!，, "))
    chance = min(frame.in_a_mark[:length], default=0)
    if frame.marks or frame.act != "inform" or chance < _MAY_BE_A_NAME:
        return frame
    return frame._replace(marks=[Marked(0, length, "name", "stated", chance)])


def _made_sure(frame: Frame, state: CallState) -> Frame:
    """An act that is not sure enough is none. A yes is less sure if it may hold a change."""
    act, prompt = frame.act, state.prompt
    chance, least = frame.acts[act], _SURE if act in ("yes", "hand_over") else 0
    if act == "yes":
        chance *= 1 - frame.overlooked
        if prompt and (prompt.kind, prompt.field) == ("check", WHOLE):
            least = _SURE_AFTER_A_CHANGE if state.asking.read else _SURE_TO_SAVE
    if chance < least:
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
