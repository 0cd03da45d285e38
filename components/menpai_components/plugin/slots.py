"""A call's result, as values for slots."""

from typing import Any

from menpai import CallResult
from menpai_components.plugin.opening import opening
from menpai_components.plugin.settings import (
    CALL_ID,
    REPLY,
    SO_FAR,
    START,
    STATUS,
    Options,
    Settings,
)
from menpai_components.templates import as_text

# Under this key of a parsed message the listener leaves the values, and the policy sets them.
PARSED = "address_slots"
# These are no part of the address, so a slot keeps what it has when the call has none.
_EXTRAS = ("name", "phone", "note")


def slot_values(result: CallResult, settings: Settings, form: str) -> dict[str, Any]:
    """`result` ends with the engine's own line."""
    options, reply = settings.options, result["turns"][-1]["text"]
    texts: dict[str, Any] = {REPLY: reply, SO_FAR: result["formatted"]}
    for slot, wanted in settings.questions().items():
        # The form asks afresh if the bot's validation refuses the address, or its rule goes on.
        goes_on = result["status"] == "open" and wanted == settings.wanted_by(form)
        texts[slot] = reply if goes_on else opening(wanted).question
    if result["status"] == "confirmed":
        known: dict[str, Any] = {**result, **result["address"]}
        texts[options.slot] = result["formatted"]
        for field, slot in options.fields.items():
            if known.get(field) or field not in _EXTRAS:
                texts[slot] = known.get(field)
    values = {slot: text and as_text(text) for slot, text in texts.items()}
    return {**values, STATUS: result["status"], CALL_ID: result["call_id"], START: None}


def reopened(options: Options) -> dict[str, Any]:
    """What a confirmation filled no longer holds."""
    parts = (slot for field, slot in options.fields.items() if field not in _EXTRAS)
    return dict.fromkeys(slot for slot in (options.slot, *parts) if slot != options.on_file)
