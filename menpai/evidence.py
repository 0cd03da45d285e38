"""A mention: one thing that somebody said or wrote about the address."""

from typing import Literal, NamedTuple

from msgspec import Struct

from menpai.result import Speaker
from menpai.spans import overlap

PLACE = "place"
NOTE = "note"
# By its label, the level of a name that the deployment's own list may locate.
LISTED = {"road": "listed road", "poi": "listed estate", None: "listed"}
# As the level of a place: a development zone, whose name may tell where it lies.
ZONE = "zone"
# From this weight up a place is a claim, which the chosen path must explain. Less only breaks ties.
FIRM = 0.5
# Enough to fill a level, as a guess, and too little to dispute what was said.
A_HINT = 0.45
# Evidence is bounded, so that a turn costs little more late in a call than early.
MOST_MENTIONS = 150

Stance = Literal["stated", "confirmed", "denied", "edited"]


class Words(NamedTuple):
    turn: int | None
    start: int
    end: int


class Mention(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`label` is a key of the address, or PLACE for a name that the gazetteer is to resolve."""

    label: str
    heard: str
    value: str
    start: int
    end: int
    weight: float
    turn: int | None = None
    speaker: Speaker | None = None
    stance: Stance = "stated"
    level: str | None = None
    # The caller said how it is written, or insisted on it.
    spelled: bool = False
    # The tagger's probability for it.
    chance: float = 1
    # What the recogniser may as well have heard.
    rivals: tuple[str, ...] = ()
    # Where its words are, if it began in an earlier turn, or its turn was cleaned.
    sources: tuple[Words, ...] = ()
    # Of the division that an agent picked among its namesakes.
    code: str = ""

    @property
    def is_typed(self) -> bool:
        """An agent's edit, which lies in no text."""
        return self.start < 0 and self.speaker is None and self.turn is None

    @property
    def words(self) -> tuple[Words, ...]:
        return self.sources or (Words(self.turn, self.start, self.end),)

    @property
    def is_joined(self) -> bool:
        return len(self.sources) > 1

    @property
    def when(self) -> tuple[int, int]:
        return self.turn or 0, self.start

    def overlaps(self, other: "Mention") -> bool:
        return self.turn == other.turn and overlap(self, other)

    def precedes(self, other: "Mention") -> bool:
        return (self.turn or 0, self.end) <= (other.turn or 0, other.start)

    @property
    def is_claim(self) -> bool:
        return self.label != PLACE or (self.weight >= FIRM and self.level != ZONE)

    @property
    def is_exact(self) -> bool:
        """It was spelled out, agreed to or typed, and so is no mishearing of another name."""
        return self.spelled or self.stance in ("confirmed", "edited")

    @property
    def is_hearsay(self) -> bool:
        """Said by the agent, and not agreed to."""
        return self.speaker == "agent" and self.stance != "confirmed"

    @property
    def is_own(self) -> bool:
        """The caller stands by it."""
        return self.stands and not self.is_hearsay

    @property
    def stands(self) -> bool:
        return self.is_claim and self.stance != "denied"


Evidence = tuple[Mention, ...]
