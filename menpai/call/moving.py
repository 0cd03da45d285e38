"""A new address in place of the old one, which is set aside and never blended with it."""

from collections.abc import Iterable, Sequence

from menpai.address import Address
from menpai.call.comparing import contradicts, is_alike
from menpai.call.ledger import Ledger
from menpai.evidence import PLACE, Mention
from menpai.gazetteer.table import gazetteer
from menpai.limits import LONGEST_ADDRESS
from menpai.verdict import has_details
from menpai.written.parsing import read

_ANCHORS = ("community", "road", "poi")
_MOST_OTHERS = 5


def make_way(ledger: Ledger, address: Address, stated: Sequence[Mention], disowned: bool) -> bool:
    """Clear the evidence if `stated` begins another address, and say whether it did.

    The city and district stay for want of others, as nobody's word.
    """
    if not (stated and (disowned or _is_elsewhere(ledger, address, stated))):
        return False
    above = [d for d in address.place.path if d.level != "town"] if address.place else []
    ledger.mentions = [
        Mention(PLACE, d.name, d.name, at, at + 1, 1, speaker="agent", level=d.level)
        for at, d in enumerate(above)
    ]
    return True


def _is_elsewhere(ledger: Ledger, address: Address, stated: Sequence[Mention]) -> bool:
    known = [m for part in address.details for m in part.evidence if m.label in _ANCHORS]
    anchors = [mention for mention in stated if mention.label in _ANCHORS]
    if not (known and anchors) or any(is_alike(new, old) for new in anchors for old in known):
        return False
    places = [mention for part in address.parts for mention in part.evidence]
    named = [m for m in stated if any(d.level != "town" for d in gazetteer().named(m.value))]
    if any(contradicts(new, old) for new in named for old in places):
        return True
    # One name may put one right. With a door of its own, in place of another, it is another place.
    taken = {part.label for part in address.details}
    replacing = {mention.label for mention in stated} & taken
    is_whole = has_details(address) and not replacing.isdisjoint(_ANCHORS)
    return is_whole and len(replacing) > (2 if ledger.is_correction else 1)


def with_others(others: Sequence[str], texts: Iterable[str]) -> tuple[str, ...]:
    """An `other` span is a whole address, which the written parser cuts."""
    lines = list(others)
    for text in texts:
        line = read(text[:LONGEST_ADDRESS]).formatted() or text
        if not any(line in known for known in lines):
            lines = [*(known for known in lines if known not in line), line]
    return tuple(lines[-_MOST_OTHERS:])
