"""What can be done to the evidence: denying it, confirming it, and keeping it within bounds."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from menpai.address import Address, Part
from menpai.evidence import LISTED, MOST_MENTIONS, NOTE, PLACE, Evidence, Mention

_MOST_REPEATS = 4


def denied(evidence: Evidence, wrong: Sequence[Mention]) -> Evidence:
    """Where the list of places had put a name is no evidence, until it is denied."""
    guesses = [m for m in wrong if m.level in LISTED.values() and m not in evidence]
    return tuple(replace(m, stance="denied") if m in wrong else m for m in (*evidence, *guesses))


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
    kept += _agreed_guesses([part for part in agreed if part not in details])
    return tuple(sorted(kept, key=lambda mention: mention.when))


def _agreed_guesses(divisions: Sequence[Part]) -> list[Mention]:
    """Those that the list of places guessed are as good as said, once they are agreed to."""
    names = [m for part in divisions for m in part.evidence if m.level in LISTED.values()]
    return [
        replace(
            name, value=part.value, level=part.label, weight=1, stance="confirmed",
            # They share the name's words, and must not be taken for a stretch of it.
            start=-index - 1, end=-index, sources=name.words,
        )
        for name in names[:1]
        for index, part in enumerate(reversed(divisions))
        if part.value and part.doubted
    ]  # fmt: skip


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
