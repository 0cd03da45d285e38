"""Tencent Cloud: DescribeTaskStatus, with or without its wrappers, or its callback's body."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl

from msgspec import Struct

from menpai.io.files import File
from menpai.io.json_files import json_value
from menpai.io.transcripts.calls import (
    Fault,
    Label,
    Time,
    Transcript,
    Utterance,
    failed,
    sentences,
    shaped,
    unfinished,
)
from menpai.limits import InputError

_VENDOR = "Tencent"
_DONE, _FAILED = 2, 3
# [minutes:seconds,minutes:seconds,speaker], and then the words.
LINE = re.compile(r"\[(\d{1,4}):(\d\d?(?:\.\d+)?),[\d:.]{1,20}(?:,(\d{1,4}))?\](.*)")
_FORM = re.compile(r"\s*\w+=[^\n]*&\w+=")


class _Sentence(Struct, rename="pascal"):
    final_sentence: str | None = None
    start_ms: Time = None
    speaker_id: Label = None


class _Data(Struct, rename="pascal"):
    status: int = _DONE
    status_str: str | None = None
    error_msg: str | None = None
    result: str | None = None
    result_detail: list[_Sentence] | None = None


def fits(document: dict[str, Any]) -> bool:
    response, data = _unwrapped(document)
    refused = "Error" in response and "RequestId" in response
    has_text = data is not response and "Result" in data
    return refused or has_text or "ResultDetail" in data or "StatusStr" in data


def read(document: dict[str, Any]) -> list[Transcript]:
    response, value = _unwrapped(document)
    if error := response.get("Error"):
        raise failed(_VENDOR, *(error.values() if isinstance(error, dict) else [error]))
    data = shaped(value, _Data)
    if data.status == _FAILED:
        raise failed(_VENDOR, data.error_msg or "status 3")
    if data.status != _DONE:
        raise unfinished(_VENDOR, data.status_str or f"status {data.status}")
    detail = [s for s in data.result_detail or () if s.final_sentence]
    said = [Utterance(s.final_sentence or "", s.speaker_id, s.start_ms) for s in detail]
    # Its TaskId recurs on other days, so it is not the call's id.
    return [Transcript(said or result_lines(data.result or ""))]


def is_callback(file: File) -> bool:
    return bool(_FORM.match(file.text[:2000])) and "requestId" in _form(next(file.lines()).text)


def read_callbacks(file: File) -> Iterator[Transcript | Fault]:
    """A form-encoded body on each line."""
    for place, line in file.lines():
        try:
            form = _form(line)
            if form.get("code", "0") != "0":
                raise failed(_VENDOR, form["code"], form.get("message"))
            if "text" not in form:
                raise InputError(f"not the body of a {_VENDOR} callback")
            detail = json_value(form.get("resultDetail") or "null")
            (call,) = read({"Result": form["text"], "ResultDetail": detail})
            yield call._replace(place=place)
        except InputError as error:
            yield Fault(place, str(error))


def _form(line: str) -> dict[str, str]:
    return dict(parse_qsl(line, keep_blank_values=True))


def result_lines(result: str) -> list[Utterance]:
    said = []
    for line in result.splitlines():
        if found := LINE.fullmatch(line.strip()):
            minutes, seconds, speaker, text = found.groups()
            said.append(Utterance(text, speaker, 60 * int(minutes) + float(seconds)))
        else:
            said += sentences(line)
    return said


def _unwrapped(document: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    response = inner if isinstance(inner := document.get("Response"), dict) else document
    return response, inner if isinstance(inner := response.get("Data"), dict) else response
