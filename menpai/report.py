"""An address in the contract's form."""

from menpai.address import Address
from menpai.choices import with_choices
from menpai.door_key import door_key
from menpai.doubts import doubts
from menpai.gazetteer.table import LEVELS
from menpai.questions import Prompt
from menpai.result import Result, Status
from menpai.verdict import missing, verdict


def report(
    address: Address, prompt: Prompt | None, call_id: str | None = None, status: Status = "open"
) -> Result:
    judged = verdict(address)
    found = judged != "none"
    parts = address.parts if found else []
    firsts = {part.label: address.part(part.label) for part in parts if part.label}
    firsts |= address.contact | address.unwritten
    contact = {key: part.value for key, part in address.contact.items()}
    codes = [division.code for division in address.place.path] if address.place and found else []
    has_a_note = found or "note" in address.unwritten
    result: Result = {
        "call_id": call_id,
        "status": status,
        "ended": False,
        "dismissed": False,
        "was_confirmed": False,
        "verdict": judged,
        "formatted": address.formatted() or None if found else None,
        "code": next(filter(None, reversed(codes)), None),
        "door_key": None,
        "address": dict.fromkeys(LEVELS[:3]) | address.values() if found else {},
        "fields": {
            label: with_choices(part, address).as_field() for label, part in firsts.items() if part
        },
        "doubts": doubts(address) if found else [],
        "missing": missing(address) if found else [],
        "question": prompt.as_question() if prompt else None,
        "name": contact.get("name"),
        "phone": contact.get("phone"),
        "note": "，".join(dict.fromkeys(address.notes)) or None if has_a_note else None,
        "other_addresses": list(address.others),
        "meta": {},
    }
    result["door_key"] = door_key(result)
    return result
