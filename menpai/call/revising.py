"""What can be done to the evidence: stating, denying, withdrawing and confirming."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from menpai.address import Address, Part
from menpai.characters import sound_alike
from menpai.evidence import MOST_MENTIONS, NOTE, PLACE, Evidence, Mention
from menpai.gazetteer.names import stem
from menpai.gazetteer.paths import may_agree
from menpai.gazetteer.table import gazetteer
from menpai.numbers import is_number, to_digits

_MOST_REPEATS = 4


def is_same(first: Mention, second: Mention) -> bool:
    """3栋 and 3幢, 18号 and 18号附2号, 桂语 and 桂语山居, or 杭州 and 杭州市."""
    if first.label != second.label:
        return False
    short, long = sorted((first.value, second.value), key=len)
    if first.label == PLACE:
        mine, theirs = (gazetteer().named(name).keys() for name in (short, long))
        return stem(short) == stem(long) or any(d.level != "town" for d in mine & theirs)
    if is_number(short, first.label):
        return long.startswith(short) or bool(re.search(_alone(core(short)), long))
    # 四村 is not in 十四村.
    return bool(
        re.search(f"(?<![0-9]){re.escape(to_digits(short))}(?![0-9])", to_digits(long))
    ) or (short in long and not re.match("[0-9]", to_digits(short)))


def core(number: str) -> str:
    """3 for 3栋, and for 3们, whose suffix was misheard."""
    return re.sub("(?<=[0-9A-Z])[^0-9A-Z]+$", "", number)


def _alone(number: str) -> str:
    """It is the first number of a longer value, and the whole of that number."""
    return f"^[^0-9A-Z]{{2,}}{re.escape(number)}[^0-9A-Z]*$|^{re.escape(number)}[^0-9A-Z]*$"


def sounds_same(first: Mention, second: Mention) -> bool:
    """As a recogniser may write one name twice. 四栋 is never 十栋."""
    digits = [re.findall("[0-9]+", to_digits(mention.value)) for mention in (first, second)]
    if first.label != second.label or (all(digits) and digits[0] != digits[1]):
        return False
    if is_number(first.value, first.label) and is_number(second.value, first.label) and any(digits):
        return False
    short, long = sorted((stem(first.value), stem(second.value)), key=len)
    if first.label == PLACE:
        return sound_alike(short, long)
    starts = range(len(long) - len(short) + 1)
    return len(short) > 1 and any(sound_alike(short, long[i : i + len(short)]) for i in starts)


def contradicts(new: Mention, old: Mention) -> bool:
    """Whether no address could hold both places."""
    if not (new.label == old.label == PLACE and new.is_claim) or is_same(new, old):
        return False
    if new.level == "town":
        return old.level == "town"
    # An unknown name is more likely misheard than a new address, so it only disputes.
    is_known = gazetteer().named(new.value) or new.level == old.level
    return bool(is_known) and not may_agree(new, old)


def denied(evidence: Evidence, wrong: Sequence[Mention]) -> Evidence:
    return tuple(replace(m, stance="denied") if m in wrong else m for m in evidence)


def confirmed(evidence: Evidence, address: Address, agreed: Sequence[Part]) -> Evidence:
    """The agreed parts become the evidence, as the address has them; their rivals go."""
    details = [part for part in agreed if part in address.details]
    sources = {mention for part in details for mention in part.evidence}
    others = {m for part in address.details if part not in details for m in part.evidence}
    labels = {m.label for m in sources if m.label != PLACE}
    places = {mention for part in agreed if part not in details for mention in part.evidence}
    rivals = {name for part in agreed if part not in details for name in part.alternatives}
    kept = [
        replace(m, stance="confirmed") if m in places else m
        for m in evidence
        if m not in sources and (m.label not in labels or m in others)
        if m in places or m.heard not in rivals
    ]
    for part in address.details:
        if part.label and (part in details or sources.intersection(part.evidence)):
            stance = {"stance": "confirmed"} if part in details else {}
            kept += [
                replace(m, label=part.label, value=part.value, **stance) for m in part.evidence
            ]
    return tuple(sorted(kept, key=lambda mention: mention.when))


def bounded(mentions: Sequence[Mention]) -> Evidence:
    """The strongest of them, so that a turn costs little more late in a call than early."""

    def strength(mention: Mention) -> tuple[bool, bool, bool, tuple[int, int]]:
        is_meant = mention.is_claim and mention.label != NOTE
        return mention.stance == "confirmed", is_meant, not mention.is_hearsay, mention.when

    repeats: Counter[tuple[object, ...]] = Counter()
    kept: set[Mention] = set()
    for mention in sorted(mentions, key=strength, reverse=True):
        key = mention.label, mention.value, mention.speaker, mention.stance
        repeats[key] += 1
        if repeats[key] <= _MOST_REPEATS and len(kept) < MOST_MENTIONS:
            kept.add(mention)
    return tuple(dict.fromkeys(mention for mention in mentions if mention in kept))
