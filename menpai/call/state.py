"""A call's state: a plain value that msgspec can save and load."""

from msgspec import Struct

from menpai.call.edits import Edit
from menpai.evidence import Mention
from menpai.questions import Prompt
from menpai.result import Status


class CallState(Struct, frozen=True, omit_defaults=True):
    status: Status = "open"
    turns: int = 0
    mentions: tuple[Mention, ...] = ()
    edits: tuple[Edit, ...] = ()
    phone: str | None = None
    # The question that the next turn answers, and the turn that put it, if one did.
    prompt: Prompt | None = None
    prompt_turn: int | None = None
    failures: int = 0
    # Once a person has spoken as the agent, the engine's own questions are only suggestions.
    has_human_agent: bool = False
    # The caller said no to a read-back, and has not yet said what is wrong.
    refused: bool = False
    # The caller corrected something that the engine could not follow through.
    unsettled: bool = False
