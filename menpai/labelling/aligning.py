"""A transcript and its final address, to a marked call."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from address_models.labels import UNKNOWN, Dialogue, Mark, Span, Speaker, Utterance
from address_models.marked import writable
from address_models.tagger.context import Said, after
from address_models.tagger.frames import Frame, Marked
from menpai import models
from menpai.characters import fold
from menpai.cleaning import clean
from menpai.gazetteer.table import LEVELS
from menpai.labelling.choosing import chosen
from menpai.labelling.doubting import doubtful
from menpai.labelling.matching import sounding_like
from menpai.labelling.parts import Sought, sought_parts
from menpai.labelling.settling import settled
from menpai.labelling.voices import characters, voices
from menpai.labelling.weighing import NAMES, SURE, Candidate, candidates
from menpai.language import cue
from menpai.limits import InputError
from menpai.spans import overlap

# With so many sure names in it, a call whose row is blank was not filled in.
_NAMES_OF_AN_ADDRESS = 2


class Labelled(NamedTuple):
    turns: Dialogue
    # How many of the address's parts below the divisions there are, and were not found.
    parts: int
    lost: int
    # How many marks the tagger does not give. These are what it can learn from the call.
    new: int


def label_call(turns: Iterable[tuple[Speaker | None, str]], address: str) -> Labelled:
    """The turns that have words, cleaned as the tagger reads them. No act is known.

    Raises InputError if they don't bear the address out, since it is then another call's.
    """
    said = [Said(writable(clean(text).text), speaker) for speaker, text in turns]
    if not (said := [turn for turn in said if turn.text]):
        raise InputError("the call has no words")
    parts = sought_parts(address) if address else []
    if address and not parts:
        raise InputError(f"{address} is no address")
    frames = list(read_all(said))
    if not parts and _seems_to_give_one(frames):
        raise InputError("its address is blank, and one seems to be said in it")
    call = aligned(said, frames, parts)
    if parts and not _is_told(call.turns, parts):
        raise InputError(f"next to nothing of {address} is said in it")
    return call


def read_all(turns: Iterable[Said]) -> Iterator[Frame]:
    window: tuple[Said, ...] = ()
    for turn in turns:
        yield models.tagger().read(turn, window)
        window = after(window, turn)


def aligned(turns: Sequence[Said], frames: Sequence[Frame], parts: Sequence[Sought]) -> Labelled:
    """`frames` has the tagger's reading of each turn."""
    parts = settled(parts, frames)
    line = "".join(part.value for part in parts)
    heard = [(voice, candidates(voice, parts, frames)) for voice in voices(turns, line)]
    best = chosen(heard)
    marks = _marks(best, frames)
    placed = {each.match.part for each in best}
    found = [each for _, own in heard for each in own]
    whole = {at for each in found if each.match.is_whole for at in characters(each.places)}
    for turn, (own, frame) in enumerate(zip(marks, frames, strict=True)):
        for mark, part in _borne_out(frame, parts):
            # A match runs across an edge of the tagger's mark, so it has cut the name short.
            is_cut = any({(turn, at - 1), (turn, at)} <= whole for at in mark[:2])
            if not is_cut and not any(overlap(mark, other) for other in own):
                own.append(Mark(*mark[:4]))
                placed.add(part)
    expected = [part for part in parts if part.is_expected]
    lost = [part for part in expected if part not in placed]
    doubts = [doubtful(frame, own, parts, lost) for frame, own in zip(frames, marks, strict=True)]
    for each in (each for each in found if _is_open(each, lost)):
        for turn, at in characters(each.places):
            doubts[turn].add(at)
    call = [
        Utterance(
            text, speaker=speaker, marks=tuple(sorted(own)), unknown=_unknown(text, doubt, own)
        )
        for (text, speaker), own, doubt in zip(turns, marks, doubts, strict=True)
    ]
    new = sum(
        len({mark[:3] for mark in own} - {mark[:3] for mark in frame.marks})
        for own, frame in zip(marks, frames, strict=True)
    )
    return Labelled(call, len(expected), len(lost), new)


def _seems_to_give_one(frames: Sequence[Frame]) -> bool:
    marks = (mark for frame in frames for mark in frame.marks if mark.probability > SURE)
    labels = {mark.label for mark in marks if mark.label in (*LEVELS, *NAMES)}
    return len(labels) >= _NAMES_OF_AN_ADDRESS


def _is_told(call: Dialogue, parts: Sequence[Sought]) -> bool:
    """Any two calls may share a city or a 2单元, so it takes a name, or half of the parts."""
    found = {mark.label for turn in call for mark in turn.marks or ()}
    local = [part for part in parts if part.label not in LEVELS[:-1]] or parts[-1:]
    told = [part for part in local if part.label in found]
    return any(not part.is_number for part in told) or 2 * len(told) >= len(local)


def _is_open(candidate: Candidate, lost: Sequence[Sought]) -> bool:
    """It was not chosen, and may be a part all the same."""
    return candidate.match.is_whole or candidate.match.part in lost


def _marks(best: Sequence[Candidate], frames: Sequence[Frame]) -> list[list[Mark]]:
    """For each turn."""
    marks: list[list[Mark]] = [[] for _ in frames]
    last = {(each.places[0].turn, each.match.part): each for each in best}
    for each in best:
        first, *rest = each.places
        label, latest = each.match.part.label, last[first.turn, each.match.part]
        is_stated = _is_stated(each, latest, frames[first.turn])
        marks[first.turn].append(Mark(*first[1:], label, "stated" if is_stated else None))
        for turn, start, end in rest:
            marks[turn].append(Mark(start, end, label, "continued"))
    return marks


def _is_stated(said: Candidate, latest: Candidate, frame: Frame) -> bool:
    """`latest` is the part's last mention in the turn: 不是宝利，是保利."""
    read = next((m.sign for m in frame.marks if m[:2] == said.places[0][1:]), "stated")
    if said is not latest:
        return read == "stated" and said.match.is_exact >= latest.match.is_exact
    # The value that the call ended with is next to never denied, whatever the tagger hears.
    is_plain = said.match.is_exact and said.match.is_whole
    return read == "stated" or (read == "denied" and is_plain)


def _borne_out(frame: Frame, parts: Sequence[Sought]) -> Iterator[tuple[Marked, Sought]]:
    """The tagger's sure names that are some of a part's name, or all of it with a suffix."""
    for mark in frame.marks:
        said = fold(frame.text[mark.start : mark.end])
        if mark.label not in NAMES or mark.probability < SURE or len(said) < 2:
            continue
        forms = {said, cue("(?<=..)(?:<estate_suffix>|<village>)$").sub("", said)}
        for part in parts:
            if part.label == mark.label and part.is_expected:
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
