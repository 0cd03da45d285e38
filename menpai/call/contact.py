"""The recipient's name and phone, which may come in pieces."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from address_models.tagger.frames import Frame
from menpai.call.gathered import Claim
from menpai.evidence import Evidence, Mention
from menpai.language import cue
from menpai.numbers import to_digits
from menpai.phones import find_phones

# The label of a phone's first digits, until the rest come.
_BEGUN = "phone_begun"
_LONGEST_PHONE = 12


def with_contact(contact: Evidence, frame: Frame, claims: Sequence[Claim], turn: int) -> Evidence:
    """What the caller says takes the place of what was there. The agent only fills a gap."""
    known = {mention.label: mention for mention in contact}
    said = [claim.mention for claim in claims if claim.sign in ("stated", "continued")]
    wrong = {to_digits(claim.mention.value) for claim in claims if claim.sign == "denied"}
    # A whole number is a closed form, and needs no model.
    phones = [phone for phone in find_phones(frame.text) if phone.number not in wrong]
    for mention in said:
        if mention.label == "name":
            name = cue("^<surname_lead_in>+(?=.)").sub("", mention.value)
            _put(known, replace(mention, value=name))
        elif mention.label == "phone" and not phones and not mention.is_hearsay:
            _put(known, _with_more_digits(known.pop(_BEGUN, None), mention))
    for start, end, number in phones if frame.speaker == "caller" else ():
        known.pop(_BEGUN, None)
        _put(known, Mention("phone", frame.text[start:end], number, start, end, 1, turn, "caller"))
    return tuple(known.values())


def _put(known: dict[str, Mention], new: Mention) -> None:
    old = known.get(new.label)
    if not old or (not new.is_hearsay and new.value not in old.value):
        known[new.label] = new


def _with_more_digits(begun: Mention | None, piece: Mention) -> Mention:
    digits = re.sub("[^0-9]", "", to_digits(piece.value))
    if begun and len(begun.value + digits) <= _LONGEST_PHONE:
        digits = begun.value + digits
        piece = replace(piece, heard=begun.heard + piece.heard, sources=begun.words + piece.words)
    whole = find_phones(digits)
    return replace(
        piece, value=whole[0].number if whole else digits, label="phone" if whole else _BEGUN
    )
