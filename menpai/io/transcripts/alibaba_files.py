"""Alibaba Cloud 录音文件识别: GetTaskResult, or its older callback in snake case."""

from typing import Any

from msgspec import Struct

from menpai.io.transcripts.calls import (
    Label,
    Time,
    Transcript,
    Utterance,
    by_channel,
    failed,
    shaped,
    unfinished,
)
from menpai.limits import InputError

_VENDOR = "Alibaba"
_WAITING = ("QUEUEING", "RUNNING")


class _Sentence(Struct, rename="pascal"):
    text: str
    begin_time: Time = None
    channel_id: Label = None
    speaker_id: Label = None


class _Result(Struct, rename="pascal"):
    sentences: list[_Sentence] | None = None


class _Task(Struct, rename="pascal"):
    task_id: str | None = None
    status_code: Label = None
    status_text: str = "SUCCESS"
    result: _Result | None = None


def fits(document: dict[str, Any]) -> bool:
    result = document.get("Result") or document.get("result")
    has_sentences = isinstance(result, dict) and {"Sentences", "sentences"} & result.keys()
    return bool(has_sentences or {"StatusText", "status_text"} & document.keys())


def read(document: dict[str, Any]) -> list[Transcript]:
    task = shaped(_in_pascal_case(document), _Task)
    if task.status_text in _WAITING:
        raise unfinished(_VENDOR, task.status_text)
    # SUCCESS_WITH_NO_VALID_FRAGMENT is a recording with no speech.
    if not task.status_text.startswith("SUCCESS"):
        raise failed(_VENDOR, task.status_text, task.status_code)
    if task.status_text == "SUCCESS" and task.result is None:
        raise InputError(f"an {_VENDOR} task's receipt, and no call; replay its GetTaskResult")
    spoken = (task.result and task.result.sentences) or []
    said = by_channel((s.channel_id, Utterance(s.text, s.speaker_id, s.begin_time)) for s in spoken)
    return [Transcript(said, task.task_id)]


def _in_pascal_case(value: Any) -> Any:
    if isinstance(value, list):
        return [_in_pascal_case(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        "".join(word[:1].upper() + word[1:] for word in key.split("_")): _in_pascal_case(item)
        for key, item in value.items()
    }
