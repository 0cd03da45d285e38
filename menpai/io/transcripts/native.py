"""Our own format: {"call_id", "turns": [{"speaker", "text"}]}."""

from typing import Any

from msgspec import Struct

from menpai.io.transcripts.calls import Label, Transcript, Utterance, shaped
from menpai.limits import check_id


class _Turn(Struct):
    text: str
    speaker: Label = None


class _Call(Struct):
    turns: list[_Turn]
    call_id: str | int | None = None


def fits(document: dict[str, Any]) -> bool:
    return "turns" in document


def read(document: dict[str, Any]) -> list[Transcript]:
    call = shaped(document, _Call)
    if (call_id := None if call.call_id is None else str(call.call_id)) is not None:
        check_id(call_id, "the call's id")
    return [Transcript([Utterance(t.text, t.speaker) for t in call.turns], call_id, verbatim=True)]
