"""Which of the weighed matches to take: the best that don't overlap, helped by their neighbours."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from menpai.gazetteer.table import LEVELS
from menpai.labelling.matching import Match
from menpai.labelling.parts import Sought
from menpai.labelling.voices import Voice, characters
from menpai.labelling.weighing import Candidate
from menpai.language import cue

# On the scale of `weighing`.
_NEXT_TO_ANOTHER, _AFTER_A_DASH, _LOOSE_EDGE = 3.0, 2.0, -6.0
# The agent had the part from somewhere, and this is the likeliest place.
_SAID_NOWHERE_ELSE = 2.5
# The part was said plainly elsewhere, and these words are too like it for chance.
_SAID_AGAIN, _TOO_LIKE = 2.0, 3.5
_LINK = "<dash>|的?|[就是在叫]{1,2}"
_LONGEST_LINK = 2

Heard = Sequence[tuple[Voice, list[Candidate]]]


def chosen(heard: Heard) -> list[Candidate]:
    first = [each for voice, found in heard for each in _best_path(voice, found)]
    placed = {each.match.part for each in first}
    likeliest = _likeliest_places(heard, first)

    def raised(each: Candidate) -> Candidate:
        is_again = each.match.part in placed and _is_too_like(each.match)
        gain = _SAID_AGAIN * is_again + _SAID_NOWHERE_ELSE * (each in likeliest)
        return each._replace(score=each.score + gain)

    return [each for voice, found in heard for each in _best_path(voice, list(map(raised, found)))]


def _is_too_like(match: Match) -> bool:
    """A bare 120 may be a price, and the 湖南 of 湖南路 a province."""
    return match.likeness >= _TOO_LIKE and (match.is_whole or match.part.label in LEVELS)


def _likeliest_places(heard: Heard, first: Sequence[Candidate]) -> list[Candidate]:
    """For each part that must have been said, and is not among `first`."""
    placed = {each.match.part for each in first}
    taken = {at for each in first for at in characters(each.places)}
    spare: dict[Sought, Candidate] = {}
    for each in sorted((c for _, found in heard for c in found), key=lambda c: c.score):
        part = each.match.part
        if part.is_expected and part not in placed and taken.isdisjoint(characters(each.places)):
            spare[part] = each
    # One bare 3 can't be given to the block or to the stair, where both are 3.
    claims = Counter(tuple(each.places) for each in spare.values())
    return [each for each in spare.values() if claims[tuple(each.places)] == 1]


def _best_path(voice: Voice, found: Sequence[Candidate]) -> list[Candidate]:
    """`found` is in order of ends."""
    ends = [each.match.end for each in found]
    # For each candidate, the best total of a path that ends with it, and the one before it there.
    totals: list[tuple[float, int]] = []
    best_so_far = [(0.0, -1)]
    for index, each in enumerate(found):
        before = bisect_right(ends, each.match.start)
        options = [best_so_far[before]]
        for other in range(bisect_right(ends, each.match.start - _LONGEST_LINK - 1), before):
            options.append((totals[other][0] + _link(voice, found[other], each), other))
        total, previous = max(options)
        totals.append((total + each.score + _LOOSE_EDGE * sum(each.loose), previous))
        best_so_far.append(max(best_so_far[-1], (totals[-1][0], index)))
    path, index = [], best_so_far[-1][1]
    while index >= 0:
        path.append(found[index])
        index = totals[index][1]
    path.reverse()
    neighbours = zip([None, *path], path, [*path[1:], None], strict=False)
    return [each for before, each, after in neighbours if _holds(voice, before, each, after)]


def _holds(voice: Voice, before: Candidate | None, own: Candidate, after: Candidate | None) -> bool:
    """A loose edge holds only where another part begins at it."""
    meets_before = before and before.match.end == own.match.start
    meets_after = after and after.match.start == own.match.end
    if (own.loose[0] and not meets_before) or (own.loose[1] and not meets_after):
        return False
    # Of a stutter, only the last copy is marked.
    if after and meets_after and after.match.part == own.match.part:
        return voice.is_break(own.match.end)
    pairs = [(before, own), (own, after)]
    return not own.needs_company or any(a and b and _link(voice, a, b) for a, b in pairs)


def _link(voice: Voice, first: Candidate, second: Candidate) -> float:
    """What two matches gain by following one another as they do in the address."""
    between = voice.text[first.match.end : second.match.start]
    is_near = first.places[-1].turn == second.places[0].turn and cue(_LINK).fullmatch(between)
    if not is_near or first.match.part.start >= second.match.part.start:
        return 0
    if between:
        return _NEXT_TO_ANOTHER + _AFTER_A_DASH * bool(cue("<dash>").fullmatch(between))
    return _NEXT_TO_ANOTHER - _LOOSE_EDGE * (first.loose[1] + second.loose[0])
