"""From a file of any format to calls whose turns are in order and have their roles."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from menpai.io.files import STANDARD_INPUT, File, read_file
from menpai.io.json_files import is_json
from menpai.io.tables import delimited
from menpai.io.tables.reading import grids, tables
from menpai.io.transcripts import documents, plain_text, subtitles, table
from menpai.io.transcripts.calls import Fault, Transcript
from menpai.io.transcripts.speakers import key_of, named_role, roles
from menpai.io.transcripts.table_columns import rate
from menpai.io.transcripts.times import in_order
from menpai.limits import LONGEST_ID, LONGEST_TURN, MOST_TURNS, InputError, check_id, check_text
from menpai.result import Speaker

_MARK_DIGITS = 10
_UNKNOWN = (
    "not a transcript that menpai knows: no line begins with a speaker, as in 客户：…, and no "
    "header names a column of text; if it is a table, name that column with --column text=NAME"
)


@dataclass(frozen=True)
class Choices:
    """What the user has said about the files."""

    agents: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)


class Call(NamedTuple):
    place: str
    # To store it under: its own id, and the one for when a different call has that.
    ids: tuple[str, ...]
    turns: list[tuple[Speaker | None, str]]
    # Whether the id and the speakers were stated, and not worked out.
    identified: bool
    knows_speakers: bool
    remarks: list[str]


def read_calls(path: Path, choices: Choices) -> Iterator[Call | Fault]:
    try:
        yield from calls_in(read_file(path), choices, "stdin" if path == STANDARD_INPUT else None)
    except InputError as error:
        yield Fault("", str(error))


def calls_in(file: File, choices: Choices, name: str | None = None) -> Iterator[Call | Fault]:
    found = _transcripts(file, choices.columns)
    if not (first := list(islice(found, 2))):
        raise InputError(f"{file.name}: it holds no calls")
    for item in chain(first, found):
        if isinstance(item, Fault):
            yield item
            continue
        try:
            yield _call(item, choices.agents, name or Path(file.name).stem, len(first) == 1)
        except InputError as error:
            yield Fault(item.place, str(error))


def _transcripts(file: File, chosen: Mapping[str, str]) -> Iterator[Transcript | Fault]:
    if is_json(file):
        yield from documents.read(file, chosen)
        return
    if subtitles.fits(file):
        yield from subtitles.read(file)
        return
    found = tables(grids(file), partial(rate, chosen=chosen))
    # In plain text, a line such as 通话记录 is a title.
    is_table = found and (found[0].width > 1 or file.suffix in delimited.SUFFIXES)
    if not is_table and plain_text.fits(file):
        yield from plain_text.read(file)
        return
    if not found:
        raise InputError(f"{file.name}: {_UNKNOWN}")
    for each in found:
        place = f"{file.name}, sheet {each.grid.sheet}" if each.grid.sheet else file.name
        try:
            yield from table.read(place, each, chosen)
        except InputError as error:
            yield Fault("", str(error))


def _call(transcript: Transcript, agents: Sequence[str], file_name: str, alone: bool) -> Call:
    said = transcript.utterances
    if not transcript.verbatim:
        said = [u._replace(text=u.text.strip()) for u in in_order(said) if u.text.strip()]
    if len(said) > MOST_TURNS:
        raise InputError(f"the call has {len(said)} turns, and the limit is {MOST_TURNS}")
    for number, utterance in enumerate(said, 1):
        check_text(utterance.text, f"turn {number}", LONGEST_TURN)
    role = roles(said, agents)
    remarks = [transcript.remark] if transcript.remark else []
    if not said:
        remarks.append("the call has no words")
    if len(role) > 1 and None in role.values():
        remarks.append(f"can't tell which of {', '.join(role)} is the agent; say with --agent")

    call_id = (transcript.call_id or "").strip()
    name = call_id or ((transcript.name or "").strip() or file_name.strip() or "call")[:LONGEST_ID]
    check_id(name, "the call's id")
    mark = hashlib.sha256(msgspec.json.encode([u.text for u in said])).hexdigest()[:_MARK_DIGITS]
    marked = f"{name[: LONGEST_ID - _MARK_DIGITS - 1]}~{mark}"
    ids = (name, marked) if call_id or transcript.name or alone else (marked,)
    turns = [(role.get(key_of(u.speaker)), u.text) for u in said]
    stated = bool(transcript.verbatim or agents or role) and bool(
        agents or all(map(named_role, role))
    )
    return Call(transcript.place, ids, turns, bool(call_id), stated, remarks)
