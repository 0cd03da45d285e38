"""The plugin's options, and the names that it adds to a bot's domain."""

from msgspec import Struct

from menpai.configuration import Purpose
from menpai.gazetteer.region import GivenRegion
from menpai.result import ADDRESS_KEYS

GIVE_ADDRESS = "give_address"

QUESTION = "address_question"
REPLY = "address_reply"
STATUS = "address_status"
SO_FAR = "address_so_far"
CALL_ID = "address_call_id"
# What the next call starts from, and so what `QUESTION` was worked out from.
START = "address_start"
OWN_SLOTS = (QUESTION, REPLY, STATUS, SO_FAR, CALL_ID, START)

FIELDS = (*ADDRESS_KEYS, "formatted", "code", "name", "phone", "note")


class Wanted(Struct, frozen=True, forbid_unknown_fields=True):
    """Which address a form asks for, and where. None leaves the configuration's."""

    region: GivenRegion | None = None
    purpose: Purpose | None = None


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """As the user writes them in config.yml."""

    slot: str
    on_file: str | None = None
    fields: dict[str, str] = {}
    cancel_intent: str = "address_cancelled"
    hand_over_intent: str = "address_handed_over"
    region: GivenRegion | None = None
    purpose: Purpose | None = None
    forms: dict[str, Wanted] = {}

    def question_slot(self, form: str | None) -> str:
        """Nothing shows which form is about to start, so one with its own first question needs
        a slot of its own to have it ready in.
        """
        return f"{QUESTION}_{form}" if form in self.forms else QUESTION

    def endings(self) -> dict[str, str]:
        """The intent for each status that ends a call without an address."""
        return {"cancelled": self.cancel_intent, "handed_over": self.hand_over_intent}


class Settings(Struct, frozen=True):
    """The options, and what training found in the bot's domain, rules and stories."""

    options: Options
    # The forms that require the slot.
    forms: tuple[str, ...] = ()
    # By form: the intents that the bot can answer while it waits.
    their_intents: dict[str, list[str]] = {}
    # By form: the entities that fill its other slots.
    their_entities: dict[str, list[str]] = {}

    def wanted_by(self, form: str | None) -> Wanted:
        own, options = self.options.forms.get(form or "", Wanted()), self.options
        region = options.region if own.region is None else own.region
        return Wanted(region, own.purpose or options.purpose)

    def questions(self) -> dict[str, Wanted]:
        """Each slot that holds a form's next question."""
        forms = [None, *self.options.forms]
        return {self.options.question_slot(form): self.wanted_by(form) for form in forms}
