"""From a file of any format to calls whose turns are in order and have their roles."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import msgspec

from menpai.configuration import Purpose
from menpai.io.files import STANDARD_INPUT, File, read_file
from menpai.io.json_files import is_json
from menpai.io.tables import delimited
from menpai.io.tables.reading import grids, tables
from menpai.io.tables.rows import TOP_ROWS, Grid
from menpai.io.transcripts import (
    documents,
    parting,
    plain_text,
    prefixes,
    subtitles,
    table,
    tencent,
)
from menpai.io.transcripts.calls import NO_FACTS, Fault, Transcript, Utterance, sentences, untagged
from menpai.io.transcripts.facts import marks_in
from menpai.io.transcripts.speakers import is_system, key_of, named_role, roles
from menpai.io.transcripts.table_columns import KINDS, rate
from menpai.io.transcripts.times import to_datetime
from menpai.io.vocabulary import any_of
from menpai.limits import (
    LONGEST_ID,
    LONGEST_META,
    LONGEST_TURN,
    MOST_TURNS,
    InputError,
    check_alternatives,
    check_id,
    check_text,
)
from menpai.result import Speaker, Voice

MARK_DIGITS = 10

_UNKNOWN = (
    "not a transcript that menpai knows: no line begins with a speaker, as in 客户：…, and no "
    "header names a column of text; if it is a table, name that column with --column text=NAME"
)
_UNKNOWN_SHEET = "no header names a column of text; rename it, or delete or hide the sheet"
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Choices:
    """What the user has said about the files."""

    agents: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - KINDS:
            raise InputError(f"a column holds one of {', '.join(KINDS)}, and not {min(unknown)}")


class Faint(NamedTuple):
    """Words that are not believed, and how many turns came before them."""

    position: int
    speaker: Speaker | None
    text: str


class TranscribedCall(NamedTuple):
    place: str
    # To store it under: its own id, and those for when a different call has that.
    ids: tuple[str, ...]
    turns: Sequence[tuple[Voice | None, str]]
    # Its id is stated, and not a file's name, so a transcript that begins alike is this call.
    identified: bool = True
    # Its speakers are stated, and not guessed, so they overrule those that are stored.
    knows_speakers: bool = True
    remarks: Sequence[str] = ()
    began_at: datetime | None = None
    meta: Mapping[str, str] = NO_FACTS
    faint: Sequence[Faint] = ()
    # The recogniser's other readings, by a turn's position.
    alternatives: Mapping[int, Sequence[str]] = MappingProxyType({})
    region: tuple[str, ...] | None = None
    purpose: Purpose | None = None


def twin_prefix(call_id: str) -> str:
    """How the id begins that a different call with this id is stored under."""
    return f"{call_id[: LONGEST_ID - MARK_DIGITS - 1]}~"


def read_calls(path: Path, choices: Choices) -> Iterator[TranscribedCall | Fault]:
    try:
        yield from calls_in(read_file(path), choices, "stdin" if path == STANDARD_INPUT else None)
    except InputError as error:
        yield Fault("", str(error))


def calls_in(
    file: File, choices: Choices, name: str | None = None
) -> Iterator[TranscribedCall | Fault]:
    found = (call for each in _transcripts(file, choices.columns) for call in _parted(each))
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


def _parted(found: Transcript | Fault) -> Sequence[Transcript | Fault]:
    if isinstance(found, Fault):
        return [found]
    said = [each for each in found.utterances if not is_system(each.speaker)]
    try:
        return parting.calls_of(found._replace(utterances=said))
    except InputError as error:
        return [Fault(found.place, str(error))]


def _transcripts(file: File, chosen: Mapping[str, str]) -> Iterator[Transcript | Fault]:
    if is_json(file):
        yield from documents.read(file, chosen)
        return
    if subtitles.fits(file):
        yield from subtitles.read(file)
        return
    if tencent.is_callback(file):
        yield from tencent.read_callbacks(file)
        return
    among = grids(file)
    found = tables(among, partial(rate, chosen=chosen))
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
    known = {each.grid.sheet for each in found}
    for grid in among:
        if grid.sheet not in known and _may_hold_calls(grid):
            yield Fault(f"{file.name}, sheet {grid.sheet}", _UNKNOWN_SHEET)


def _may_hold_calls(grid: Grid) -> bool:
    """A sheet of notes is one column, with no speaker and no address."""
    top = [list(filter(None, row.texts())) for row in islice(grid.rows(), TOP_ROWS)]
    cells = [cell for row in top for cell in row]
    has_address = any(map(any_of("headers", "address_cell").search, cells))
    return has_address or sum(len(row) > 1 for row in top) > 1 or bool(prefixes.speakers_in(cells))


def _call(
    transcript: Transcript, agents: Sequence[str], file_name: str, alone: bool
) -> TranscribedCall:
    heard = transcript.utterances if transcript.verbatim else list(_tidied(transcript.utterances))
    said = [utterance for utterance in heard if not utterance.faint]
    if len(heard) > MOST_TURNS:
        raise InputError(f"the call has {len(heard)} turns, and the limit is {MOST_TURNS}")
    for number, utterance in enumerate(heard, 1):
        check_text(utterance.text, f"turn {number}", LONGEST_TURN)
        check_alternatives(utterance.alternatives)
    role = roles(said, agents)
    turns: list[tuple[Voice | None, str]] = []
    faint = []
    for utterance in heard:
        speaker = role.get(key_of(utterance.speaker))
        if utterance.faint:
            faint.append(Faint(len(turns), speaker, utterance.text))
        else:
            turns.append(
                ("bot" if utterance.bot and speaker == "agent" else speaker, utterance.text)
            )
    meta = _within_limit(transcript.facts)

    remarks = [transcript.remark] if transcript.remark else []
    if not said:
        remarks.append("the call has no words")
    if len(role) > 1 and None in role.values():
        remarks.append(f"can't tell which of {', '.join(role)} is the agent; say with --agent")
    if faint:
        words = " ".join(each.text for each in faint)[:_LONGEST_QUOTE]
        remarks.append(f"these words are left out, since they may not have been said: {words}")
    if transcript.began is None and isinstance(day := marks_in(transcript.facts).day, str):
        remarks.append(f"the date {day} is not used; write it with the year first, as 2026-03-01")
    if lost := transcript.facts.keys() - meta.keys():
        remarks.append(f"`meta` is limited to {LONGEST_META:,} characters, and lacks {min(lost)}")

    call_id = (transcript.call_id or "").strip()
    name = call_id or ((transcript.name or "").strip() or file_name.strip() or "call")[:LONGEST_ID]
    check_id(name, "the call's id")
    ids = _twin_ids(name, [text for _, text in turns], transcript)
    ids = (name, *ids) if call_id or transcript.name or alone else ids
    stated = bool(transcript.verbatim or agents or role) and bool(
        agents or all(map(named_role, role))
    )
    began_at = None if transcript.began is None else to_datetime(transcript.began)
    call = TranscribedCall(
        transcript.place, ids, turns, bool(call_id), stated, remarks, began_at, meta, faint
    )
    rivals = {at: each.alternatives for at, each in enumerate(said) if each.alternatives}
    return call._replace(alternatives=rivals, region=transcript.region, purpose=transcript.purpose)


def _tidied(said: Sequence[Utterance]) -> Iterator[Utterance]:
    for whole in said:
        for piece in sentences(whole.text) if len(whole.text) > LONGEST_TURN else [whole]:
            if text := untagged(piece.text).strip():
                yield whole._replace(text=text)


def _within_limit(facts: Mapping[str, str]) -> dict[str, str]:
    """The longest values go first, and none costs the call its address."""
    kept, room = set(), LONGEST_META
    for name in sorted(facts, key=lambda name: len(facts[name])):
        if (room := room - len(name) - len(facts[name])) >= 0:
            kept.add(name)
    return {_storable(name): _storable(facts[name]) for name in facts if name in kept}


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")


def _twin_ids(name: str, texts: list[str], transcript: Transcript) -> tuple[str, ...]:
    """By its words, and then by its time and facts as well, since two calls may be worded alike."""
    told = [texts, [texts, transcript.began, dict(transcript.facts)]]
    told = told if transcript.began or transcript.facts else told[:1]
    digests = (hashlib.sha256(msgspec.json.encode(each)).hexdigest() for each in told)
    return tuple(twin_prefix(name) + digest[:MARK_DIGITS] for digest in digests)
