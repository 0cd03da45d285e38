"""How likely a match is to be the address, and not a price or a word that sounds like it.

A score is a rough log-odds: the match's own likeness, its edges, and the tagger's opinion. No one
of them is needed, so a part that the tagger missed is still found.
"""

from collections.abc import Collection, Sequence
from math import inf
from statistics import fmean
from typing import NamedTuple

from address_models.labels import ADDRESS_LABELS
from address_models.tagger.frames import Frame, Marked
from menpai.characters import fold
from menpai.gazetteer.table import LEVELS
from menpai.labelling.matching import Match, matches
from menpai.labelling.parts import Sought
from menpai.labelling.voices import Place, Voice, characters
from menpai.language import cue
from menpai.numbers import label_by_suffix
from menpai.written.talk import talk_odds

_AT_FIRST, _CUT, _STANDS_ALONE = -5.0, -1.5, 1.5
_TAGGED_AS_ADDRESS, _TAGGED_OTHERWISE, _SAME_EDGES, _SAME_LABEL = 3.5, -5.0, 1.5, 2.0
_ANOTHER_LABEL = -3.5
SURE, _LIKELY = 0.8, 0.5
NAMES = ("devzone", "town", "community", "village_group", "road", "subroad", "poi", "subpoi")
_PLATES = ("roadno", "subroadno", "houseno", "cellno", "roomno")
# Beside a name, these make another name of it.
_PART_OF_A_NAME = "<side>|<numeral>|[A-Za-z新老]|<finished>|<name_ending>|<road_section>|儿"


class Candidate(NamedTuple):
    match: Match
    places: Sequence[Place]
    score: float
    # Whether the value may go on past its start, and past its end.
    loose: tuple[bool, bool]
    # It counts only beside another part. A division also begins firms' names: 南沙燃气.
    needs_company: bool


def candidates(voice: Voice, parts: Sequence[Sought], frames: Sequence[Frame]) -> list[Candidate]:
    """In order of their ends."""
    found = (match for part in parts for match in matches(voice, part))
    held = {part.label for part in parts if not part.is_disputed}
    weighed = (_weighed(match, voice, frames, held) for match in found)
    return sorted(weighed, key=lambda each: each.match.end)


def _weighed(
    match: Match, voice: Voice, frames: Sequence[Frame], held: Collection[str]
) -> Candidate:
    places = voice.places(match.start, match.end)
    in_address = fmean(frames[turn].in_address[at] for turn, at in characters(places))
    in_a_mark = fmean(frames[turn].in_a_mark[at] for turn, at in characters(places))
    first, last = places[0], places[-1]
    opening = _mark_at(frames[first.turn], first.start)
    closing = _mark_at(frames[last.turn], last.end - 1)
    score = _AT_FIRST + match.likeness + _CUT * (len(places) - 1)
    score += _TAGGED_AS_ADDRESS * in_address + _TAGGED_OTHERWISE * (in_a_mark - in_address)
    score += _STANDS_ALONE * (is_alone := _stands_alone(voice, match))
    is_agreed = False
    if opening and closing and (opening.start, closing.end) == (first.start, last.end):
        is_agreed = opening.label == match.part.label
        by_label = _SAME_LABEL if is_agreed else 0 if match.is_whole else _ANOTHER_LABEL
        score += opening.probability * (_SAME_EDGES + by_label)
    if not is_agreed and (
        match.part.is_disputed or _is_read_otherwise(match, places, frames, held)
    ):
        score = -inf
    loose_start = _in_a_number(voice, match.start)
    if opening:
        more = frames[first.turn].text[opening.start : first.start]
        loose_start = bool(more) and (loose_start or _goes_on(match, more, opening))
    loose_end = _in_a_number(voice, match.end) or _lacks_its_suffix(voice, match)
    if closing:
        more = frames[last.turn].text[last.end : closing.end]
        loose_end = bool(more) and (loose_end or _goes_on(match, more, closing))
    needs_company = match.part.label in LEVELS and not (is_alone or opening)
    return Candidate(match, places, score, (loose_start, loose_end), needs_company)


def _stands_alone(voice: Voice, match: Match) -> bool:
    """Between pauses, or after what may be a wrong value of the part before it."""
    before = voice.text[max(match.start - 3, 0) : match.start]
    is_clear = voice.is_break(match.start) or cue("<numeral><number_suffix>$").search(before)
    return bool(is_clear) and voice.is_break(match.end)


def _is_read_otherwise(
    match: Match, places: Sequence[Place], frames: Sequence[Frame], held: Collection[str]
) -> bool:
    """The tagger cuts or labels just these words in another way, which may be as good.

    It is not, if one of the labels that are `held` by the address would go to a second value.
    """
    part = match.part
    rivals: Sequence[str]
    if part.is_certain:
        rivals = ()
    elif part.is_number:
        # A suffix such as 栋 settles the label, and for a bare number only the address can.
        rivals = _PLATES if match.is_whole and not label_by_suffix(part.value) else ()
    else:
        rivals = NAMES if match.is_whole else (*NAMES, *LEVELS)
    rivals = [each for each in rivals if each == part.label or each not in held or each in LEVELS]
    read = {
        each
        for turn, start, end in places
        for mark in frames[turn].marks
        if start <= mark.start and mark.end <= end
        if mark.label in rivals and mark.probability > _LIKELY
        for each in characters([Place(turn, mark.start, mark.end)])
    }
    return read == set(characters(places))


def _goes_on(match: Match, more: str, mark: Marked) -> bool:
    """Whether to believe the tagger, whose mark has `more`. It takes a strange word for a name."""
    if not match.is_whole:
        return True
    may_be_a_name = len(more) > 1 and talk_odds(fold(more)) < 0
    return mark.probability > SURE and (may_be_a_name or bool(cue(_PART_OF_A_NAME).search(more)))


def _mark_at(frame: Frame, at: int) -> Marked | None:
    return next(
        (m for m in frame.marks if m.start <= at < m.end and m.label in ADDRESS_LABELS), None
    )


def _in_a_number(voice: Voice, at: int) -> bool:
    return not voice.is_break(at) and bool(
        cue("(?:<numeral>|[A-Za-z]){2}").match(voice.text, at - 1)
    )


def _lacks_its_suffix(voice: Voice, match: Match) -> bool:
    """Whether the words go on to another suffix, as 杭州 does in 杭州路."""
    is_open = not (match.is_whole or voice.is_break(match.end))
    return is_open and bool(cue("<finished>").match(voice.text, match.end))
