"""What goes into the hearing of a turn, and what comes out."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from menpai.evidence import NOTE, Mention, Words
from menpai.result import Speaker

Intent = Literal[
    "agreement", "refusal", "cancel", "hand_over", "restart", "patience", "repeat", "ignorance"
]
Role = Literal["former", "sender", "destination"]

# As what was asked: a number that is no part of the address.
OTHER = "other"


class Tail(Struct, frozen=True):
    """The end of a caller's turn that the next may complete. `start` is its place in `turn`."""

    text: str
    turn: int
    start: int
    words: tuple[Words, ...]
    asked: str | None
    is_division: bool
    is_name: bool


class Context(NamedTuple):
    turn: int
    speaker: Speaker | None
    asked: str | None = None
    checking: bool = False  # a read-back awaits its answer
    role: Role | None = None  # whose address the question was about
    known: frozenset[str] = frozenset()  # the fields that the call has so far
    tail: Tail | None = None
    labelled: bool = True  # the speaker was given, and not guessed


class Spelling(NamedTuple):
    """文化的文. `misheard` is the 闻 of 闻是文化的文."""

    start: int
    end: int
    character: str
    denied: bool = False
    misheard: str = ""


class DigitEdit(NamedTuple):
    """最后一位是七. `position` counts back from the end if it is negative."""

    start: int
    end: int
    new: str
    old: str = ""
    position: int | Literal["middle"] | None = None
    number: str = ""


class Swap(NamedTuple):
    """不是南路，是北路. With no `old`, it is a name's new ending."""

    start: int
    end: int
    new: str
    old: str = ""


@dataclass
class Heard:
    context: Context
    text: str
    words: str  # the turn without its entities
    intent: Intent | None
    mentions: list[Mention]
    repairs: list[Mention]  # those of `mentions` that are meant to replace something
    others: list[Mention] = field(default_factory=list)  # of an old or a sender's address
    others_role: Role | None = None
    is_destination: bool = False  # `mentions` were set against such an address
    contact: list[Mention] = field(default_factory=list)
    spellings: list[Spelling] = field(default_factory=list)
    digit_edits: list[DigitEdit] = field(default_factory=list)
    swaps: list[Swap] = field(default_factory=list)
    joined: Tail | None = None  # the tail that this turn completed
    tail: Tail | None = None

    @property
    def claims(self) -> list[Mention]:
        """Without asides, notes, and the places that only break ties."""
        return [m for m in self.mentions if m.is_claim and not m.aside and m.label != NOTE]
