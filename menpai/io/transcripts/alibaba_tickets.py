"""Alibaba 智能对话分析: the upload for quality inspection, with many calls in one document."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from menpai.io.transcripts.calls import Fault, Label, Time, Transcript, Utterance, shaped
from menpai.limits import InputError


class _Line(Struct):
    words: str
    role: Label = None
    begin: Time = None


class _Ticket(Struct):
    dialogue: list[_Line]
    tid: str | int | None = None


def fits(document: dict[str, Any]) -> bool:
    return "tickets" in document


def read(document: dict[str, Any]) -> Iterator[Transcript | Fault]:
    if not (tickets := shaped(document["tickets"], list[Any])):
        raise InputError("`tickets` is empty")
    for number, value in enumerate(tickets, 1):
        place = f"ticket {number}"
        try:
            ticket = shaped(value, _Ticket)
        except InputError as error:
            yield Fault(place, str(error))
            continue
        said = [Utterance(line.words, line.role, line.begin) for line in ticket.dialogue]
        yield Transcript(said, None if ticket.tid is None else str(ticket.tid), place=place)
