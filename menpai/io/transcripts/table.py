"""CSV and Excel, with a row for each turn or a row for each call."""

import re
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from menpai.io.tables.reading import Table
from menpai.io.tables.rows import Row
from menpai.io.transcripts import prefixes
from menpai.io.transcripts.calls import (
    MOST_LINES,
    Fault,
    Time,
    Transcript,
    Utterance,
    sentences,
    too_many_lines,
)
from menpai.io.transcripts.table_columns import Columns, find_columns
from menpai.io.transcripts.times import moment, over_midnight
from menpai.limits import InputError

_SCIENTIFIC = re.compile(r"\d(\.\d+)?[eE]\+\d+")
# A spreadsheet keeps 15 digits of a number.
_ROUNDED = 1e15


class _Turn(NamedTuple):
    row: Row
    speaker: str
    start: Time
    order: Time


def read(place: str, table: Table, chosen: Mapping[str, str]) -> Iterator[Transcript | Fault]:
    columns = find_columns(place, table, chosen)
    if columns.row_is_call:
        for row in table.rows():
            call_id = "" if columns.id is None else row.text(columns.id)
            if _is_call([row], columns, call_id):
                yield _transcript([row], columns, call_id)
        return
    for call_id, rows, scattered in _by_id(table, columns):
        if not _is_call(rows, columns, call_id):
            continue
        try:
            for call in _apart([_turn(row, columns) for row in rows], scattered):
                ordered = all(turn.order is not None for turn in call)
                call = sorted(call, key=lambda turn: turn.order or 0) if ordered else call
                yield _transcript([turn.row for turn in call], columns, call_id)
        except InputError as error:
            yield Fault(rows[0].place, str(error))


def _is_call(rows: Sequence[Row], columns: Columns, call_id: str) -> bool:
    """A silent call still has an id or a speaker, which a row of totals or of units has not."""
    told = [i for i in (columns.text, columns.speaker) if i is not None]
    like_id = re.fullmatch(r"[!-~]+", call_id) and re.search(r"\d", call_id)
    return bool(like_id) or any(row.fault or any(map(row.text, told)) for row in rows)


def _keyed(table: Table, columns: Columns) -> Iterator[tuple[tuple[str, ...], Row]]:
    """Merged cells that were saved as CSV are blank below their first row."""
    key = [""] * (1 + len(columns.facts))
    for row in table.rows():
        own = [row.text(i) if i is not None else "" for i in (columns.id, *columns.facts)]
        same_call = own[0] in ("", key[0])
        key = [new or old for new, old in zip(own, key, strict=True)] if same_call else own
        yield tuple(key), row


def _by_id(table: Table, columns: Columns) -> Iterator[tuple[str, list[Row], bool]]:
    """Each id with its rows, and whether others stand among them.

    A first pass finds where each id ends, so only the calls that overlap are held.
    """
    last = {key: index for index, (key, _) in enumerate(_keyed(table, columns))}
    held: OrderedDict[tuple[str, ...], tuple[int, list[Row]]] = OrderedDict()
    for index, (key, row) in enumerate(_keyed(table, columns)):
        if len(rows := held.setdefault(key, (index, []))[1]) <= MOST_LINES:
            rows.append(row)
        while held and last[next(iter(held))] <= index:
            done, (first, rows) = held.popitem(last=False)
            yield done[0], rows, last.pop(done) - first >= len(rows)


def _turn(row: Row, columns: Columns) -> _Turn:
    start, order = (
        None if i is None else moment(row.value(i)) for i in (columns.time, columns.order)
    )
    return _Turn(row, "" if columns.speaker is None else row.text(columns.speaker), start, order)


def _apart(turns: list[_Turn], scattered: bool) -> Iterator[list[_Turn]]:
    """Calls that share an id are told apart where the numbering or the clock starts again."""
    if len(turns) > MOST_LINES:
        raise InputError(too_many_lines("").cause)
    if scattered and all(turn.start is None and turn.order is None for turn in turns):
        raise InputError(
            "other calls stand between the rows of this id, and no time or number says whether "
            "they are one call; sort the rows by call, with an id for each"
        )
    for numbered in _by_numbering(turns):
        yield from _by_clock(numbered)


def _by_numbering(turns: list[_Turn]) -> list[list[_Turn]]:
    calls, seen = [turns[:1]], {turns[0].order}
    for before, turn in pairwise(turns):
        if turn.order is not None and turn.order in seen and turn.order < (before.order or 0):
            calls.append([])
            seen = set()
        # An export may hold a row twice.
        if turn.order is None or turn.row.cells != before.row.cells:
            calls[-1].append(turn)
        seen.add(turn.order)
    return calls


def _by_clock(turns: list[_Turn]) -> list[list[_Turn]]:
    """Rows that were only sorted another way do not fall into whole dialogues."""
    runs = [turns[:1]]
    for before, turn in pairwise(turns):
        if before.start is not None and turn.start is not None and turn.start < before.start:
            runs.append([])
        runs[-1].append(turn)
    if len(runs) == 1 or any(len({turn.speaker for turn in run}) < 2 for run in runs):
        return [turns]
    if len({run[0].start for run in runs}) == 1:
        return runs
    if all(
        (b[0].start or 0) < (a[1].start or 0) and (a[0].start or 0) < (b[1].start or 0)
        for a, b in pairwise(runs)
    ):
        raise InputError(
            "the time starts again within this id, so it may be several calls; give each its own "
            "id, or sort the rows by time"
        )
    return [turns]


def _transcript(rows: Sequence[Row], columns: Columns, call_id: str) -> Transcript | Fault:
    for row in rows:
        if cause := row.fault_in(columns.text) or _fault_in_id(row, columns.id):
            return Fault(row.place, cause)
    labelled = columns.speaker is not None and not columns.row_is_call
    cells = [row.text(columns.text) for row in rows]
    lines = () if labelled else (line for cell in cells for line in cell.splitlines())
    speakers = prefixes.speakers_in(lines)
    said: list[Utterance] = []
    for row, cell in zip(rows, cells, strict=True):
        _, speaker, start, _ = _turn(row, columns)
        if speakers:
            spoken = list(prefixes.utterances(cell.splitlines(), speakers))
        else:
            whole_call = len(rows) == 1 and not labelled
            spoken = sentences(cell) if whole_call else [Utterance(cell, speaker)]
        said += spoken if columns.row_is_call else [u._replace(start=start) for u in spoken]
    return Transcript(over_midnight(said), call_id or None, place=rows[0].place)


def _fault_in_id(row: Row, column: int | None) -> str | None:
    if column is None:
        return None
    value = row.value(column)
    if (isinstance(value, float) and value >= _ROUNDED) or _SCIENTIFIC.fullmatch(row.text(column)):
        return (
            f"Excel has rounded the id ({row.text(column)}), so calls can't be told apart; "
            "export the file again, with that column as text"
        )
    return None if isinstance(value, str | int | float) else row.fault_in(column)
