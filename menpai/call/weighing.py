"""How far a caller's claim is taken at its word, given the tagger's doubt and what came before."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from address_models.tagger.frames import Frame
from menpai.call.comparing import are_rivals, is_same
from menpai.call.gathered import Claim, Gathered
from menpai.call.ledger import CHARACTER
from menpai.evidence import FIRM, PLACE, Mention

# A mark that stands alone in other talk, and is less likely than this, is more often talk.
_LIKELY = 0.6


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


def against_a_slip(said: Sequence[Claim], before: Gathered) -> Iterator[Claim]:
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
