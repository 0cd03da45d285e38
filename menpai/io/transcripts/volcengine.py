"""Volcengine (火山引擎), whose `result` lists rival readings, the best first."""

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
)

_SUCCESS = 1000


class _Additions(Struct):
    speaker: Label = None
    channel_id: Label = None


class _Sentence(Struct):
    text: str
    start_time: Time = None
    definite: bool = True
    additions: _Additions = field(default_factory=_Additions)


class _Reading(Struct):
    text: str = ""
    utterances: list[_Sentence] | None = None


class _Response(Struct):
    reqid: str | None = None
    code: int = _SUCCESS
    message: str | None = None
    result: list[_Reading] | _Reading | None = None


def fits(document: dict[str, Any]) -> bool:
    result = document.get("result")
    best = result[0] if isinstance(result, list) and result else result
    has_utterances = isinstance(best, dict) and "utterances" in best
    return has_utterances or ("reqid" in document and bool({"result", "code"} & document.keys()))


def read(document: dict[str, Any]) -> list[Transcript]:
    response = shaped(document, _Response)
    if response.code != _SUCCESS:
        raise failed("Volcengine", response.code, response.message)
    result = response.result or _Reading()
    best = result[0] if isinstance(result, list) else result
    said = by_channel(
        (
            s.additions.channel_id,
            Utterance(s.text, s.additions.speaker, s.start_time, faint=not s.definite),
        )
        for s in best.utterances or ()
    )
    return [Transcript(said or sentences(best.text), response.reqid)]
