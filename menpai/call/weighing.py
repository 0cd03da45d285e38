"""How far a caller's claim is taken at its word, given the tagger's doubt and what came before."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from address_models.tagger.frames import Frame
from menpai.call.comparing import are_rivals, core, is_alike, is_door, is_same
from menpai.call.gathered import Claim, Gathered
from menpai.call.ledger import CHARACTER, REPEATABLE
from menpai.characters import sound_alike
from menpai.evidence import FIRM, PLACE, Mention
from menpai.numbers import is_bare, to_digits

# A mark that stands alone in other talk, and is less likely than this, is more often talk.
_LIKELY, _LIKELY_NAME, _LIKELY_PIECE = 0.6, 0.8, 0.25
_EVEN = 0.5
_ESTATES = ("community", "poi", "subpoi")


def without_strays(
    said: Sequence[Claim], frame: Frame, before: Gathered
) -> tuple[list[Claim], list[Claim]]:
    """The claims to enter, and those to pass over. A possible change stays, as a challenge."""
    kept, dropped = [], []
    for claim in said:
        mention = claim.mention
        if not _is_stray(claim, said, frame):
            kept.append(claim)
        elif (
            mention.chance >= _EVEN
            and any(m.is_own and are_rivals(mention, m) for m in before.mentions)
            and mention.label not in REPEATABLE
        ):
            kept.append(replace(claim, mention=replace(mention, weight=FIRM)))
        else:
            dropped.append(claim)
    return kept, dropped


def _is_stray(claim: Claim, said: Sequence[Claim], frame: Frame) -> bool:
    mention = claim.mention
    if claim.sign == "piece":
        return mention.chance < _LIKELY_PIECE
    likely = _LIKELY_NAME if mention.label in ("poi", "subpoi") else _LIKELY
    others = [c for c in said if c.sign != "denied" and c != claim]
    is_the_correction = frame.act == "no" and not others
    is_unlikely = claim.sign == "stated" and mention.label != CHARACTER and mention.chance < likely
    return is_unlikely and stands_in_talk(claim, said, frame) and not is_the_correction


def stands_in_talk(claim: Claim, said: Sequence[Claim], frame: Frame) -> bool:
    """It is neither next to another part, nor most of a short answer."""
    start, end = claim.mention.start, claim.mention.end
    others = (c.mention for c in said if c.mention.chance >= _LIKELY)
    is_in_a_run = any(0 <= m.start - end <= 1 or 0 <= start - m.end <= 1 for m in others)
    marked = sum(len(c.mention.heard) for c in said if c.mention.is_claim)
    return not is_in_a_run and 2 * marked < sum(map(str.isalnum, frame.text))


def in_a_hedge(said: Sequence[Claim]) -> list[Claim]:
    """Of two values from a caller who does not know, the first stays, to cast doubt on the last."""
    stated = [claim.mention for claim in said if claim.sign == "stated"]
    first = [
        c for c in said if any(c.mention.precedes(m) and are_rivals(c.mention, m) for m in stated)
    ]
    doubters = [replace(claim, mention=replace(claim.mention, weight=FIRM)) for claim in first]
    return [*(claim for claim in said if claim not in first), *doubters]


def in_a_correction(said: Sequence[Claim], before: Gathered, has_a_place: bool) -> list[Claim]:
    """The signs that follow from a no, where the tagger left a mark with none.

    `has_a_place` is true if the turn says which digits it means.
    """
    claims = list(_against_a_slip(said, before))
    current = [mention for mention in before.mentions if mention.stands]
    claims = [
        replace(c, sign="denied") if _is_the_old_one(c, claims, current) else c for c in claims
    ]
    claims = [_by_its_suffix(_in_place_of_a_denied_name(c, claims), current) for c in claims]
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
    """The claim with the label of a like name that was denied: 不是翠竹苑，是翠柳苑."""
    new = claim.mention
    wrong = (c.mention for c in said if c.sign == "denied" and c.mention.label in _ESTATES)
    old = next((mention for mention in wrong if is_alike(mention, new)), None)
    if old and claim.sign == "stated" and new.label in _ESTATES:
        return replace(claim, mention=replace(new, label=old.label))
    return claim


def _by_its_suffix(claim: Claim, current: Sequence[Mention]) -> Claim:
    """The claim with the label of the call's number that has its suffix: 不对，是16号."""
    new = claim.mention
    alike = [m.label for m in current if is_door(m) and m.value[-1] == new.heard[-1:]]
    is_new = is_door(new) and all(m.label != new.label for m in current)
    is_unsure = is_new and len(set(alike)) == 1 and new.chance < _LIKELY_NAME
    return replace(claim, mention=replace(new, label=alike[0])) if is_unsure else claim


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
        if any(_stresses(claim, right, own) for _, right in slips):
            continue
        if not quoted or claim.sign == "denied":
            yield claim
        elif insists or claim.sign == "piece" or claim.mention.label == CHARACTER:
            yield replace(claim, sign="denied")
        else:
            yield replace(claim, mention=replace(claim.mention, weight=FIRM))


def _stresses(claim: Claim, right: Mention, own: Sequence[Mention]) -> bool:
    """Whether it only stresses a piece of the right value, as 十八 does of 18C."""
    said = claim.mention
    is_known = said.label in (right.label, CHARACTER) or any(is_same(said, m) for m in own)
    return not is_known and core(to_digits(said.heard)) in to_digits(right.value)


def _quotes(claim: Claim, slip: Mention, right: Mention) -> bool:
    said = claim.mention
    if said.label == CHARACTER or (claim.sign == "piece" and said.label == slip.label):
        return said.heard in slip.heard and said.heard not in right.heard + right.value
    return said.label != PLACE and is_same(said, slip)
