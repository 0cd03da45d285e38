"""How a call starts: from an address on file, from the message that opened the form, or blank."""

import logging
from functools import lru_cache

from msgspec import Struct

from menpai import CallResult, InputError
from menpai.call.editing import start_from
from menpai.call.state import CallState
from menpai.call.step import bot_line, step, summarise

logger = logging.getLogger(__name__)


class Start(Struct, frozen=True, omit_defaults=True):
    on_file: str | None = None
    volunteered: str | None = None


# The policy asks before each action of the bot, and mostly about the same message.
@lru_cache(maxsize=32)
def plan(on_file: str | None, message: str | None) -> tuple[Start, str]:
    """Whichever of the two hold an address, and the first question. Nothing is stored."""
    try:
        before = state_at(Start(on_file))
    except InputError as error:
        logger.warning("The address on file is passed over: %s", error)
        return plan(None, message)
    start = Start(on_file, message if message and _gives_address(before, message) else None)
    # Just after the bot has spoken, its line is still the same question.
    return start, bot_line(state_at(start))


def state_at(start: Start) -> CallState:
    """The steps are those that the call service takes when the call is stored."""
    state = CallState()
    if start.on_file:
        state = start_from(state, start.on_file)
    if start.on_file or not start.volunteered:
        state = _asked(state)
    if start.volunteered:
        state = _asked(step(state, start.volunteered, "caller")[0])
    return state


def preview(state: CallState, text: str) -> CallResult:
    state, turn = step(state, text, "caller")
    return {**summarise(state, None), "turns": [turn]}


def _asked(state: CallState) -> CallState:
    return step(state, bot_line(state), "bot")[0]


def _gives_address(before: CallState, message: str) -> bool:
    try:
        after = preview(before, message)
    except InputError:
        return False
    known = summarise(before, None)["formatted"]
    return after["status"] == "open" and after["formatted"] not in (None, known)
