"""Amazon Transcribe's ordinary job, which gives words and leaves the sentences to its reader."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct, field

from menpai.io.transcripts.calls import (
    Label,
    Time,
    Transcript,
    Utterance,
    by_channel,
    failed,
    sentences,
    shaped,
    unfinished,
)
from menpai.limits import InputError

_VENDOR = "Amazon"
# Chinese may come with no punctuation, so a pause of this many seconds ends a sentence.
_PAUSE = 0.7


class _Reading(Struct):
    content: str


class _Word(Struct):
    alternatives: list[_Reading] = []
    start_time: Time = None
    end_time: Time = None
    speaker_label: Label = None
    channel_label: Label = None


class _Group(Struct):
    """A speaker's segment, or a channel."""

    items: list[_Word] = []
    speaker_label: Label = None
    channel_label: Label = None


class _Labels(Struct):
    segments: list[_Group] = []
    channels: list[_Group] = []


class _Whole(Struct):
    transcript: str


class _Results(Struct):
    transcripts: list[_Whole] = []
    items: list[_Word] = []
    speaker_labels: _Labels | None = None
    channel_labels: _Labels | None = None


class _Job(Struct, rename="camel"):
    job_name: str | None = None
    status: str = "COMPLETED"
    results: _Results = field(default_factory=_Results)


def fits(document: dict[str, Any]) -> bool:
    results = document.get("results")
    has_results = isinstance(results, dict) and bool({"transcripts", "items"} & results.keys())
    return has_results or isinstance(document.get("TranscriptionJob"), dict)


def read(document: dict[str, Any]) -> list[Transcript]:
    if isinstance(status := document.get("TranscriptionJob"), dict):
        _check(status.get("TranscriptionJobStatus"), status.get("FailureReason"))
        raise InputError(f"an {_VENDOR} job's status; replay the file at its TranscriptFileUri")
    job = shaped(document, _Job)
    _check(job.status)
    said = by_channel(_spoken(job.results))
    whole = "\n".join(each.transcript for each in job.results.transcripts)
    return [Transcript(said or sentences(whole), job.job_name)]


def _check(status: object, reason: object = None) -> None:
    if status == "FAILED":
        raise failed(_VENDOR, reason or status)
    if status != "COMPLETED":
        raise unfinished(_VENDOR, status)


def _spoken(results: _Results) -> Iterator[tuple[Label, Utterance]]:
    segments = (results.speaker_labels or _Labels()).segments
    speakers = {word.start_time: each.speaker_label for each in segments for word in each.items}
    channels = (results.channel_labels or _Labels()).channels or [
        _Group(list(words), channel_label=label)
        for label, words in groupby(results.items, lambda word: word.channel_label)
    ]
    for channel in channels:
        for said in _sentences(channel.items, speakers):
            yield channel.channel_label, said


def _sentences(words: Sequence[_Word], speakers: dict[Time, Label]) -> list[Utterance]:
    runs: list[list[Utterance]] = []
    for word in words:
        text = word.alternatives[0].content if word.alternatives else ""
        speaker = word.speaker_label or speakers.get(word.start_time)
        said = Utterance(text, speaker, word.start_time, word.end_time)
        if not runs or (said.start is not None and _begins_sentence(runs[-1], said)):
            runs.append([])
        runs[-1].append(said)
    return [run[0]._replace(text="".join(word.text for word in run)) for run in runs]


def _begins_sentence(run: list[Utterance], word: Utterance) -> bool:
    # Punctuation has no time.
    ended = next((each.end for each in run[:-3:-1] if each.end is not None), 0)
    paused = (word.start or 0) - ended > _PAUSE
    return paused or word.speaker != run[0].speaker or run[-1].text in tuple("。？！.?!")
