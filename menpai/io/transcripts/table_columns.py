"""Which column of a table holds the words, the call's id, the speaker and the time."""

from collections.abc import Mapping, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from menpai.io.tables.reading import (
    Table,
    column_named,
    columns_named,
    header_key,
    listed,
    unused_name,
)
from menpai.io.tables.rows import TOP_ROWS, Row, column_letters
from menpai.io.transcripts import prefixes
from menpai.io.transcripts.facts import kind_of
from menpai.io.transcripts.speakers import key_of, named_role
from menpai.io.transcripts.times import moment
from menpai.io.vocabulary import columns_of, each_of
from menpai.limits import InputError

KINDS = ("text", "id", "speaker", "time", "order")

_SAMPLE = 5000
_MOST_CHANGES = 0.75


class Columns(NamedTuple):
    text: int
    id: int | None
    speaker: int | None
    time: int | None
    order: int | None
    # By name: what is said of a whole call, such as the caller's number or the agent's.
    facts: dict[str, int]
    previews: dict[str, int]
    time_name: str
    row_is_call: bool


def rate(header: list[str], chosen: Mapping[str, str]) -> int:
    """How much a row is like the header of a transcript."""
    has = [
        bool(columns_named(chosen[kind], header) if kind in chosen else _headed(kind, header))
        for kind in KINDS
    ]
    return sum(has) if has[0] else 0


def find_columns(place: str, table: Table, chosen: Mapping[str, str]) -> Columns:
    header, sample = table.header, list(islice(table.rows(), _SAMPLE))

    def find(kind: str) -> int | None:
        if kind in chosen:
            return column_named(place, header, chosen[kind])
        found = _headed(kind, header)
        if len(found) > 1:
            choice = f"choose with --column {kind}=NAME from {listed(header, found)}"
            raise InputError(f"{place}: several columns may hold the {kind}; {choice}")
        return found[0] if found else None

    text, call, speaker, time, order = map(find, KINDS)
    assert text is not None, "only a header with a column of text is rated"
    others = [i for i in range(len(header)) if i not in (text, call, speaker, time, order)]
    if speaker is None:
        speaker = next((i for i in others if _holds_roles(sample[:TOP_ROWS], i)), None)
    dialogues = [_is_dialogue(row.text(text)) for row in sample[:TOP_ROWS]]
    row_is_call = any(dialogues) if speaker is None else 2 * sum(dialogues) > len(dialogues)
    has_turns = speaker is not None or time is not None or _has_prefixes(sample[:TOP_ROWS], text)
    if call is None:
        numbered = _headed("perhaps_id", header)
        repeated = [i for i in numbered if len({row.text(i) for row in sample}) < len(sample)]
        call = next(iter(repeated if has_turns and not row_is_call else numbered), None)
    if call is None and not row_is_call:
        if not has_turns:
            cause = "nothing says whether a row is a turn or a call"
            raise InputError(f"{place}: {cause}; add a column of ids or of speakers")
        parted = any(kind_of(header[i]) == "caller" and _parts_rows(sample, i) for i in others)
        unknown = [i for i in others if i != speaker and not kind_of(header[i])]
        if like_ids := [i for i in unknown if _parts_rows(sample, i) and not parted]:
            choice = f"name their ids with --column id=NAME from {listed(header, like_ids)}"
            raise InputError(f"{place}: it may hold several calls; {choice}")
    others = [i for i in others if i not in (call, speaker)]
    previews = [*columns_of("is_final", header), *columns_of("is_partial", header)]
    of_turns = [] if row_is_call else [i for i in others if _varies(sample, i, call, speaker)]
    if time is None:
        clocks = (i for i in of_turns if kind_of(header[i]) in ("date", "moment"))
        time = next((i for i in clocks if moment(sample[0].value(i)) is not None), None)
    # A date with no clock marks a call, however short the calls are.
    of_turns = [i for i in of_turns if i == time or kind_of(header[i]) != "date"]
    facts = _by_name(header, [i for i in others if i not in (*of_turns, *previews)])
    time_name = "" if time is None else header[time]
    return Columns(
        text, call, speaker, time, order, facts, _by_name(header, previews), time_name, row_is_call
    )


def _by_name(header: Sequence[str], columns: Sequence[int]) -> dict[str, int]:
    named: dict[str, int] = {}
    for column in columns:
        named[unused_name(header[column] or column_letters(column), named)] = column
    return named


def _varies(rows: Sequence[Row], column: int, call: int | None, speaker: int | None) -> bool:
    """Whether it changes with most turns, as a score or each speaker's own number does."""
    changes = [
        a.text(column) != b.text(column)
        for a, b in pairwise(rows)
        if a.text(column) and b.text(column)
        if call is None or b.text(call) in ("", a.text(call))
        if speaker is None or a.text(speaker) != b.text(speaker)
    ]
    return sum(changes) > _MOST_CHANGES * len(changes)


def _headed(kind: str, header: Sequence[str]) -> list[int]:
    """The columns that fit the earliest entry which any column fits."""
    keys = [header_key(name) for name in header]
    tickets = each_of("headers", "ticket") if kind == "id" else []
    for pattern in *each_of("headers", kind), *tickets:
        if found := [column for column, key in enumerate(keys) if pattern.fullmatch(key)]:
            return found
    return []


def _holds_roles(rows: Sequence[Row], column: int) -> bool:
    labels = {row.text(column) for row in rows} - {""}
    roles = {named_role(key_of(label)) for label in labels}
    return roles == {"agent", "caller"} and all(map(prefixes.is_speaker, labels))


def _is_dialogue(cell: str) -> bool:
    return len(prefixes.speakers_in(cell.splitlines())) > 1


def _has_prefixes(rows: Sequence[Row], column: int) -> bool:
    return bool(prefixes.speakers_in(row.text(column) for row in rows))


def _parts_rows(rows: Sequence[Row], column: int) -> bool:
    """Whether its values come in runs, each only once, as the ids of calls do."""
    runs = [value for value, _ in groupby(filter(None, (row.text(column) for row in rows)))]
    return 1 < len(runs) == len(set(runs)) <= len(rows) / 2
