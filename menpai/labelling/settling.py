"""Which reading the call bears out, where the parser and the tagger differ on the address."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from address_models.tagger.frames import Frame
from menpai.characters import fold, sound_alike
from menpai.labelling.parts import CERTAIN, Sought, number_in
from menpai.numbers import standard_number

# By so much one reading's belief and support must pass the other's.
_MARGIN = 0.3
# With this support from one mention, a part overrules the tagger at the others.
_ENOUGH = 0.8


def settled(parts: Sequence[Sought], frames: Sequence[Frame]) -> list[Sought]:
    """Without the readings that lost. Where neither did, both are disputed."""
    left = (part for rivals in _overlapping(parts) for part in _settled(rivals, frames))
    return [
        part._replace(belief=CERTAIN)
        if not part.is_disputed and _support(part, frames) > _ENOUGH
        else part
        for part in left
    ]


def _overlapping(parts: Sequence[Sought]) -> Iterator[list[Sought]]:
    group: list[Sought] = []
    for part in sorted(parts, key=lambda part: part.start):
        if group and part.start >= max(each.end for each in group):
            yield group
            group = []
        group.append(part)
    if group:
        yield group


def _settled(rivals: Sequence[Sought], frames: Sequence[Frame]) -> list[Sought]:
    tagged = [part for part in rivals if part.is_the_taggers]
    parsed = [part for part in rivals if not part.is_the_taggers]
    # The words are certain, so a reading that leaves some out is one of the tagger's faults.
    if not tagged or not _offsets(parsed) <= _offsets(tagged):
        return parsed
    lead = _weight(tagged, frames) - _weight(parsed, frames) if parsed else 0
    if abs(lead) >= _MARGIN:
        return tagged if lead > 0 else parsed
    return [part._replace(is_disputed=True) for part in rivals]


def _offsets(reading: Sequence[Sought]) -> set[int]:
    return {at for part in reading for at in range(part.start, part.end)}


def _weight(reading: Sequence[Sought], frames: Sequence[Frame]) -> float:

    return fmean(part.belief + _support(part, frames) for part in reading)


def _support(part: Sought, frames: Sequence[Frame]) -> float:
    """The tagger's highest probability for this very part, wherever it was said."""
    chances = (
        mark.probability
        for frame in frames
        for mark in frame.marks
        if mark.label == part.label and _is_said(part, fold(frame.text[mark.start : mark.end]))
    )
    return max(chances, default=0)


def _is_said(part: Sought, said: str) -> bool:
    if part.is_number:
        return number_in(standard_number(said, part.label)) == number_in(part.value)
    return any(sound_alike(said, form) for form in part.whole_forms)
