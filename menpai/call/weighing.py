"""How far a caller's claim is taken at its word, given the tagger's doubt and what came before."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from address_models.tagger.frames import Frame
from menpai.call.comparing import are_rivals, core, is_alike, is_door, is_same
from menpai.call.gathered import Claim, Gathered
from menpai.call.ledger import CHARACTER
from menpai.characters import sound_alike
from menpai.evidence import FIRM, PLACE, Mention
from menpai.numbers import is_bare

# A mark that stands alone in other talk, and is less likely than this, is more often talk.
_LIKELY = 0.6
_ESTATES = ("community", "poi", "subpoi")


def is_stray(claim: Claim, said: Sequence[Claim], frame: Frame) -> bool:
    mention = claim.mention
    if claim.sign != "stated" or mention.label == CHARACTER or mention.chance >= _LIKELY:
        return False
    others = (c.mention for c in said if c.mention.chance >= _LIKELY)
    is_in_a_run = any(
        0 <= m.start - mention.end <= 1 or 0 <= mention.start - m.end <= 1 for m in others
    )
    words = sum(map(str.isalnum, frame.text))
    is_an_answer = 2 * sum(len(c.mention.heard) for c in said if c.mention.is_claim) >= words
    is_the_correction = frame.act == "no" and not any(
        c.sign != "denied" and c != claim for c in said
    )
    return not (is_in_a_run or is_an_answer or is_the_correction)


def in_a_correction(said: Sequence[Claim], before: Gathered, has_a_place: bool) -> list[Claim]:
    """The signs that follow from a no, where the tagger left a mark with none.

    `has_a_place` is true if the turn says which digits it means.
    """
    claims = list(_against_a_slip(said, before))
    current = [mention for mention in before.mentions if mention.stands]
    claims = [
        replace(c, sign="denied") if _is_the_old_one(c, claims, current) else c for c in claims
    ]
    claims = [_in_place_of_a_denied_name(claim, claims) for claim in claims]
    return [_as_a_piece(claim, current) for claim in claims] if has_a_place else claims


def _is_the_old_one(claim: Claim, said: Sequence[Claim], current: Sequence[Mention]) -> bool:
    """Of two values for one field, the caller is putting right the one that the call has."""

    def is_current(mention: Mention) -> bool:
        if mention.label == CHARACTER:
            return any(mention.value in m.value for m in current)
        return any(is_same(mention, m) for m in current)

    def is_rival(other: Mention) -> bool:
        if mention.label == other.label == CHARACTER:
            return sound_alike(mention.value, other.value)
        return is_door(mention) and are_rivals(mention, other) and other.weight > FIRM

    mention, others = claim.mention, (c.mention for c in said if c.sign == "stated")
    has_a_rival = any(is_rival(other) and not is_current(other) for other in others)
    return claim.sign == "stated" and has_a_rival and is_current(mention)


def _in_place_of_a_denied_name(claim: Claim, said: Sequence[Claim]) -> Claim:
    """In 不是翠竹苑，是翠柳苑 both names have one field, whatever the tagger called the second."""
    new = claim.mention
    wrong = (c.mention for c in said if c.sign == "denied" and c.mention.label in _ESTATES)
    old = next((mention for mention in wrong if is_alike(mention, new)), None)
    if old and claim.sign == "stated" and new.label in _ESTATES:
        return replace(claim, mention=replace(new, label=old.label))
    return claim


def _as_a_piece(claim: Claim, current: Sequence[Mention]) -> Claim:
    """Digits that are placed are a piece of a longer number: their own field's, or the last."""
    mention = claim.mention
    longer = [m for m in current if is_door(m) and len(core(m.value)) > len(core(mention.value))]
    if not (is_door(mention) and longer and is_bare(mention.heard, mention.label)):
        return claim
    label = mention.label if any(m.label == mention.label for m in current) else longer[-1].label
    if all(m.label != label for m in longer):
        return claim
    return Claim(replace(mention, label=label), "denied" if claim.sign == "denied" else "piece")


def _against_a_slip(said: Sequence[Claim], before: Gathered) -> Iterator[Claim]:
    """A caller who says no to the agent's slip, and repeats it, is most likely quoting it."""
    own = [mention for mention in before.mentions if mention.is_own]
    offered = [claim.mention for claim in before.offered if claim.sign == "stated"]
    slips = [(slip, right) for slip in offered for right in own if are_rivals(slip, right)]
    for claim in said:
        quoted = [right for slip, right in slips if _quotes(claim, slip, right)]
        insists = any(is_same(c.mention, right) for c in said for right in quoted)
        if not quoted or claim.sign == "denied":
            yield claim
        elif insists or claim.sign == "piece" or claim.mention.label == CHARACTER:
            yield replace(claim, sign="denied")
        else:
            yield replace(claim, mention=replace(claim.mention, weight=FIRM))


def _quotes(claim: Claim, slip: Mention, right: Mention) -> bool:
    said = claim.mention
    if said.label == CHARACTER or (claim.sign == "piece" and said.label == slip.label):
        return said.heard in slip.heard and said.heard not in right.heard + right.value
    return said.label != PLACE and is_same(said, slip)
