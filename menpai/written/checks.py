"""What keeps a written address from `accept`, though each of its parts looks sound."""

import re

from menpai.address import Address
from menpai.gazetteer.paths import Resolution
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES
from menpai.spans import blanked
from menpai.written.talk import talk_odds


def lost_numbers(text: str, address: Address) -> set[str]:
    """Those of `text` that are in no part, contact, note or other address."""
    parts = (*address.parts, *address.contact.values())
    heard = [mention.value for part in parts for mention in part.evidence]
    if phone := address.contact.get("phone"):
        text = blanked(text, phone.evidence)
    kept = " ".join(
        [*(part.value or "" for part in parts), *heard, *address.notes, *address.others]
    )
    numbers = set(re.findall(r"\d+", text)) - set(re.findall(r"\d+", kept))
    # A second phone is noted without the gaps in it.
    phones = "".join(cue(r"\d{7,}").findall(kept))
    return {number for number in numbers if len(number) < 2 or number not in phones}


def runs_two_together(text: str, address: Address, resolution: Resolution) -> bool:
    """After a door, another road follows a word of choice, or the divisions once more."""
    door, road = address.part("roadno"), address.part("subroad")
    if not (door and road and address.part("subroadno")):
        return False
    after, before = door.evidence[0].end, road.evidence[0].start
    if cue("[/／或送寄]").search(text, after, before):
        return True
    divisions = (reading for reading in resolution.readings if reading.division.level != "town")
    return any(r.mention.is_claim and after <= r.mention.start < before for r in divisions)


def ends_in_doubtful_words(text: str, address: Address) -> bool:
    """A last clause, after a number, that is no likelier a name than a remark."""
    if len(address.parts) < 2 or address.parts[-1].label not in ("poi", "subpoi"):
        return False
    door, last = address.parts[-2:]
    is_apart = not text[last.evidence[0].start - 1].isalnum()
    words = last.value or ""
    is_a_name = cue("(?:<name_ending>|<sure_ending>)$").search(words) or talk_odds(words) <= 0
    return door.label in DEFAULT_SUFFIXES and is_apart and not is_a_name
