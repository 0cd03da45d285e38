"""JSON: each document goes to the reader that knows its keys."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from menpai.io.files import File
from menpai.io.json_files import Item, json_items
from menpai.io.tables.reading import Table
from menpai.io.tables.rows import MOST_COLUMNS, Grid, Row, cell_text
from menpai.io.transcripts import (
    alibaba_bailian,
    alibaba_files,
    alibaba_tickets,
    amazon,
    amazon_transcribe,
    funasr,
    funasr_stream,
    huawei,
    iflytek,
    native,
    table,
    tencent,
    volcengine,
    whisper,
)
from menpai.io.transcripts.calls import Fault, Transcript
from menpai.io.transcripts.table_columns import rate
from menpai.limits import InputError

_READERS = (
    native, alibaba_tickets, alibaba_bailian, tencent, alibaba_files, iflytek, whisper, funasr,
    amazon, amazon_transcribe, volcengine,
)  # fmt: skip
# One call of theirs takes many documents.
_LOG_READERS = (funasr_stream, huawei)
# The first lines of a log may be broken, or say nothing.
_FIRST_ITEMS = 3


def read(file: File, chosen: Mapping[str, str]) -> Iterator[Transcript | Fault]:
    first = list(_objects(islice(json_items(file), _FIRST_ITEMS)))
    for log_reader in _LOG_READERS:
        if any(map(log_reader.fits, first)):
            yield from log_reader.read(json_items(file))
            return
    if not any(map(_reader, first)) and rate(_keys(first), chosen) > 1:
        header = _keys(_objects(json_items(file)))
        yield from table.read(
            file.name, Table(Grid(lambda: _rows(file, header)), header, 0), chosen
        )
        return
    for item in json_items(file):
        try:
            value = item.value()
        except InputError as error:
            yield Fault(item.place, str(error))
            continue
        for document in value if isinstance(value, list) else [value]:
            yield from _calls(item.place, document)


def _calls(place: str, document: Any) -> Iterator[Transcript | Fault]:
    try:
        if not isinstance(document, dict):
            raise InputError("not a JSON object")
        if not (reader := _reader(document)):
            raise InputError(_unknown(document))
        for call in reader.read(document):
            yield call._replace(place=", ".join(filter(None, (place, call.place))))
    except InputError as error:
        yield Fault(place, str(error))


def _reader(document: dict[str, Any]) -> Any:
    return next((reader for reader in _READERS if reader.fits(document)), None)


def _unknown(document: dict[str, Any]) -> str:
    keys = ", ".join(key[:30] for key in islice(document, 8)) or "none"
    hint = "; for written addresses, use `menpai parse --file`" if "text" in document else ""
    return f"no `turns`, and not in a vendor's format that menpai knows (its keys: {keys}){hint}"


def _keys(documents: Iterable[dict[str, Any]]) -> list[str]:
    keys = dict.fromkeys(key for document in documents for key in document)
    return list(islice(keys, MOST_COLUMNS))


def _objects(items: Iterable[Item]) -> Iterator[dict[str, Any]]:
    for item in items:
        with suppress(InputError):
            if isinstance(value := item.value(), dict):
                yield value


def _rows(file: File, header: list[str]) -> Iterator[Row]:
    """Flat objects, one for each turn, are a table's rows."""
    for item in json_items(file):
        try:
            if not isinstance(value := item.value(), dict):
                raise InputError("not a JSON object")
            yield Row(item.place, [cell_text(value.get(key)) for key in header])
        except InputError as error:
            yield Row(item.place, [], fault=str(error))
