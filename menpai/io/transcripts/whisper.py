"""Whisper's JSON, and WhisperX's, which adds speakers."""

from typing import Any

from msgspec import Struct

from menpai.io.transcripts.calls import (
    Label,
    Time,
    Transcript,
    Utterance,
    shaped,
    with_whole_numbers,
)

# Whisper's own test for a window of silence, in which it may invent words.
_NO_SPEECH, _LEAST_LOG_PROBABILITY = 0.6, -1.0


class _Segment(Struct):
    text: str
    start: Time = None
    end: Time = None
    speaker: Label = None
    no_speech_prob: float | None = None
    avg_logprob: float | None = None

    def is_silence(self) -> bool:
        unsure = (self.avg_logprob or 0) < _LEAST_LOG_PROBABILITY
        return unsure and (self.no_speech_prob or 0) > _NO_SPEECH


class _Output(Struct):
    segments: list[_Segment]


def fits(document: dict[str, Any]) -> bool:
    return "segments" in document


def read(document: dict[str, Any]) -> list[Transcript]:
    segments = shaped(document, _Output).segments
    said = (Utterance(s.text.strip(), s.speaker, s.start, s.end, s.is_silence()) for s in segments)
    return [Transcript(list(with_whole_numbers(said)))]
