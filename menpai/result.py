"""The result of a parse or a call: plain dictionaries, exactly as they go out in JSON."""

from typing import Literal, TypedDict

Speaker = Literal["agent", "caller"]
# Who speaks a turn that is given to the engine. In a result the bot is an agent.
Voice = Literal["agent", "caller", "bot"]
Status = Literal["open", "confirmed", "cancelled", "handed_over"]
Verdict = Literal["accept", "confirm", "incomplete", "none"]
Source = Literal["said", "inferred", "corrected", "renamed", "edited"]
Cause = Literal[
    "denied", "hearsay", "rival", "conflict", "ambiguous", "split", "corrected", "guessed",
    "unlisted", "elsewhere", "malformed", "landmark", "refused", "disowned", "unapplied", "unsure",
    "outside", "placeholder", "garbled", "unplaced", "two_addresses", "other_town",
    "switched", "spelling", "other_county", "second_thoughts", "earlier_address", "withdrawn",
    "unheard",
]  # fmt: skip

# In the order that an address is written.
ADDRESS_KEYS = (
    "province", "city", "district", "devzone", "town", "community", "village_group", "road",
    "roadno", "subroad", "subroadno", "intersection", "poi", "subpoi", "houseno", "cellno",
    "floorno", "roomno",
)  # fmt: skip
CONTACT_KEYS = ("name", "phone")
# As the field of a question or a doubt: all of the address.
WHOLE = "address"


class Entity(TypedDict):
    label: str
    start: int
    end: int
    text: str


class _Rivalled(TypedDict, total=False):
    # The recogniser's other readings, on a turn that came with any.
    alternatives: list[str]


class Turn(_Rivalled):
    speaker: Speaker | None
    bot: bool
    text: str
    entities: list[Entity]


class FieldSpan(TypedDict):
    turn: int | None
    start: int
    end: int


class Choice(TypedDict):
    name: str
    path: list[str]
    code: str


class Field(TypedDict):
    heard: str | None
    turn: int | None
    source: Source
    verified: bool
    confirmed: bool
    confidence: float
    alternatives: list[str]
    choices: list[Choice]
    doubted: bool
    spans: list[FieldSpan]


class Doubt(TypedDict):
    field: str
    cause: Cause
    text: str


class Question(TypedDict):
    field: str
    text: str
    speech: str
    hotwords: list[str]


class Result(TypedDict):
    call_id: str | None
    status: Status
    ended: bool
    dismissed: bool
    was_confirmed: bool
    verdict: Verdict
    formatted: str | None
    code: str | None
    door_key: str | None
    address: dict[str, str | None]
    fields: dict[str, Field]
    doubts: list[Doubt]
    missing: list[str]
    question: Question | None
    name: str | None
    phone: str | None
    note: str | None
    other_addresses: list[str]
    meta: dict[str, str]


class ParseResult(Result):
    chunks: list[Entity]


class CallResult(Result):
    turns: list[Turn]


def voice_of(turn: Turn) -> Voice | None:
    return "bot" if turn["bot"] else turn["speaker"]


def is_same_voice(stored: Voice | None, given: Voice | None) -> bool:
    """The engine knows its own line, even from a source that calls the bot an agent."""
    return stored == given or (stored, given) == ("bot", "agent")


def value_of(result: Result, field: str) -> str | None:
    """What a key of the address holds, or the name, the phone or the note."""
    beside = {"name": result["name"], "phone": result["phone"], "note": result["note"]}
    return beside.get(field) or result["address"].get(field)


def entity(text: str, start: int, end: int, label: str) -> Entity:
    return {"label": label, "start": start, "end": end, "text": text[start:end]}
