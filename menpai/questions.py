"""What to ask next about an address."""

from typing import Literal

from msgspec import Struct

from menpai.address import Address
from menpai.gazetteer.table import LEVELS, Division
from menpai.language import wording
from menpai.numbers import to_speech
from menpai.result import Question
from menpai.verdict import is_empty, missing_detail, missing_division

WHOLE = "address"
_MOST_CHOICES = 3
_MOST_HOTWORDS = 50
_ASKED_ANEW = ("road", "roadno", "poi", "houseno", "cellno", "floorno", "roomno")


class Prompt(Struct, frozen=True, omit_defaults=True):
    """A question. `ask` wants a missing field, `mend` a replacement, and `check` a yes or no."""

    kind: Literal["ask", "mend", "check"]
    field: str
    text: str = ""
    hotwords: tuple[str, ...] = ()

    def as_question(self) -> Question:
        return {
            "field": self.field,
            "text": self.text,
            "speech": to_speech(self.text),
            "hotwords": list(self.hotwords),
        }


def next_prompt(address: Address, *, again: bool = False, refused: bool = False) -> Prompt:
    """`again` rewords it, and `refused` means that the caller said no to the last read-back."""

    def say(key: str, **values: str) -> str:
        return wording(f"{key}_again" if again else key, **values)

    if is_empty(address):
        return Prompt("ask", WHOLE, say("address"))
    for part in address.parts:
        if part.denied and part.label in (*LEVELS[1:], *_ASKED_ANEW):
            return Prompt("mend", part.label, say(part.label, place=_before(address, part.label)))
    if refused:
        return Prompt("mend", WHOLE, say("mend"))
    if 1 < len(address.candidates) <= _MOST_CHOICES:
        level = next((p.label for p in address.parts if p.label and p.value is None), "district")
        choices = [_full_name(place) for place in address.candidates]
        names = (division.name for place in address.candidates for division in place.path)
        text = say("choose", choices=wording("or").join(choices))
        return Prompt("mend", level, text, tuple(dict.fromkeys(names)))
    if level_lacking := missing_division(address):
        below = address.place.children if address.place else []
        names = (division.name for division in below[:_MOST_HOTWORDS])
        text = say(level_lacking, place=address.place.name if address.place else "")
        return Prompt("ask", level_lacking, text, tuple(names))
    doubted = [part for part in address.parts if part.doubted and part.verified]
    if doubted and address.place:
        part = doubted[-1]
        place = next(d for d in address.place.path if d.name == part.value)
        return Prompt("check", place.level, say("check", place=_full_name(place)), (place.name,))
    if field := missing_detail(address):
        return Prompt("ask", field, say(field, place=_before(address, field)))
    values = address.values()
    key = "read_back" if "roomno" in values or "village_group" in values else "read_back_short"
    hotwords = tuple(part.value for part in address.details if part.value)
    return Prompt("check", WHOLE, say(key, place=address.formatted()), hotwords)


def _full_name(place: Division) -> str:
    return "".join(division.name for division in place.path)


def _before(address: Address, field: str) -> str:
    """The name that a question about `field` leans on."""
    values = address.values()
    leads = {"roadno": ("road", "community"), "houseno": ("poi", "community", "road")}
    keys = leads.get(field) or reversed(LEVELS[: LEVELS.index(field)] if field in LEVELS else ())
    return next((value for key in keys if (value := values.get(key))), "")
