"""What can be done to the evidence: denying it, confirming it, and keeping it within bounds."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from menpai.address import Address, Part
from menpai.evidence import MOST_MENTIONS, NOTE, PLACE, Evidence, Mention

_MOST_REPEATS = 4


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
