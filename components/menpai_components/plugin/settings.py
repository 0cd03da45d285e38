"""The plugin's options, and the names that it adds to a bot's domain."""

from msgspec import Struct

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


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """As the user writes them in config.yml."""

    slot: str
    on_file: str | None = None
    fields: dict[str, str] = {}
    cancel_intent: str = "address_cancelled"
    hand_over_intent: str = "address_handed_over"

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
