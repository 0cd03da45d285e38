"""A call's state: a plain value, and its stored form."""

from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from address_models.tagger.context import Said
from menpai.address import Address
from menpai.call.edits import Edit, Undo
from menpai.call.gathered import Gathered
from menpai.configuration import Purpose
from menpai.gazetteer.region import Region
from menpai.gazetteer.table import Division, division_at
from menpai.questions import Asking, Prompt
from menpai.result import Speaker, Status


class CallState(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    status: Status = "open"
    ended: bool = False
    # A reviewer cancelled it as having no address.
    dismissed: bool = False
    # Whose the last confirmation was, even if it no longer holds.
    confirmed_by: Speaker | None = None
    turns: int = 0
    # The call's own, in place of the deployment's.
    region: Region | None = None
    purpose: Purpose | None = None
    # The latest turns, which the tagger reads the next one after.
    window: tuple[Said, ...] = ()
    gathered: Gathered = Gathered()
    edits: tuple[Edit, ...] = ()
    undos: tuple[Undo, ...] = ()
    # What the evidence and the edits last came to.
    address: Address = field(default_factory=Address)
    asking: Asking = Asking()
    # The engine's line is in the window, and this is the question that it put.
    is_said: bool = False
    prompt: Prompt | None = None
    # Once a person has spoken as the agent, the engine's own questions are only suggestions.
    has_human_agent: bool = False
    # Of a stored call: the last two editors to change it, each with the version that they made.
    # Speech, and an editor with no name, go by "".
    changes: tuple[tuple[str, int], ...] = ()

    @property
    def is_led_by_engine(self) -> bool:
        """The caller answers the engine's line. After the end, only if a bot really said it."""
        return not self.has_human_agent and (self.is_said or not self.ended)

    def changed_since(self, version: int, editor: str | None) -> bool:
        """By anyone but this editor."""
        return any(made > version and not (by and by == editor) for by, made in self.changes)


# A pair, since the first release would take any object for a state, and lose what it held.
_Stored = tuple[Literal[2], CallState]


def dump(state: CallState) -> Any:
    return msgspec.to_builtins((2, state), enc_hook=lambda place: [d.name for d in place.path])


def load(stored: object) -> CallState:
    def as_division(_: type[Division], names: list[str]) -> Division:
        return division_at(*names)

    return msgspec.convert(stored, _Stored, dec_hook=as_division)[1]
