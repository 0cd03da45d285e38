"""CSV and Excel, with a row for each turn or a row for each call."""

import re
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from menpai.io.tables.reading import Table
from menpai.io.tables.rows import Row
from menpai.io.transcripts import prefixes
from menpai.io.transcripts.calls import (
    MOST_LINES,
    Fault,
    Transcript,
    Utterance,
    is_preview,
    sentences,
    too_many_lines,
)
from menpai.io.transcripts.facts import marks_in
from menpai.io.transcripts.ids import may_be_one, plain_id, plainest
from menpai.io.transcripts.parting import LONG_GAP
from menpai.io.transcripts.table_columns import Columns, find_columns
from menpai.io.transcripts.times import DAY, day_of, is_dated, moment, unclear_date
from menpai.io.vocabulary import any_of, is_nothing, is_total

_SCIENTIFIC = re.compile(r"\d(\.\d+)?[eE]\+\d+")
# A spreadsheet keeps 15 digits of a number.
_ROUNDED = 1e15


class _Key(NamedTuple):
    """What rows are gathered by. `parting` then decides which of them are one call."""

    call_id: str
    caller: str | None
    day: int | str | None


class _Held(NamedTuple):
    row: Row
    # Other calls' rows stand just above it.
    scattered: bool = False


def read(place: str, table: Table, chosen: Mapping[str, str]) -> Iterator[Transcript | Fault]:
    columns = find_columns(place, table, chosen)
    groups: Iterator[list[_Held]]
    if columns.row_is_call:
        groups = ([_Held(row)] for row in _rows(table, columns))
    else:
        groups = _gathered(table, columns)
    above = ""
    for held in groups:
        call_id = plainest(_id(row, columns) for row, _ in held)
        if _is_call([row for row, _ in held], columns, call_id):
            transcript = _transcript(held, columns, call_id)
            if isinstance(transcript, Transcript) and may_be_one(above, call_id):
                remark = f"{call_id} is taken as another call than {above}; if not, mend the id"
                transcript = transcript._replace(remark=remark)
            yield transcript
            above = call_id


def _rows(table: Table, columns: Columns) -> Iterator[Row]:
    """Without totals, footers and a recogniser's previews."""
    for row in table.rows():
        text, speaker = row.text(columns.text), _cell(row, columns.speaker)
        labels = {0, columns.id, columns.speaker} - {columns.text}
        is_total_row = any(is_total(_cell(row, column)) for column in labels)
        is_unspoken = not (speaker or prefixes.split_prefix(text[:200]).label)
        is_unspoken &= columns.speaker is not None or not _id(row, columns)
        is_footer = is_unspoken and (is_total(text) or any_of("speakers", "footer").search(text))
        preview = is_preview({name: row.text(i) for name, i in columns.previews.items()})
        if row.fault or not (is_total_row or is_footer or preview):
            yield row


def _cell(row: Row, column: int | None) -> str:
    return "" if column is None else row.text(column)


def _id(row: Row, columns: Columns) -> str:
    return "" if is_nothing(text := _cell(row, columns.id)) else text


def _facts(row: Row, columns: Columns) -> dict[str, str]:
    cells = ((name, row.text(column)) for name, column in columns.facts.items())
    facts = {name: text for name, text in cells if text}
    time = _cell(row, columns.time)
    if day := time if day_of(time) else unclear_date(time):
        facts.setdefault("日期", day)
    return facts


def _is_call(rows: Sequence[Row], columns: Columns, call_id: str) -> bool:
    """A silent call still has an id or a speaker, which a row of units has not."""
    told = [i for i in (columns.text, columns.speaker) if i is not None]
    like_id = re.fullmatch(r"[!-~]+", call_id) and re.search(r"\d", call_id)
    return bool(like_id) or any(row.fault or any(map(row.text, told)) for row in rows)


def _keyed(table: Table, columns: Columns) -> Iterator[tuple[_Key, Row]]:
    """Ids come round again each day, and a month of one id's rows need not be held at once."""
    key: _Key | None = None
    before_midnight: set[_Key] = set()
    for row in _rows(table, columns):
        call_id, marks = plain_id(_id(row, columns)), marks_in(_facts(row, columns))
        start = None if columns.time is None else moment(row.value(columns.time))
        day = int(start // DAY) if start is not None and is_dated(start) else marks.day
        own = _Key(call_id, marks.caller if columns.id is None else None, day)
        if key is None or _is_other(own, key, has_ids=columns.id is not None):
            key = own
            if isinstance(day, int) and start is not None and start % DAY < LONG_GAP:
                eve = own._replace(day=day - 1)
                key = eve if eve in before_midnight else own
        if start is not None and start % DAY > DAY - LONG_GAP:
            before_midnight.add(key)
        yield key, row


def _is_other(own: _Key, above: _Key, has_ids: bool) -> bool:
    if has_ids:
        return own.call_id not in ("", above.call_id)
    return own.caller not in (None, above.caller) or own.day not in (None, above.day)


def _gathered(table: Table, columns: Columns) -> Iterator[list[_Held]]:
    """A first pass finds where each key ends, so only the calls that overlap are held."""
    last = {key: index for index, (key, _) in enumerate(_keyed(table, columns))}
    held: OrderedDict[_Key, list[_Held]] = OrderedDict()
    above = None
    for index, (key, row) in enumerate(_keyed(table, columns)):
        if len(rows := held.setdefault(key, [])) <= MOST_LINES:
            rows.append(_Held(row, scattered=key != above))
        above = key
        while held and last[next(iter(held))] <= index:
            done, rows = held.popitem(last=False)
            del last[done]
            yield rows


def _transcript(held: Sequence[_Held], columns: Columns, call_id: str) -> Transcript | Fault:
    rows = [row for row, _ in held]
    if len(rows) > MOST_LINES:
        return too_many_lines(rows[0].place)
    for row in rows:
        if cause := row.fault_in(columns.text) or _fault_in_id(row, columns.id):
            return Fault(row.place, cause)
    labelled = columns.speaker is not None and not columns.row_is_call
    cells = [row.text(columns.text) for row in rows]
    lines = () if labelled else (line for cell in cells for line in cell.splitlines())
    speakers = prefixes.speakers_in(lines)
    said: list[Utterance] = []
    for (row, scattered), cell in zip(held, cells, strict=True):
        whole = _utterance(row, columns)._replace(scattered=scattered)
        if speakers:
            spoken = list(prefixes.utterances(cell.splitlines(), speakers))
        elif len(rows) == 1 and not labelled:
            spoken = sentences(cell)
        else:
            spoken = [whole]
        if not columns.row_is_call:
            spoken = [whole._replace(text=u.text, speaker=u.speaker) for u in spoken]
        said += spoken
    facts = _facts(rows[0], columns) if columns.row_is_call else {}
    if columns.row_is_call and (time := _cell(rows[0], columns.time)):
        facts.setdefault(columns.time_name, time)
    said = _doubting_the_foot(said) if labelled else said
    return Transcript(said, call_id or None, place=rows[0].place, facts=facts, is_timed=True)


def _utterance(row: Row, columns: Columns) -> Utterance:
    start, order = (
        None if i is None else moment(row.value(i)) for i in (columns.time, columns.order)
    )
    said = Utterance(row.text(columns.text), _cell(row, columns.speaker), start)
    said = said._replace(order=order, facts=_facts(row, columns), place=row.place)
    if columns.id is None or _id(row, columns):
        return said
    return said._replace(missing_id="null" if row.text(columns.id) else "blank")


def _doubting_the_foot(said: list[Utterance]) -> list[Utterance]:
    """A last row that has only words, where the others have a speaker, may be anybody's note."""
    end = len(said)
    while end and not said[end - 1].speaker and said[end - 1].start is None:
        end -= 1
    if not end or not all(each.speaker for each in said[:end]):
        return said
    return said[:end] + [each._replace(faint=True, missing_id=None) for each in said[end:]]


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
