"""What to ask next about an address."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from menpai.address import Address, Gist
from menpai.configuration import Purpose, configuration
from menpai.doubts import field_name
from menpai.gazetteer.listed import listed
from menpai.gazetteer.table import LEVELS
from menpai.language import cue_words, wording
from menpai.numbers import to_speech
from menpai.result import WHOLE, Question
from menpai.spelling.speech import spelled_out
from menpai.verdict import has_details, is_empty, missing_detail, missing_division

_MOST_CHOICES = _MOST_CHANGES = 3
_MOST_HOTWORDS = 50
_LISTED_KINDS = ("road", "poi", "community")
_OPENINGS = {"destination": "address", "pick_up": "pick_up_address", "visit": "visit_address"}
_ASKED_ANEW = ("community", "road", "roadno", "poi", "houseno", "cellno", "floorno", "roomno")


class Prompt(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A question. `ask` wants a missing field, `mend` a replacement, and the rest a yes or no."""

    kind: Literal["ask", "mend", "check", "cancel", "restart"]
    field: str
    text: str = ""
    hotwords: tuple[str, ...] = ()
    # What a yes would confirm.
    covers: Gist = ()
    # The text with characters spelled out, if any are.
    spoken: str = ""
    # A read-back in the fewest words, whatever the deployment's wording.
    brief: str = ""

    @property
    def wants_yes_or_no(self) -> bool:
        return self.kind not in ("ask", "mend")

    def as_question(self) -> Question:
        return {
            "field": self.field,
            "text": self.text,
            "speech": to_speech(self.spoken or self.text),
            "hotwords": list(self.hotwords),
        }


class Asking(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How the questions have gone so far."""

    # Answers in a row that brought nothing.
    failures: int = 0
    # Answers in a row that gave other parts than the one that was asked for.
    sidesteps: int = 0
    # Corrections, waits and fresh starts, over the whole call.
    tries: int = 0
    # What the caller seems to want, and the bot makes sure of first.
    checking: Literal["cancel", "restart"] | None = None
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


def as_context(prompt: Prompt, asking: Asking) -> str:
    """What the tagger reads the answer after. Courtesies would only cost it time."""
    return prompt.brief or prompt.text.removeprefix(asking.preface and wording(asking.preface))


def coverage(address: Address) -> Gist:
    """All that a read-back holds."""
    wanted = (address.contact.get(key) for key in configuration().ask_for)
    return (*address.gist(), *((part.label, part.value) for part in wanted if part))


def is_stuck(address: Address, asking: Asking) -> bool:
    """Nothing that the caller knows would make the address deliverable."""
    if missing_division(address):
        return _division_to_ask(address, asking) is None
    return not has_details(address) and not missing_detail(address, asking.lacking)


def next_prompt(
    address: Address,
    asking: Asking | None = None,
    by_bot: bool = False,
    purpose: Purpose | None = None,
) -> Prompt:
    """A bot reads the whole address back in any case, so it leaves small doubts until then."""
    asking = asking or Asking()
    if asking.checking:
        return Prompt(asking.checking, WHOLE, wording(asking.checking))
    if is_empty(address):
        text = asking.say(_OPENINGS[purpose or configuration().purpose])
        return Prompt("ask", WHOLE, text, _likely_names(address, WHOLE))
    if "disowned" in address.causes:
        return Prompt("ask", WHOLE, asking.say("other_address"))
    for part in address.parts:
        if part.denied and part.label in (*LEVELS[1:], *_ASKED_ANEW):
            text = asking.say(part.label, place=_before(address, part.label))
            return Prompt("mend", part.label, text, _likely_names(address, part.label))
    if "refused" in address.causes:
        return Prompt("mend", WHOLE, asking.say("mend"))
    field = missing_detail(address, asking.lacking) or missing_detail(address)
    if field == "road" and _wants_its_village(address, asking):
        field = "community"
    prompt = _about_divisions(address, asking)
    if not prompt and (field or not by_bot):
        prompt = _about_a_doubt(address, asking)
    if prompt:
        return prompt
    if field:
        text = asking.say(field, place=_before(address, field))
        return Prompt("ask", field, text, _likely_names(address, field))
    for key in configuration().ask_for:
        if key not in address.contact and key not in asking.lacking:
            return Prompt("ask", key, asking.say(key))
    return _read_back(address, asking)


def _likely_names(address: Address, field: str) -> tuple[str, ...]:
    """The commonest of the deployment's own names there. Any kind may answer for another."""
    if field not in (WHOLE, *_LISTED_KINDS) or not (place := address.place) or not listed():
        return ()
    kinds = [kind for kind in _LISTED_KINDS if kind == field or not address.part(kind)]
    return tuple(listed().commonest(place, kinds, _MOST_HOTWORDS))


def _wants_its_village(address: Address, asking: Asking) -> bool:
    """Whether to ask for a village first, since in a 镇 or 乡 it is likelier than a road."""
    is_rural = bool(address.place and address.place.level == "town" and address.place.is_rural)
    return is_rural and not address.details and "community" not in asking.lacking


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
    parts = address.details
    if place := _changes(asking.read, covers):
        key, parts = "check_change", [p for p in parts if (p.label, p.value) not in asking.read]
        brief = cue_words("brief_change")[0].format(place=place)
    else:
        values = address.values()
        key = (
            "read_back"
            if "roomno" in values or values.keys().isdisjoint({"road", "poi"})
            else "read_back_short"
        )
        below_the_city = _spoken([pair for pair in covers if pair[0] not in LEVELS[:2]])
        brief = cue_words("brief_read_back")[0].format(place=below_the_city)
        if all(m.is_hearsay and m.turn is None for p in address.parts for m in p.evidence):
            key, brief = "read_back_on_file", ""
        contact = covers[len(address.parts) :]
        place = _spoken([(None, address.formatted()), *contact])
    spelling = spelled_out(parts)
    spoken = asking.say(key, place=place + spelling) if spelling else ""
    return Prompt("check", WHOLE, asking.say(key, place=place), hotwords, covers, spoken, brief)


def _changes(read: Gist, covers: Gist) -> str:
    """Each part that differs from what was read, with what it replaced. Nothing if many do."""
    old, new = _by_label(read), _by_label(covers)
    labels = [label for label in new | old if old.get(label) != new.get(label)]
    changed = [label for label in labels if label in old and label in new]
    if not read or len(changed) > _MOST_CHANGES or any(label in LEVELS for label in labels):
        return ""
    lines = [wording("changed", field=field_name(k), old=old[k], new=new[k]) for k in changed]
    for key, has, lacks in ("added", new, old), ("removed", old, new):
        if only := _spoken([pair for pair in has.items() if pair[0] not in lacks]):
            lines.append(wording(key, value=only))
    return wording("and").join(lines)


def _by_label(gist: Gist) -> dict[str, str]:
    labels = dict.fromkeys(label for label, _ in gist if label)
    return {key: "".join(value or "" for label, value in gist if label == key) for key in labels}


def _spoken(pairs: Sequence[tuple[str | None, str | None]]) -> str:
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
