"""Alibaba 百炼 (DashScope Paraformer): the file at a task's transcription_url."""

from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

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

_VENDOR = "Alibaba 百炼"


class _Sentence(Struct):
    text: str
    begin_time: Time = None
    speaker_id: Label = None


class _Channel(Struct):
    channel_id: Label = None
    text: str = ""
    sentences: list[_Sentence] | None = None

    def utterances(self) -> list[Utterance]:
        timed = [Utterance(s.text, s.speaker_id, s.begin_time) for s in self.sentences or ()]
        return timed or sentences(self.text)


class _File(Struct):
    transcripts: list[_Channel]
    file_url: str | None = None


def fits(document: dict[str, Any]) -> bool:
    return "transcripts" in document or "task_status" in _task(document)


def read(document: dict[str, Any]) -> list[Transcript]:
    if "transcripts" not in document:
        raise _why_no_transcript(_task(document))
    file = shaped(document, _File)
    said = by_channel((c.channel_id, said) for c in file.transcripts for said in c.utterances())
    # The query of a signed URL is a secret, and no part of the name.
    name = PurePosixPath(unquote((file.file_url or "").partition("?")[0])).stem
    return [Transcript(said, name=name)]


def _task(document: dict[str, Any]) -> dict[str, Any]:
    return output if isinstance(output := document.get("output"), dict) else document


def _why_no_transcript(task: dict[str, Any]) -> InputError:
    if (status := task["task_status"]) in ("PENDING", "RUNNING"):
        return unfinished(_VENDOR, status)
    if status == "SUCCEEDED":
        return InputError(f"a {_VENDOR} task's status; replay the file at its transcription_url")
    return failed(_VENDOR, status, task.get("code"), task.get("message"))
