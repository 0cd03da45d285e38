"""What every reader gives, and the helpers that several of them share."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec

from menpai.configuration import Purpose
from menpai.io.tables.rows import cell_text
from menpai.io.vocabulary import columns_of
from menpai.limits import LONGEST_TURN, MOST_TURNS, InputError

Shape = TypeVar("Shape")
# Vendors write a time or a speaker now as a number, and now as a string.
Time = float | None
Label = str | int | float | None

# Readers stop keeping a call's lines here. Subtitles take several lines for one turn.
MOST_LINES = 50 * MOST_TURNS

_SENTENCE = re.compile(r"[^。？！?!\r\n]+[。？！?!]*")
# For speech with no full stops: up to a comma, or else a particle, but never into a number.
_PIECE = re.compile(r".{1,200}$|.{1,200}[，,；;\s]|.{1,200}[吗呢吧啊嗯了]|.{1,200}(?!\d)|.{200}")
# SenseVoice writes <|zh|>, <|Speech|> and the like around each sentence.
_TAGS = re.compile(r"(?:<\|/?\w{1,20}\|> ?)+")
NO_FACTS: Mapping[str, str] = MappingProxyType({})
_FIGURES = "[0-9０-９-]", "[零〇幺一二两三四五六七八九十百千]"
_UNIT = re.compile("[号號栋棟幢座楼樓层層室弄组組]|单元|單元")
_LONGEST_BREAK = 0.5


class Utterance(NamedTuple):
    text: str
    # As the file has it: a role, a number or a name.
    speaker: Label = None
    # In seconds if the transcript `is_timed`, and otherwise in the file's own unit.
    start: Time = None
    end: Time = None
    # It may not have been said, or not by anyone in the call.
    faint: bool = False
    # The signs by which `parting` tells one call's rows from another's.
    order: Time = None
    facts: Mapping[str, str] = NO_FACTS
    missing_id: Literal["blank", "null"] | None = None
    scattered: bool = False
    place: str = ""
    # Only our own format has these: it is a line of menpai's bot, and the other readings of it.
    bot: bool = False
    alternatives: Sequence[str] = ()


class Transcript(NamedTuple):
    """All that a file has under one id, which may prove to be several calls."""

    utterances: Sequence[Utterance]
    call_id: str | None = None
    # The recording's name, which unlike an id is often used again.
    name: str | None = None
    place: str = ""
    # Its turns are kept as they are, blank ones too, so that offsets and indexes hold.
    verbatim: bool = False
    remark: str | None = None
    facts: Mapping[str, str] = NO_FACTS
    began: Time = None
    # It is in the file's order, with times in seconds. Otherwise it is one recording's.
    is_timed: bool = False
    region: tuple[str, ...] | None = None
    purpose: Purpose | None = None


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
    pieces = (
        piece
        for found in _SENTENCE.finditer(_TAGS.sub("\n", text))
        for piece in (_PIECE.findall(found[0]) if len(found[0]) > LONGEST_TURN else [found[0]])
    )
    return list(map(Utterance, islice(pieces, MOST_LINES)))


def untagged(text: str) -> str:
    return _TAGS.sub("", text)


def is_preview(turn: Mapping[str, object]) -> bool:
    """Whether one of its keys says that the recogniser had not finished the sentence."""
    names, values = list(turn), [cell_text(value).lower() for value in turn.values()]
    unfinished = any(values[i] in ("false", "0", "否") for i in columns_of("is_final", names))
    return unfinished or any(values[i] in ("true", "1") for i in columns_of("is_partial", names))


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
    if before.faint or after.faint:
        return False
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
