"""What every reader gives, and the helpers that several of them share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import msgspec

from menpai.limits import MOST_TURNS, InputError

Shape = TypeVar("Shape")
# Vendors write a time or a speaker now as a number, and now as a string.
Time = float | None
Label = str | int | float | None

# Readers stop keeping a call's lines here. Subtitles take several lines for one turn.
MOST_LINES = 50 * MOST_TURNS

_SENTENCE = re.compile(r"[^。？！?!\r\n]+[。？！?!]*")
_FIGURES = "[0-9０-９-]", "[零〇幺一二两三四五六七八九十百千]"
_UNIT = re.compile("[号號栋棟幢座楼樓层層室弄组組]|单元|單元")
_LONGEST_BREAK = 0.5


class Utterance(NamedTuple):
    text: str
    # As the file has it: a role, a number or a name.
    speaker: Label = None
    # They only order one call's utterances, so their unit is the file's own.
    start: Time = None
    end: Time = None


class Transcript(NamedTuple):
    utterances: Sequence[Utterance]
    call_id: str | None = None
    # The recording's name, which unlike an id is often used again.
    name: str | None = None
    place: str = ""
    # Its turns are kept as they are, blank ones too, so that offsets and indexes hold.
    verbatim: bool = False
    remark: str | None = None


class Fault(NamedTuple):
    """A file, or a call in one, that could not be read."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


def shaped(value: Any, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error


def unfinished(vendor: str, state: object) -> InputError:
    return InputError(f"the {vendor} job is not finished ({state}); fetch its result again")


def failed(vendor: str, *causes: object) -> InputError:
    return InputError(f"the {vendor} job failed ({', '.join(str(c) for c in causes if c)})")


def too_many_lines(place: str) -> Fault:
    return Fault(place, f"the call is past the limit of {MOST_TURNS} turns")


def sentences(text: str) -> list[Utterance]:
    """For a whole call in one string, which would be too long for one turn."""
    return [Utterance(found[0]) for found in islice(_SENTENCE.finditer(text), MOST_LINES)]


def by_channel(spoken: Iterable[tuple[Label, Utterance]]) -> list[Utterance]:
    """Channels tell the speakers apart, unless a mono recording was saved as stereo."""
    once: dict[object, tuple[Label, Utterance]] = {}
    for index, (channel, said) in enumerate(sorted(spoken, key=lambda pair: str(pair[0]))):
        once.setdefault(index if said.start is None else (said.start, said.text), (channel, said))
    stereo = len({channel for channel, _ in once.values()}) > 1
    return [
        said._replace(speaker=channel) if stereo or said.speaker is None else said
        for channel, said in once.values()
    ]


def with_whole_numbers(cues: Iterable[Utterance]) -> Iterator[Utterance]:
    """Joins cues that were cut inside a number. Their times are in seconds."""
    run: list[Utterance] = []
    for cue in cues:
        if run and not _goes_on(run[-1], cue):
            yield _joined(run)
            run = []
        run.append(cue)
    if run:
        yield _joined(run)


def _joined(run: Sequence[Utterance]) -> Utterance:
    return run[0]._replace(text="".join(cue.text for cue in run), end=run[-1].end)


def _goes_on(before: Utterance, after: Utterance) -> bool:
    if before.speaker != after.speaker or before.end is None or after.start is None:
        return False
    if abs(after.start - before.end) > _LONGEST_BREAK:
        return False
    for figure in _FIGURES:
        if number := re.search(f"{figure}+$", before.text[-20:]):
            # Where speakers are not told apart, the same number again is the other's echo.
            echo = len(number[0]) > 1 and after.text.startswith(number[0])
            return not echo and bool(re.match(figure, after.text) or _UNIT.match(after.text))
    return False
