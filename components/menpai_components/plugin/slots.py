"""A call's result, as values for slots."""

from typing import Any

from menpai import CallResult
from menpai_components.plugin.opening import plan
from menpai_components.plugin.settings import (
    CALL_ID,
    QUESTION,
    REPLY,
    SO_FAR,
    START,
    STATUS,
    Options,
)
from menpai_components.templates import as_text

# Under this key of a parsed message the listener leaves the values, and the policy sets them.
PARSED = "address_slots"
# These are no part of the address, so a slot keeps what it has when the call has none.
_EXTRAS = ("name", "phone", "note")


def slot_values(result: CallResult, options: Options) -> dict[str, Any]:
    """`result` ends with the engine's own line."""
    reply = result["turns"][-1]["text"]
    texts: dict[str, Any] = {QUESTION: reply, REPLY: reply, SO_FAR: result["formatted"]}
    if result["status"] != "open":
        # The form asks again if the bot's validation refuses the address, or its rule goes on.
        texts[QUESTION] = plan(None, None)[1]
    if result["status"] == "confirmed":
        known: dict[str, Any] = {**result, **result["address"]}
        texts[options.slot] = result["formatted"]
        for field, slot in options.fields.items():
            if known.get(field) or field not in _EXTRAS:
                texts[slot] = known.get(field)
    values = {slot: text and as_text(text) for slot, text in texts.items()}
    return {**values, STATUS: result["status"], CALL_ID: result["call_id"], START: None}
