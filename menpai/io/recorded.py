"""Transcripts for Python programs."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from menpai.configuration import Purpose
from menpai.limits import InputError
from menpai.result import Voice


class RecordedTurn(TypedDict):
    speaker: Voice | None
    text: str
    alternatives: list[str]


class RecordedCall(TypedDict):
    call_id: str
    began_at: str | None
    meta: dict[str, str]
    region: list[str] | None
    purpose: Purpose | None
    turns: list[RecordedTurn]
    remarks: list[str]


def read_calls(
    path: str | os.PathLike[str],
    *,
    agent: str | Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> Iterator[RecordedCall]:
    """The calls in a transcript or a folder of them, one at a time, as `menpai replay` reads them.

    A file or a call that can't be read raises InputError, unless `on_error` is there to take it.
    """
    # Imported here, so that a program that reads no file starts no slower.
    from menpai.io.transcripts import reading
    from menpai.io.transcripts.calls import Fault
    from menpai.io.transcripts.folders import files_in

    choices = reading.Choices([agent] if isinstance(agent, str) else agent, columns or {})
    for file in files_in([Path(path)]):
        for call in [file] if isinstance(file, Fault) else reading.read_calls(file, choices):
            if not isinstance(call, Fault):
                yield {
                    "call_id": call.ids[0],
                    "began_at": call.began_at.isoformat() if call.began_at else None,
                    "meta": dict(call.meta),
                    "region": None if call.region is None else list(call.region),
                    "purpose": call.purpose,
                    "turns": [
                        {
                            "speaker": speaker,
                            "text": text,
                            "alternatives": list(call.alternatives.get(position, ())),
                        }
                        for position, (speaker, text) in enumerate(call.turns)
                    ],
                    "remarks": list(call.remarks),
                }
            elif on_error:
                on_error(InputError(str(call)))
            else:
                raise InputError(str(call))
