"""SRT and WebVTT."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise

from menpai.io.files import File, split_lines
from menpai.io.tables.rows import TOP_ROWS
from menpai.io.transcripts import prefixes
from menpai.io.transcripts.calls import (
    MOST_LINES,
    Fault,
    Transcript,
    Utterance,
    too_many_lines,
    with_whole_numbers,
)
from menpai.io.transcripts.times import CLOCK, seconds

_TIMING = re.compile(rf"({CLOCK})\s*-->\s*({CLOCK})(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})? ([^<>]{1,40})>")
# How to pronounce a word. Its closing tag may be left out.
_READING = re.compile(r"<r[tp]\b[^<>]{0,80}>[^<]*")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]{0,200}>|\{\\[^{}]{0,80}\}")
_HEADER = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
_MOST_ROLLING_LINES = 4


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[str] = field(default_factory=list)


def fits(file: File) -> bool:
    top = [line.text for line in islice(file.lines(), TOP_ROWS)]
    return any(line.startswith("WEBVTT") or _TIMING.fullmatch(line) for line in top)


def read(file: File) -> Iterator[Transcript | Fault]:
    lines = [line.strip() for line in islice(split_lines(file.text), MOST_LINES + 1)]
    if len(lines) > MOST_LINES:
        yield too_many_lines(file.name)
    elif broken := next((n for n, line in enumerate(lines, 1) if _is_broken_timing(line)), None):
        yield Fault(f"{file.name}, line {broken}", "the cue's times can't be read")
    else:
        cues = _unrolled(_once(_cues(lines)))
        yield Transcript(list(with_whole_numbers(_spoken(cues))), place=file.name, is_timed=True)


def _is_broken_timing(line: str) -> bool:
    return "-->" in line and line[:1].isdigit() and not _TIMING.fullmatch(line)


def _cues(lines: list[str]) -> list[_Cue]:
    cues: list[_Cue] = []
    # Saving twice in text mode leaves a blank line after every line.
    spaced = not any(a and b for a, b in pairwise(lines))
    filled = [index for index, line in enumerate(lines) if line]
    in_cue = False
    for index, following in zip(filled, [*filled[1:], filled[-1]], strict=True):
        line, after_blank = lines[index], not (index and lines[index - 1])
        if timing := _TIMING.fullmatch(line):
            cues.append(_Cue(seconds(timing[1]), seconds(timing[2])))
            in_cue = True
        elif after_blank and _HEADER.match(line):
            in_cue = False
        elif in_cue:
            before_cue = (spaced or following == index + 1) and _TIMING.fullmatch(lines[following])
            like_id = line.isdigit() or (after_blank and (line.isascii() or not spaced))
            if not (before_cue and like_id):
                cues[-1].lines.append(line)
    return cues


def _once(cues: Iterable[_Cue]) -> list[_Cue]:
    """Whisper's highlighting repeats a cue for each word that it underlines."""
    kept: list[_Cue] = []
    highlighted = False
    for cue in cues:
        underlined = any("<u>" in line for line in cue.lines)
        voiced = (_VOICE.sub(r"[\1]：", _READING.sub("", line)) for line in cue.lines)
        lines = [html.unescape(_TAG.sub("", line)).strip() for line in voiced]
        if kept and lines == kept[-1].lines and (highlighted or underlined):
            kept[-1].end, highlighted = cue.end, True
        else:
            kept.append(_Cue(cue.start, cue.end, lines))
            highlighted = underlined
    return kept


def _unrolled(cues: list[_Cue]) -> list[_Cue]:
    """Live captions roll up a line at a time, or grow a word at a time. Each word is kept once.

    One cue that repeats the last is somebody's echo, so most of a file's have to.
    """
    rolled = [_repeated_lines(before.lines, cue.lines) for before, cue in pairwise(cues)]
    grown = [_text(cue).startswith(_text(before)) for before, cue in pairwise(cues)]
    partly = any(0 < count < len(cue.lines) for count, cue in zip(rolled, cues[1:], strict=True))
    if partly and 2 * sum(map(bool, rolled)) > len(rolled):
        for count, cue in zip(rolled, cues[1:], strict=True):
            del cue.lines[:count]
    elif sum(grown) > 1 and 2 * sum(grown) > len(grown):
        return [cue for cue, grows in zip(cues, [*grown, False], strict=True) if not grows]
    return cues


def _repeated_lines(before: list[str], lines: list[str]) -> int:
    counts = range(min(len(before), len(lines), _MOST_ROLLING_LINES), 0, -1)
    return next((count for count in counts if before[-count:] == lines[:count]), 0)


def _text(cue: _Cue) -> str:
    return "".join(cue.lines)


def _spoken(cues: list[_Cue]) -> Iterator[Utterance]:
    lines = [line for cue in cues for line in cue.lines]
    voices = {prefixes.split_prefix(line).label for line in lines if "]：" in line[:42]}
    speakers = prefixes.speakers_in(lines) | set(filter(None, voices))
    speaker = None
    for cue in cues:
        # A line is broken where the screen ends, unless another speaker begins the next one.
        turns: list[list[str]] = []
        for line in cue.lines:
            if not turns or prefixes.split_prefix(line).label in speakers:
                turns.append([])
            turns[-1].append(line)
        for said in prefixes.utterances(map("".join, turns), speakers, speaker):
            speaker = str(said.speaker) if said.speaker else None
            yield said._replace(start=cue.start, end=cue.end)
