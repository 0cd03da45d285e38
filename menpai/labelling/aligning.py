"""A transcript and its final address, to a marked call."""

import re
from collections.abc import Iterable, Iterator, Sequence

from address_models.labels import UNKNOWN, Dialogue, Mark, Sign, Span, Speaker, Utterance
from address_models.marked import writable
from address_models.tagger.context import Said, after
from address_models.tagger.frames import Frame, Marked
from menpai import models
from menpai.characters import fold
from menpai.cleaning import clean
from menpai.gazetteer.table import LEVELS
from menpai.labelling.choosing import Candidate, candidates, characters, chosen
from menpai.labelling.doubting import doubtful
from menpai.labelling.matching import sounding_like
from menpai.labelling.parts import Sought, sought_parts
from menpai.labelling.voices import Place, voices
from menpai.language import cue
from menpai.limits import InputError
from menpai.spans import overlap

_NAMES = ("devzone", "community", "village_group", "road", "subroad", "poi", "subpoi")
_SURE = 0.8


def label_call(turns: Iterable[tuple[Speaker | None, str]], address: str) -> Dialogue:
    """The turns that have words, cleaned as the tagger reads them. No act is known.

    Raises InputError if they don't bear the address out, since it is then another call's.
    """
    said = [Said(writable(clean(text).text), speaker) for speaker, text in turns]
    if not (said := [turn for turn in said if turn.text]):
        raise InputError("the call has no words")
    parts = sought_parts(address) if address else []
    if address and not parts:
        raise InputError(f"{address} is no address")
    call = aligned(said, list(read_all(said)), parts)
    if parts and not _is_told(call, parts):
        raise InputError(f"next to nothing of {address} is said in it")
    return call


def read_all(turns: Iterable[Said]) -> Iterator[Frame]:
    window: tuple[Said, ...] = ()
    for turn in turns:
        yield models.tagger().read(turn, window)
        window = after(window, turn)


def aligned(turns: Sequence[Said], frames: Sequence[Frame], parts: Sequence[Sought]) -> Dialogue:
    """`frames` has the tagger's reading of each turn."""
    line = "".join(part.value for part in parts)
    heard = [(voice, candidates(voice, parts, frames)) for voice in voices(turns, line)]
    marks: list[list[Mark]] = [[] for _ in turns]
    for each in (best := chosen(heard)):
        for place in each.places:
            marks[place.turn].append(_mark(each, place, frames[place.turn]))
    placed = {each.match.part for each in best}
    for own, frame in zip(marks, frames, strict=True):
        for mark, part in _borne_out(frame, parts):
            if not any(overlap(mark, other) for other in own):
                own.append(Mark(*mark[:4]))
                placed.add(part)
    lost = [part for part in parts if part.is_expected and part not in placed]
    doubts = [doubtful(frame, parts, lost) for frame in frames]
    for each in (each for _, found in heard for each in found if _is_open(each, lost)):
        for turn, at in characters(each.places):
            doubts[turn].add(at)
    return [
        Utterance(
            text, speaker=speaker, marks=tuple(sorted(own)), unknown=_unknown(text, doubt, own)
        )
        for (text, speaker), own, doubt in zip(turns, marks, doubts, strict=True)
    ]


def _is_told(call: Dialogue, parts: Sequence[Sought]) -> bool:
    """Any two calls may share a city or a 2单元, so it takes a name, or half of the parts."""
    found = {mark.label for turn in call for mark in turn.marks or ()}
    local = [part for part in parts if part.label not in LEVELS[:-1]] or parts[-1:]
    told = [part for part in local if part.label in found]
    return any(not part.is_number for part in told) or 2 * len(told) >= len(local)


def _is_open(candidate: Candidate, lost: Sequence[Sought]) -> bool:
    """It was not chosen, and may be a part all the same."""
    return candidate.match.is_whole or candidate.match.part in lost


def _mark(candidate: Candidate, place: Place, frame: Frame) -> Mark:
    """An address does not show that a value was denied, so the tagger may put its sign in doubt."""
    label = candidate.match.part.label
    if place != candidate.places[0]:
        return Mark(place.start, place.end, label, "continued")
    read = next((m for m in frame.marks if (m.start, m.end) == (place.start, place.end)), None)
    sign: Sign | None = "stated" if not read or read.sign == "stated" else None
    return Mark(place.start, place.end, label, sign)


def _borne_out(frame: Frame, parts: Sequence[Sought]) -> Iterator[tuple[Marked, Sought]]:
    """The tagger's sure names that are some of a part's name, or all of it with a suffix."""
    for mark in frame.marks:
        said = fold(frame.text[mark.start : mark.end])
        if mark.label not in _NAMES or mark.probability < _SURE or len(said) < 2:
            continue
        forms = {said, cue("(?<=..)(?:<estate_suffix>|<village>)$").sub("", said)}
        for part in (part for part in parts if part.label in _NAMES):
            is_some = any(True for _ in sounding_like(part.value, said))
            if is_some or not forms.isdisjoint(part.whole_forms):
                yield mark, part


def _unknown(text: str, doubts: set[int], marks: Sequence[Mark]) -> tuple[Span, ...]:
    """No mark begins or ends with a pause."""
    left = doubts.difference(*(range(mark.start, mark.end) for mark in marks))
    kinds = "".join(
        " " if at not in left else "," if cue("<pause>").match(character) else "?"
        for at, character in enumerate(text)
    )
    return tuple(Span(*run.span(), UNKNOWN) for run in re.finditer(r"\?+(?:,+\?+)*", kinds))
