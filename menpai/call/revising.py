"""How a turn changes the evidence: adding to it, repairing it, denying it or confirming it."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from menpai.address import Address, Part
from menpai.call.hearing.heard import Heard
from menpai.divisions import label_of_unlisted
from menpai.evidence import MOST_MENTIONS, NOTE, PLACE, Evidence, Mention, Words
from menpai.gazetteer.paths import may_agree
from menpai.gazetteer.table import Division, gazetteer
from menpai.numbers import DEFAULT_SUFFIXES, bare_number

_MOST_REPEATS = 4
_ESTATES = ("community", "poi", "subpoi")


def add(evidence: Evidence, mentions: Sequence[Mention], repairs: Collection[Mention]) -> Evidence:
    """A denial with no replacement only casts doubt. A repair withdraws what it replaces."""
    kept = list(evidence)
    for mention in _strongest(mentions):
        if mention.stance == "denied":
            kept = [replace(m, stance="denied") if _same(m, mention) else m for m in kept]
            continue
        if mention.speaker != "agent":
            kept = [m for m in kept if not (m.stance == "denied" and _same(m, mention))]
        if mention in repairs:
            mention = _in_place_of_a_denied_name(mention, kept)
            # One breath can name an estate and a shop in it; neither replaces the other.
            fellows = [m for m in repairs if m.end == mention.start or m.overlaps(mention)]
            kept = [m for m in kept if m in fellows or not _replaces(mention, m)]
        kept.append(mention)
    return _strongest(kept)


def _strongest(mentions: Sequence[Mention]) -> Evidence:
    def strength(mention: Mention) -> tuple[bool, bool, bool, int, int]:
        is_meant = mention.is_claim and not mention.aside and mention.label != NOTE
        firm = mention.stance == "confirmed", is_meant, not mention.is_hearsay
        return *firm, mention.turn or 0, mention.start

    repeats: Counter[tuple[object, ...]] = Counter()
    kept: set[Mention] = set()
    for mention in sorted(mentions, key=strength, reverse=True):
        key = mention.label, mention.value, mention.speaker, mention.stance
        repeats[key] += 1
        if repeats[key] <= _MOST_REPEATS and len(kept) < MOST_MENTIONS:
            kept.add(mention)
    return tuple(mention for mention in mentions if mention in kept)


def _in_place_of_a_denied_name(repair: Mention, evidence: Sequence[Mention]) -> Mention:
    """In 不是翠竹苑，是翠柳苑 both names have one role, whatever the tagger called the second."""
    denied = [m.label for m in evidence if m.stance == "denied" and m.label in _ESTATES]
    takes_over = denied and repair.label in _ESTATES and repair.label not in denied
    return replace(repair, label=denied[-1]) if takes_over else repair


def _same(first: Mention, second: Mention) -> bool:
    if first.label == second.label == PLACE:
        mine, theirs = (gazetteer().named(m.value).keys() for m in (first, second))
        above_towns = any(division.level != "town" for division in mine & theirs)
        return first.value == second.value or above_towns
    if first.label in DEFAULT_SUFFIXES and second.label in DEFAULT_SUFFIXES:
        return first.label == second.label and bare_number(first.value) == bare_number(second.value)
    return first.value == second.value


def _replaces(new: Mention, old: Mention) -> bool:
    if new.label != old.label or new.label == NOTE or _same(new, old) or not old.precedes(new):
        return False
    if new.label != PLACE:
        return True
    if _is_town(new):
        return _is_town(old)
    # An unknown name is more likely misheard than a new address, so it only disputes.
    is_known = gazetteer().named(new.value) or new.level == old.level
    return bool(is_known) and not may_agree(new, old)


def _is_town(mention: Mention) -> bool:
    return mention.level == "town" or label_of_unlisted(mention.value) == "town"


def without_guesses(evidence: Evidence, claims: Sequence[Mention]) -> Evidence:
    """The caller's word on a division outranks the agent's: 南京吗？ 开封。"""
    places = [m for m in claims if m.label == PLACE and m.stands]
    return tuple(m for m in evidence if not (m.is_hearsay and any(_replaces(p, m) for p in places)))


def choose(evidence: Evidence, place: Division, heard: Heard) -> Evidence:
    """Picking one of the places on offer is as good as naming it and all above it."""
    turn, words = heard.context.turn, (Words(heard.context.turn, 0, len(heard.text)),)
    named = [
        Mention(
            PLACE, heard.text, d.name, i, i + 1, 1, turn, "caller", level=d.level, sources=words
        )
        for i, d in enumerate(place.path)
    ]
    return add(evidence, named, named)


def adopt(evidence: Evidence, offer: Mention, heard: Heard) -> Evidence:
    """The agent's words become the caller's own."""
    own = replace(offer, turn=heard.context.turn, speaker="caller", weight=1, aside=False)
    own = replace(own, sources=offer.words)
    return add(evidence, [own], [own])


def deny(evidence: Evidence, part: Part) -> Evidence:
    return tuple(replace(m, stance="denied") if m in part.evidence else m for m in evidence)


def confirm(evidence: Evidence, address: Address, agreed: Sequence[Part]) -> Evidence:
    """The agreed parts become the evidence, as APLT cut and labelled them; their rivals go."""
    details = [part for part in agreed if part in address.details]
    sources = {mention for part in details for mention in part.evidence}
    labels = {m.label for m in sources if m.label != PLACE} | {part.label for part in details}
    places = {mention for part in agreed if part not in details for mention in part.evidence}
    rivals = {name for part in agreed if part not in details for name in part.alternatives}
    kept = [
        replace(m, stance="confirmed") if m in places else m
        for m in evidence
        if m.label not in labels and m not in sources and (m in places or m.heard not in rivals)
    ]
    for part in address.details:
        if part.label and part.evidence and (part in details or sources & set(part.evidence)):
            stance = "confirmed" if part in details else part.evidence[0].stance
            first = part.evidence[0]
            kept.append(
                replace(first, label=part.label, value=part.value, stance=stance, aside=False)
            )
    return tuple(kept)
