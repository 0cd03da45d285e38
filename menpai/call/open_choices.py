"""Where the caller's words fit several places, only the caller can say which is meant."""

from itertools import combinations

from menpai.address import Address
from menpai.call.comparing import are_rivals
from menpai.evidence import PLACE, Evidence, Mention
from menpai.gazetteer.paths import resolve
from menpai.gazetteer.region import Region


def without_offered(mentions: Evidence) -> Evidence:
    """Without those that the agent asked the caller to choose between: 是北京的还是长春的."""
    pairs = combinations((m for m in mentions if m.label == PLACE and _is_agents(m)), 2)
    offered = {m for a, b in pairs if _are_a_choice(a, b) for m in (a, b)}
    return tuple(mention for mention in mentions if mention not in offered)


def _are_a_choice(first: Mention, second: Mention) -> bool:
    return (first.turn, first.level) == (second.turn, second.level) and are_rivals(first, second)


def doubt_a_guess(address: Address, places: Evidence, region: Region | None) -> None:
    """Doubt a city that the agent guessed (是长春的吗), until the caller answers."""
    own = tuple(mention for mention in places if not _is_agents(mention))
    if len(own) == len(places) or not address.place:
        return
    tied = resolve(own, region)
    if len(tied.paths) < 2 or not any(r.mention.is_claim for r in tied.readings):
        return
    guessed = {division.name for division in address.place.path if division not in tied.decided}
    for part in address.parts:
        said = [mention for mention in part.evidence if mention.is_claim]
        if part.value in guessed and said and all(map(_is_agents, said)):
            part.doubt("hearsay")


def _is_agents(mention: Mention) -> bool:
    """Said in the call, and not on file."""
    return mention.is_hearsay and mention.is_claim and mention.turn is not None
