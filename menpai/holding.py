"""Whether an address may be sent on. The webhook and a courier's file both go by this."""

from collections.abc import Mapping
from typing import Any

from menpai.language import wording


def reason_to_hold(
    result: Mapping[str, Any], is_live: bool = False, is_with_bot: bool = False
) -> str | None:
    """A status, a verdict or another word for why not, or None if it may be."""
    status = result["status"]
    if status == "cancelled":
        return "dismissed" if result["dismissed"] else "cancelled"
    if result["verdict"] != "accept":
        return str(result["verdict"])
    if result["question"] and result["question"]["text"] in (wording("cancel"), wording("restart")):
        return "wavering"
    if status == "confirmed":
        return None
    # A person needs no formal yes. The bot always asks for one, so its caller did not give it.
    if is_with_bot:
        return "handed_over" if status == "handed_over" else "unanswered"
    return "live" if is_live else None
