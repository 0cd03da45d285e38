"""What to ask next about an address."""

from typing import Literal

from msgspec import Struct

from menpai.address import Address, Gist
from menpai.configuration import configuration
from menpai.gazetteer.table import LEVELS
from menpai.language import wording
from menpai.numbers import to_speech
from menpai.result import WHOLE, Question
from menpai.verdict import has_details, is_empty, missing_detail, missing_division

_MOST_CHOICES = 3
_MOST_HOTWORDS = 50
_ASKED_ANEW = ("community", "road", "roadno", "poi", "houseno", "cellno", "floorno", "roomno")


class Prompt(Struct, frozen=True, omit_defaults=True):
    """A question. `ask` wants a missing field, `mend` a replacement, and `check` a yes or no."""

    kind: Literal["ask", "mend", "check"]
    field: str
    text: str = ""
    hotwords: tuple[str, ...] = ()
    # What a yes would confirm.
    covers: Gist = ()

    def as_question(self) -> Question:
        return {
            "field": self.field,
            "text": self.text,
            "speech": to_speech(self.text),
            "hotwords": list(self.hotwords),
        }


class Asking(Struct, frozen=True, omit_defaults=True):
    """How the questions have gone so far."""

    # Answers in a row that brought nothing.
    failures: int = 0
    # Corrections, waits and fresh starts, over the whole call.
    tries: int = 0
    # The caller said no to a read-back, and has not yet said what is wrong.
    refused: bool = False
    # The caller wants another address than this, and has not yet given it.
    disowned: bool = False
    # Fields that the caller does not know, or that the address does not have.
    lacking: tuple[str, ...] = ()
    # The last read-back that the caller answered with a correction.
    read: Gist = ()
    # The key of a line to say before the question.
    preface: str = ""

    def say(self, key: str, **values: str) -> str:
        rewords = self.failures and not self.preface
        question = wording(f"{key}_again" if rewords else key, **values)
        return wording(self.preface) + question if self.preface else question


def coverage(address: Address) -> Gist:
    """All that a read-back holds."""
    wanted = (address.contact.get(key) for key in configuration().ask_for)
    return (*address.gist(), *((part.label, part.value) for part in wanted if part))


def is_stuck(address: Address, asking: Asking) -> bool:
    """Nothing that the caller knows would make the address deliverable."""
    if missing_division(address):
        return _division_to_ask(address, asking) is None
    return not has_details(address) and not missing_detail(address, asking.lacking)


def next_prompt(address: Address, asking: Asking | None = None, by_bot: bool = False) -> Prompt:
    """A bot reads the whole address back in any case, so it leaves small doubts until then."""
    asking = asking or Asking()
    if is_empty(address):
        return Prompt("ask", WHOLE, asking.say("address"))
    if asking.disowned:
        return Prompt("ask", WHOLE, asking.say("other_address"))
    for part in address.parts:
        if part.denied and part.label in (*LEVELS[1:], *_ASKED_ANEW):
            text = asking.say(part.label, place=_before(address, part.label))
            return Prompt("mend", part.label, text)
    if asking.refused:
        return Prompt("mend", WHOLE, asking.say("mend"))
    field = missing_detail(address, asking.lacking) or missing_detail(address)
    prompt = _about_divisions(address, asking)
    if not prompt and (field or not by_bot):
        prompt = _about_a_doubt(address, asking)
    if prompt:
        return prompt
    if field:
        return Prompt("ask", field, asking.say(field, place=_before(address, field)))
    for key in configuration().ask_for:
        if key not in address.contact and key not in asking.lacking:
            return Prompt("ask", key, asking.say(key))
    return _read_back(address, asking)


def _about_divisions(address: Address, asking: Asking) -> Prompt | None:
    if 1 < len(address.candidates) <= _MOST_CHOICES and missing_division(address):
        level = next((p.label for p in address.parts if p.label and p.value is None), "district")
        choices = wording("or").join(place.full_name for place in address.candidates)
        names = (division.name for place in address.candidates for division in place.path)
        text = asking.say("choose", choices=choices)
        return Prompt("mend", level, text, tuple(dict.fromkeys(names)))
    if missing := _division_to_ask(address, asking) or missing_division(address):
        below = address.place.children if address.place else []
        text = asking.say(missing, place=address.place.name if address.place else "")
        return Prompt("ask", missing, text, tuple(d.name for d in below[:_MOST_HOTWORDS]))
    return None


def _division_to_ask(address: Address, asking: Asking) -> str | None:
    """A caller who does not know the district may know the town, which gives it."""
    level = missing_division(address)
    if level == "district" and level in asking.lacking:
        level = "town"
    return None if level in asking.lacking else level


def _about_a_doubt(address: Address, asking: Asking) -> Prompt | None:
    path = address.place.path if address.place else ()
    doubted = [part.value for part in address.parts if part.doubted and part.label in LEVELS]
    if place := next((division for division in reversed(path) if division.name in doubted), None):
        names = [division.name for division in place.path]
        covers = tuple(pair for pair in address.gist() if pair[0] in LEVELS and pair[1] in names)
        text = asking.say("check", place=place.full_name)
        return Prompt("check", place.level, text, (place.name,), covers)
    return None


def _read_back(address: Address, asking: Asking) -> Prompt:
    covers = coverage(address)
    hotwords = tuple(part.value for part in address.details if part.value)
    changed = [(label, value) for label, value in covers if (label, value) not in asking.read]
    gone = {label for label, _ in asking.read} - {label for label, _ in covers}
    if asking.read and changed and not gone and not any(label in LEVELS for label, _ in changed):
        text = asking.say("check_change", place=_spoken(changed))
    else:
        values = address.values()
        key = "read_back" if values.keys() & {"roomno", "village_group"} else "read_back_short"
        if all(m.is_hearsay and m.turn is None for p in address.parts for m in p.evidence):
            key = "read_back_on_file"
        contact = covers[len(address.parts) :]
        text = asking.say(key, place=_spoken([(None, address.formatted()), *contact]))
    return Prompt("check", WHOLE, text, hotwords, covers)


def _spoken(pairs: list[tuple[str | None, str | None]]) -> str:
    words = (
        wording(f"with_{label}", value=value or "") if label in ("name", "phone") else value or ""
        for label, value in pairs
    )
    return "".join(words).lstrip("，")


def _before(address: Address, field: str) -> str:
    """The name that a question about `field` leans on."""
    values = address.values()
    leads = {"roadno": ("road", "community"), "houseno": ("poi", "community", "road")}
    keys = leads.get(field) or reversed(LEVELS[: LEVELS.index(field)] if field in LEVELS else ())
    return next((value for key in keys if (value := values.get(key))), "")
