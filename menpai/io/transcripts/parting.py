"""Which utterances are one call, whatever the format.

Joining two calls loses the first address, and cutting one loses its correction. So any sign of
another call parts them, and where the signs disagree the call is refused.
"""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from itertools import accumulate, pairwise
from statistics import median_low

from menpai.io.transcripts.calls import Time, Transcript, Utterance
from menpai.io.transcripts.facts import Marks, gathered, marks_in
from menpai.io.transcripts.ids import plain_id
from menpai.io.transcripts.speakers import key_of, named_role
from menpai.io.transcripts.times import DAY, HOUR, from_datetime, in_order, is_dated, over_midnight
from menpai.io.vocabulary import any_of, columns_of
from menpai.limits import InputError

# In seconds. Nobody holds the line for the first, and nobody rings again within the second.
LONG_GAP, _PAUSE = 1800, 15

_OPENS_ANEW = "the agent opens anew"

Run = list[Utterance]


def calls_of(transcript: Transcript) -> list[Transcript]:
    """Each in order, with its facts. Raises InputError where the signs disagree."""
    if transcript.verbatim or not transcript.utterances:
        began = transcript.began or _began(marks_in(transcript.facts), [])
        return [transcript._replace(began=began)]
    rules: list[tuple[str, Callable[[Run], list[Run]]]] = [
        ("the date or the caller's number changes", _by_marks),
        ("the numbering starts again", _by_numbering),
        ("the time starts again", _by_clock),
        ("the id is missing", _by_missing_id),
        ("a long time passes", _by_gap),
        (_OPENS_ANEW, partial(_by_opening, has_id=bool(transcript.call_id))),
    ]
    said = list(transcript.utterances)
    runs = [said if transcript.is_timed else in_order(said)]
    for sign, rule in rules if transcript.is_timed else rules[-1:]:
        runs = [piece for run in runs for piece in _agreeing(sign, rule(run))]
    return [_call(transcript, run) for run in runs]


def heading_parts(
    above: Mapping[str, str], heading: Mapping[str, str], is_sure: bool, first: str, then: Utterance
) -> bool:
    """Whether a heading in a text begins a call.

    `above` and `first` are the last call's facts and first words, and `then` follows the heading.
    One that is not sure, such as a ticket's number, may have been noted in the middle of a call.
    """
    shared = above.keys() & heading.keys()
    differs = [name for name in shared if plain_id(above[name]) != plain_id(heading[name])]
    if columns_of("id", differs):
        return True
    opens = _opens(then, first)
    # A printed call may repeat its heading on each page.
    parts = bool(differs) or opens or (is_sure and not shared)
    if parts and _is_reply(then):
        raise _disagreement("a heading stands", then)
    return parts


def are_apart(*calls: tuple[Mapping[str, str], datetime | None]) -> bool:
    """For two transcripts with one id, by their facts and times, which may be loosely stated."""
    (one, first), (other, second) = ((marks_in(facts), began) for facts, began in calls)
    if first and second:
        early, late = sorted(map(from_datetime, (first, second)))
        has_only_day = early % DAY < _PAUSE and late // DAY == early // DAY
        if late - early > LONG_GAP and not has_only_day:
            return True
        one = one._replace(day=None)
    return one.differs_from(other)


def is_greeting(text: str) -> bool:
    return bool(any_of("speakers", "greeting").fullmatch(re.sub(r"[\W_]", "", text)[:40]))


def _call(transcript: Transcript, run: Run) -> Transcript:
    if any(u.scattered for u in run[1:]) and all(u.start is None and u.order is None for u in run):
        raise InputError(
            "other calls stand between the rows of this id, and no time or number says whether "
            "they are one call; sort the rows by call, with an id for each"
        )
    facts = {**transcript.facts, **gathered(said.facts for said in run)}
    return transcript._replace(
        utterances=run,
        call_id=None if all(u.missing_id for u in run) else transcript.call_id,
        place=run[0].place or transcript.place,
        facts=facts,
        began=_began(marks_in(facts), run if transcript.is_timed else []),
    )


def _began(marks: Marks, run: Run) -> Time:
    first = min((said.start for said in run if said.start is not None), default=0)
    if is_dated(first) or marks.began is not None:
        return first if is_dated(first) else marks.began
    return marks.day * DAY + first % DAY if isinstance(marks.day, int) else None


def _agreeing(sign: str, runs: list[Run]) -> list[Run]:
    for run in runs[1:]:
        if _is_reply(run[0]):
            raise _disagreement(sign, run[0])
    return runs


def _disagreement(sign: str, before: Utterance, then: str = "") -> InputError:
    where = before.place or f"“{before.text[:20]}”"
    return InputError(
        f"{sign} at {where}, but {then or 'the words there answer what went before'}, so it may "
        "be one call or two; give each call its own id"
    )


def _is_reply(said: Utterance) -> bool:
    return any(any_of("speakers", kind).match(said.text) for kind in ("correction", "assent"))


def _opens(said: Utterance, first: str) -> bool:
    """`first` is how the call above began."""
    if named_role(key_of(said.speaker)) == "caller":
        return False
    return said.text == first or bool(any_of("speakers", "opening").search(said.text))


def _step(before: Utterance, after: Utterance) -> float | None:
    if before.start is None or after.start is None:
        return None
    return after.start - before.start if is_dated(before.start) == is_dated(after.start) else None


def _timed(run: Run) -> Run:
    """A time may stand above several turns."""
    return list(accumulate(run, lambda a, b: b._replace(start=a.start) if b.start is None else b))


def _cut(run: Run, begins: Callable[[Utterance, Utterance], bool]) -> list[Run]:
    runs = [run[:1]]
    for before, said in pairwise(run):
        if begins(before, said):
            runs.append([])
        runs[-1].append(said)
    return runs


def _by_marks(run: Run) -> list[Run]:
    """A blank cell is as the one above it, and two calls' rows may alternate."""
    runs, current = [run[:1]], marks_in(run[0].facts)
    by_marks, taking = {current: runs[0]}, runs[0]
    for before, said in pairwise(run):
        own = marks_in(said.facts)
        if _passes_midnight(before, said):
            current = current._replace(day=None)
        if not own.differs_from(current):
            current = own.filled_from(current)
        elif (current := own) in by_marks:
            taking, said = by_marks[current], said._replace(scattered=True)
        else:
            runs.append(taking := [])
        by_marks[current] = taking
        taking.append(said)
    return [over_midnight(each) for each in runs]


def _passes_midnight(before: Utterance, after: Utterance) -> bool:
    step = _step(before, after)
    return step is not None and (before.start or 0) // HOUR == 23 and 0 < step + DAY < LONG_GAP


def _by_numbering(run: Run) -> list[Run]:
    runs, seen = [run[:1]], {run[0].order}
    for before, said in pairwise(run):
        if said.order is not None and said.order in seen and said.order < (before.order or 0):
            runs.append([])
            seen = set()
        # An export may hold a row twice.
        if said.order is None or said != before._replace(place=said.place, scattered=False):
            runs[-1].append(said)
        seen.add(said.order)
    return runs


def _by_clock(run: Run) -> list[Run]:
    """Rows that were only sorted another way do not fall into whole dialogues."""
    runs = _cut(_timed(run), lambda before, said: (_step(before, said) or 0) < 0)
    voices = 2 if any(said.speaker for said in run) else 1
    if any(len(each) < 2 or len({u.speaker for u in each}) < voices for each in runs):
        return [run]
    if len({each[0].start for each in runs}) == 1:
        return runs
    if all(
        (b[0].start or 0) < (a[1].start or 0) and (a[0].start or 0) < (b[1].start or 0)
        for a, b in pairwise(runs)
    ):
        raise InputError(
            "the time starts again within this id, so it may be several calls; give each its own "
            "id, or sort the rows by time"
        )
    return [run]


def _by_missing_id(run: Run) -> list[Run]:
    """A blank id may be a merged cell, where the id stands only on a call's first row."""
    named = [index for index, said in enumerate(run) if not said.missing_id]
    runs = [run[: named[-1] + 1 if named else 1]]
    for before, said in pairwise(run[len(runs[0]) - 1 :]):
        step = _step(before, said)
        runs_on = step is not None and 0 <= step <= _PAUSE
        is_merged = len(named) == len(runs) == 1 and said.missing_id == "blank"
        if step is not None and step > LONG_GAP:
            runs.append([])
        elif before.speaker != runs[-1][0].speaker and _opens(said, runs[-1][0].text):
            if not is_merged:
                runs.append([])
            elif not runs_on:
                raise _disagreement(_OPENS_ANEW, said, "the id is blank")
        elif not (before.missing_id or is_merged or runs_on or _is_reply(said)):
            raise _disagreement("the id is missing", said, "nobody opens a call there")
        runs[-1].append(said)
    return runs


def _by_gap(run: Run) -> list[Run]:
    if all(said.order is not None for said in run):
        run = sorted(run, key=lambda said: said.order or 0)
    run = _timed(in_order(run))
    steps = [step or 0 for step in map(_step, run, run[1:])]
    # Bare numbers are taken for milliseconds, and some recognisers count in far less.
    if steps and median_low(steps) > LONG_GAP and not is_dated(run[-1].start or 0):
        return [run]
    return _cut(run, lambda before, said: (_step(before, said) or 0) > LONG_GAP)


def _by_opening(run: Run, has_id: bool) -> list[Run]:
    """A second agent greets too, so it takes a farewell, or the very same words and no id."""
    first = run[0].text
    may_recur = not (has_id or is_greeting(first)) and any_of("speakers", "opening").search(first)

    def begins(before: Utterance, said: Utterance) -> bool:
        if any_of("speakers", "farewell").search(before.text):
            return _opens(said, first)
        is_answered = before.text != first and not is_greeting(before.text)
        return bool(may_recur) and said.text == first and is_answered

    runs = _cut(run, begins)
    for each in runs[1:]:
        if each[1:] and any_of("speakers", "correction").match(each[1].text):
            raise _disagreement(_OPENS_ANEW, each[0], "a correction follows")
    return runs
