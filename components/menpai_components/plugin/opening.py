"""How a call starts: from an address on file, from the message that opened the form, or blank.

The policy works it out, to have the first question ready, and the listener stores those very steps.
"""

import logging
from typing import NamedTuple

from msgspec import Struct

from address_models.caches import brief_cache
from menpai import InputError
from menpai.call.state import CallState
from menpai.call.step import Stepped, bot_line, stepped
from menpai.gazetteer.region import region_names
from menpai_components.plugin.settings import Wanted
from menpai_db.records import CallRecord, Start

logger = logging.getLogger(__name__)

# The policy asks before each action of the bot, and the listener at the caller's next message.
_REMEMBERED = 512


class Given(Struct, frozen=True, omit_defaults=True):
    on_file: str | None = None
    volunteered: str | None = None


class Opening(NamedTuple):
    given: Given
    start: Start
    started: CallState
    steps: tuple[Stepped, ...]

    @property
    def state(self) -> CallState:
        return self.steps[-1].state

    @property
    def question(self) -> str:
        return self.steps[-1].turn["text"]

    def enter(self, record: CallRecord) -> None:
        if self.start.is_given:
            record.act("start", self.start.action, self.started)
        for state, turn, _ in self.steps:
            record.enter(state, turn, None if turn["bot"] else "opening")


def opening(wanted: Wanted, given: Given | None = None) -> Opening:
    """From whichever of the two hold an address. Nothing is stored."""
    given = given or Given()
    silent = _before_the_caller(wanted, given.on_file)
    spoken = given.volunteered and _with_message(wanted, given.on_file, given.volunteered)
    if not spoken or spoken.state.status != "open":
        return silent
    gives_address = spoken.state.address.formatted() not in ("", silent.state.address.formatted())
    return spoken if gives_address else silent


@brief_cache(_REMEMBERED)
def _before_the_caller(wanted: Wanted, on_file: str | None) -> Opening:
    start = Start(on_file, region_names(wanted.region), wanted.purpose)
    try:
        started = start.applied_to(CallState())
    except InputError as error:
        if not on_file:
            raise
        logger.warning("The address on file is passed over: %s", error)
        return _before_the_caller(wanted, None)
    return Opening(Given(on_file), start, started, (_asked(started),))


@brief_cache(_REMEMBERED)
def _with_message(wanted: Wanted, on_file: str | None, message: str) -> Opening | None:
    silent = _before_the_caller(wanted, on_file)
    # With nothing on file to read back, the caller has the first turn.
    earlier = silent.steps if silent.given.on_file else ()
    try:
        heard = stepped(silent.state if earlier else silent.started, message, "caller")
    except InputError:
        return None
    given = Given(silent.given.on_file, message)
    return silent._replace(given=given, steps=(*earlier, heard, _asked(heard.state)))


def _asked(state: CallState) -> Stepped:
    return stepped(state, bot_line(state), "bot")
