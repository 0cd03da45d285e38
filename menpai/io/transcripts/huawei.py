"""Huawei SIS: one result, or a log of a stream's messages, which `trace_id` holds together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from menpai.io.json_files import Item
from menpai.io.transcripts.calls import (
    Fault,
    Label,
    Time,
    Transcript,
    Utterance,
    failed,
    shaped,
)
from menpai.limits import InputError


class _Analysis(Struct):
    role: Label = None


class _Result(Struct):
    text: str
    analysis_info: _Analysis | None = None


class _Segment(Struct):
    result: _Result
    start_time: Time = None
    is_final: bool = True


class _Message(Struct):
    resp_type: str = "RESULT"
    trace_id: str | None = None
    segments: list[_Segment] = []
    error_code: Label = None
    error_msg: str | None = None


@dataclass
class _Recording:
    place: str
    said: list[Utterance] = field(default_factory=list)

    def hear(self, segment: _Segment) -> None:
        """A sentence that is not final stands only until the next one."""
        if self.said and self.said[-1].faint:
            self.said.pop()
        role = (segment.result.analysis_info or _Analysis()).role
        said = Utterance(segment.result.text, role, segment.start_time, faint=not segment.is_final)
        self.said.append(said)


def fits(document: dict[str, Any]) -> bool:
    segments = document.get("segments")
    first = segments[0] if isinstance(segments, list) and segments else None
    return "resp_type" in document or (isinstance(first, dict) and "result" in first)


def read(items: Iterable[Item]) -> Iterator[Transcript | Fault]:
    running: dict[str | None, _Recording] = {}
    for item in items:
        try:
            message = shaped(item.value(), _Message)
            if message.resp_type.endswith("ERROR"):
                raise failed("Huawei", message.error_code, message.error_msg)
        except InputError as error:
            yield Fault(item.place, str(error))
            continue
        recording = running.setdefault(message.trace_id, _Recording(item.place))
        for segment in message.segments:
            recording.hear(segment)
        if message.resp_type == "END" or message.trace_id is None:
            del running[message.trace_id]
            yield Transcript(recording.said, message.trace_id, place=recording.place)
    for trace_id, recording in running.items():
        yield Transcript(recording.said, trace_id, place=recording.place)
