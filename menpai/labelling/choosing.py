"""Which matches are the address, and not a price or a home town that happens to sound like it.

A match's score is a rough log-odds: its own likeness, its neighbours, and the tagger's opinion. No
one of them is needed, so a part that the tagger missed is still found.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from statistics import fmean
from typing import NamedTuple

from address_models.labels import ADDRESS_LABELS
from address_models.tagger.frames import Frame, Marked
from menpai.labelling.matching import Match, matches
from menpai.labelling.parts import Sought
from menpai.labelling.voices import Place, Voice
from menpai.language import cue

_AT_FIRST, _CUT, _STANDS_ALONE, _NEXT_TO_ANOTHER = -5.0, -1.5, 1.5, 3.0
_TAGGED_AS_ADDRESS, _TAGGED_OTHERWISE, _SAME_EDGES, _SAME_LABEL = 3.5, -5.0, 1.5, 2.0
_LOOSE_EDGE, _ANOTHER_LABEL = -6.0, -3.5
# The agent had the part from somewhere, and this is the likeliest place.
_SAID_NOWHERE_ELSE = 2.5
# How sure the tagger must be that a whole name goes on, for its edge to be in doubt.
_SURE = 0.8
_LINK = "<dash>|的?|[就是在叫]{1,2}"
_LONGEST_LINK = 2


class Candidate(NamedTuple):
    match: Match
    places: Sequence[Place]
    score: float
    # Whether the value may go on past its start, and past its end.
    loose: tuple[bool, bool]


def candidates(voice: Voice, parts: Iterable[Sought], frames: Sequence[Frame]) -> list[Candidate]:
    found = (match for part in parts for match in matches(voice, part))
    return sorted((_weighed(m, voice, frames) for m in found), key=lambda each: each.match.end)


def chosen(heard: Sequence[tuple[Voice, list[Candidate]]]) -> list[Candidate]:
    """The best that don't overlap, of each voice's candidates."""
    first = [each for voice, found in heard for each in _best_path(voice, found)]
    placed = {each.match.part for each in first}
    taken = {at for each in first for at in characters(each.places)}
    spare: dict[Sought, Candidate] = {}
    for each in sorted((c for _, found in heard for c in found), key=lambda c: c.score):
        part = each.match.part
        if part.is_expected and part not in placed and taken.isdisjoint(characters(each.places)):
            spare[part] = each
    # One bare 3 can't be given to the block or to the stair, where both are 3.
    places = [each.places for each in spare.values()]
    raised = [each for each in spare.values() if places.count(each.places) == 1]
    if not raised:
        return first
    return [
        each
        for voice, found in heard
        for each in _best_path(
            voice, [c._replace(score=c.score + _SAID_NOWHERE_ELSE * (c in raised)) for c in found]
        )
    ]


def characters(places: Iterable[Place]) -> Iterator[tuple[int, int]]:
    return ((turn, at) for turn, start, end in places for at in range(start, end))


def _weighed(match: Match, voice: Voice, frames: Sequence[Frame]) -> Candidate:
    places = voice.places(match.start, match.end)
    in_address = fmean(frames[turn].in_address[at] for turn, at in characters(places))
    in_a_mark = fmean(frames[turn].in_a_mark[at] for turn, at in characters(places))
    first, last = places[0], places[-1]
    opening = _mark_at(frames[first.turn], first.start)
    closing = _mark_at(frames[last.turn], last.end - 1)
    score = _AT_FIRST + match.likeness + _CUT * (len(places) - 1)
    score += _TAGGED_AS_ADDRESS * in_address + _TAGGED_OTHERWISE * (in_a_mark - in_address)
    score += _STANDS_ALONE * (voice.is_break(match.start) and voice.is_break(match.end))
    is_agreed = False
    if opening and closing and (opening.start, closing.end) == (first.start, last.end):
        is_agreed = opening.label == match.part.label
        by_label = _SAME_LABEL if is_agreed else 0 if match.is_whole else _ANOTHER_LABEL
        score += opening.probability * (_SAME_EDGES + by_label)
    if match.part.is_disputed and not is_agreed:
        score = -inf
    least = _SURE if match.is_whole else 0
    loose_start = _in_a_number(voice, match.start)
    if opening:
        loose_start = opening.start < first.start and (loose_start or opening.probability > least)
    loose_end = _in_a_number(voice, match.end) or _lacks_its_suffix(voice, match)
    if closing:
        loose_end = closing.end > last.end and (loose_end or closing.probability > least)
    return Candidate(match, places, score, (loose_start, loose_end))


def _mark_at(frame: Frame, at: int) -> Marked | None:
    return next(
        (m for m in frame.marks if m.start <= at < m.end and m.label in ADDRESS_LABELS), None
    )


def _in_a_number(voice: Voice, at: int) -> bool:
    return not voice.is_break(at) and bool(
        cue("(?:<numeral>|[A-Za-z]){2}").match(voice.text, at - 1)
    )


def _lacks_its_suffix(voice: Voice, match: Match) -> bool:
    """The 杭州 of 杭州路 is no city."""
    is_open = not (match.is_whole or voice.is_break(match.end))
    return is_open and bool(cue("<finished>").match(voice.text, match.end))


def _best_path(voice: Voice, found: Sequence[Candidate]) -> list[Candidate]:
    """`found` is in order of ends. A loose edge holds only where another part begins at it."""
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
    starts, stops = {each.match.start for each in path}, {each.match.end for each in path}
    return [
        each
        for each in reversed(path)
        if not each.loose[0] or each.match.start in stops
        if not each.loose[1] or each.match.end in starts
    ]


def _link(voice: Voice, first: Candidate, second: Candidate) -> float:
    """What two matches gain by following one another as they do in the address."""
    between = voice.text[first.match.end : second.match.start]
    is_near = first.places[-1].turn == second.places[0].turn and cue(_LINK).fullmatch(between)
    if not is_near or first.match.part.rank >= second.match.part.rank:
        return 0
    return _NEXT_TO_ANOTHER - (0 if between else _LOOSE_EDGE * (first.loose[1] + second.loose[0]))
