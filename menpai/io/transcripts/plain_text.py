"""Plain text, with a speaker before each turn."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice

from menpai.io.files import File, Line
from menpai.io.tables.reading import fold
from menpai.io.tables.rows import TOP_ROWS
from menpai.io.transcripts import prefixes, tencent
from menpai.io.transcripts.calls import MOST_LINES, Fault, Transcript, Utterance, too_many_lines
from menpai.io.transcripts.times import over_midnight
from menpai.io.vocabulary import any_of

_RULE = re.compile(r"[-=*_—]{3,}")


def fits(file: File) -> bool:
    top = [line.text for line in islice(file.lines(), TOP_ROWS)]
    return bool(prefixes.speakers_in(top)) or any(map(tencent.LINE.fullmatch, top))


def read(file: File) -> Iterator[Transcript | Fault]:
    for call_id, lines in _calls(file.lines()):
        texts, place = [line.text for line in lines], lines[0].place
        if len(lines) > MOST_LINES:
            yield too_many_lines(place)
        elif timed := list(dropwhile(lambda text: not tencent.LINE.fullmatch(text), texts)):
            yield Transcript(tencent.result_lines("\n".join(timed)), call_id, place=place)
        elif speakers := prefixes.speakers_in(texts):
            yield Transcript(over_midnight(_spoken(texts, speakers)), call_id, place=place)
        elif call_id:
            yield Fault(place, "no line of this call begins with a speaker")


def _spoken(lines: list[str], speakers: set[str]) -> list[Utterance]:
    """What stands above the first speaker is a title, and may well name a place."""

    def is_title(line: str) -> bool:
        label, start, rest, _ = prefixes.split_prefix(line)
        if label is None:
            return start is None or bool(rest)
        return label not in speakers and prefixes.is_fact(label)

    return list(prefixes.utterances(dropwhile(is_title, lines), speakers))


def _calls(lines: Iterable[Line]) -> Iterator[tuple[str | None, list[Line]]]:
    """A line such as 通话ID：c-001 begins a call, and a rule ends one."""
    call_id, taken = None, list[Line]()
    for line in lines:
        label, _, rest, _ = prefixes.split_prefix(line.text)
        names_call = bool(label and rest and any_of("headers", "id").fullmatch(fold(label)))
        if not (names_call or _RULE.fullmatch(line.text)):
            taken += [line] if len(taken) <= MOST_LINES else []
            continue
        if prefixes.speakers_in(line.text for line in taken):
            yield call_id, taken
            call_id = None
        call_id, taken = rest.split()[0] if names_call else call_id, []
    if taken:
        yield call_id, taken
