"""A call's state: a plain value that msgspec can save and load."""

from msgspec import Struct

from menpai.call.edits import Edit
from menpai.call.hearing.heard import Role, Tail
from menpai.evidence import Evidence
from menpai.questions import Asking, Prompt
from menpai.result import Speaker, Status


class CallState(Struct, frozen=True, omit_defaults=True):
    status: Status = "open"
    turns: int = 0
    mentions: Evidence = ()
    edits: tuple[Edit, ...] = ()
    contact: Evidence = ()
    # Old and senders' addresses, written out.
    others: tuple[str, ...] = ()
    # `mentions` are of such an address, which stands in until another is given.
    stand_in: Role | None = None
    # The caller corrected something that the engine could not follow through.
    unsettled: bool = False

    # The question that the next turn answers, and the turn that put it, if one did.
    prompt: Prompt | None = None
    prompt_turn: int | None = None
    prompt_role: Role | None = None
    # Characters that the agent spelled in that question.
    offered: str = ""
    tail: Tail | None = None
    last_speaker: Speaker | None = None
    # Once a person has spoken as the agent, the engine's own questions are only suggestions.
    has_human_agent: bool = False
    asking: Asking = Asking()
