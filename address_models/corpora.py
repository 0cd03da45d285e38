"""Labelled files: each paper's own format, marked calls, or JSON Lines if the name says so."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import TypeVar

import msgspec

from address_models.decoding import decode
from address_models.labels import (
    CALL_LABELS,
    PARSER_LABELS,
    SPEAKERS,
    TAGGER_LABELS,
    UNKNOWN,
    Act,
    Dialogue,
    Example,
    Mark,
    Sign,
    Span,
    Speaker,
    Utterance,
)
from address_models.marked import MarkedCall, MarkError, is_marked, read_calls
from address_models.replacing import replacing
from address_models.tagger.tags import ENTITY_TAGS

# Addresses that fill dialogues may have either paper's labels.
_ANY_LABEL = frozenset(PARSER_LABELS + TAGGER_LABELS)
_SEPARATOR = "\x02"
# The corpus tags a stutter B B I E E. The entity is the clean part; a stray tag is outside.
_ENTITY = re.compile("BI*E|BI+|S")
_WELL_FORMED = re.compile("(?:O|S|BI*E)*")
# The engine's own limits. A chart grows with the square of an address's length.
_LONGEST_ADDRESS, _LONGEST_TURN = 200, 2000


class CorpusError(ValueError):
    """A training file that can't be read; the message names the line."""


class _Marked(msgspec.Struct):
    """A span as `menpai replay` and `menpai parse` print it."""

    start: int
    end: int
    label: str


_Spans = list[tuple[int, int, str] | _Marked]


class _Turn(msgspec.Struct):
    text: str
    entities: _Spans | None
    # Users' files may name speakers in any way of their own, and then the model is not told.
    speaker: object = None
    marks: list[tuple[int, int, str, Sign | None]] | None = None
    acts: list[Act] = []
    voices: list[tuple[int, int, Speaker]] = []
    unknown: list[tuple[int, int]] = []


class _Call(msgspec.Struct):
    turns: list[_Turn]


class _Address(msgspec.Struct):
    text: str
    chunks: _Spans


_Row = TypeVar("_Row", _Call, _Address)


def read_addresses(path: Path, labels: Collection[str] = _ANY_LABEL) -> list[Example]:
    """A token and its BIO or BIOES tag a line, with an empty line after each address."""
    if _is_json(path):
        return [_tiled(place, row, labels) for place, row in _rows(path, _Address)]
    return [_read_address(block, labels) for block in _blocks(path)]


def read_dialogues(path: Path) -> list[Dialogue]:
    """A turn a line, with an empty line after each dialogue."""
    return [call.turns for call in read_settled(path)]


def read_settled(path: Path) -> list[MarkedCall]:
    """Each dialogue with its final address, which only marked calls give."""
    if _is_json(path):
        calls = _rows(path, _Call)
        return [MarkedCall([_json_turn(at, t) for t in call.turns], None) for at, call in calls]
    blocks = list(_blocks(path))
    if not any(is_marked(line) and _SEPARATOR not in line for b in blocks for _, line in b):
        return [MarkedCall([_read_turn(*line) for line in block], None) for block in blocks]
    try:
        return [call for block in blocks for call in read_calls(block, _LONGEST_TURN)]
    except MarkError as error:
        raise CorpusError(str(error)) from None


def address_lines(path: Path) -> list[int]:
    """The line on which each of `read_addresses`' addresses begins."""
    firsts = (row for block in _blocks(path) for row in (block if _is_json(path) else block[:1]))
    return [_line_number(place) for place, _ in firsts]


def turn_lines(path: Path) -> list[int]:
    """The line of each turn of `read_dialogues`' dialogues. In JSON it is that of its call."""
    if _is_json(path):
        return [_line_number(place) for place, call in _rows(path, _Call) for _ in call.turns]
    rows = [row for block in _blocks(path) for row in block]
    marked = [row for row in rows if is_marked(row[1]) and _SEPARATOR not in row[1]]
    return [_line_number(place) for place, _ in marked or rows]


def _line_number(place: str) -> int:
    return int(place.rpartition(" ")[2])


def write_addresses(path: Path, examples: Iterable[Example]) -> None:
    def lines(example: Example) -> Iterator[str]:
        for start, end, label in example.spans:
            for index, character in enumerate("".join(example.text[start:end].split())):
                yield f"{character} {'I' if index else 'B'}-{label}"
        yield ""

    _write(path, (line for example in examples for line in lines(example)))


def write_dialogues(path: Path, dialogues: Iterable[Dialogue]) -> None:
    def as_json(number: int, dialogue: Dialogue) -> str:
        turns = list(map(_as_json, dialogue))
        return msgspec.json.encode({"call_id": f"{path.stem}-{number}", "turns": turns}).decode()

    def as_columns(turn: Utterance) -> str:
        tags = (ENTITY_TAGS.names[tag] for tag in ENTITY_TAGS.encode(turn.spans, len(turn.text)))
        characters = re.sub(r"[\s\x02]", " ", turn.text)
        return f"{_SEPARATOR.join(characters)}\t{_SEPARATOR.join(tags)}\n"

    if _is_json(path):
        _write(path, (as_json(*numbered) for numbered in enumerate(dialogues, 1)))
    else:
        _write(path, ("".join(map(as_columns, dialogue)) for dialogue in dialogues))


def _as_json(turn: Utterance) -> dict[str, object]:
    more: dict[str, object] = {"speaker": turn.speaker, "marks": turn.marks}
    more |= {"acts": turn.acts or None, "voices": turn.voices or None}
    more["unknown"] = [stretch[:2] for stretch in turn.unknown] or None
    labelled = {key: value for key, value in more.items() if value is not None}
    return {"text": turn.text, "entities": turn.spans if turn.well_formed else None, **labelled}


def _json_turn(place: str, turn: _Turn) -> Utterance:
    text = _turn_text(place, turn.text)
    marks = [Mark(a, b, _own_name(label), sign) for a, b, label, sign in turn.marks or ()]
    unknown = sorted(Span(start, end, UNKNOWN) for start, end in turn.unknown)
    _checked(place, text, [mark[:3] for mark in marks], CALL_LABELS)
    _checked(place, text, [*(mark[:3] for mark in marks), *unknown], (*CALL_LABELS, UNKNOWN))
    return Utterance(
        *_checked(place, text, turn.entities, TAGGER_LABELS),
        well_formed=turn.entities is not None,
        speaker=next((each for each in SPEAKERS if each == _own_name(str(turn.speaker))), None),
        voices=_checked(place, text, [*turn.voices], SPEAKERS).spans,
        marks=None if turn.marks is None else tuple(sorted(marks)),
        acts=tuple(turn.acts),
        unknown=tuple(unknown),
    )


def _is_json(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson", ".json")


def _read_address(block: Sequence[tuple[str, str]], labels: Collection[str]) -> Example:
    text = ""
    spans: list[Span] = []
    for place, line in block:
        if len(columns := line.split()) != 2:
            raise CorpusError(f"{place}: expected a token, a space and a tag")
        token, tag = columns
        position, label = _split_tag(tag, labels, place)
        label = label or "redundant"
        continues = position in "IEO" and spans and spans[-1].label == label
        start = spans.pop().start if continues else len(text)
        text += token
        spans.append(Span(start, len(text), label))
        if len(text) > _LONGEST_ADDRESS:
            raise CorpusError(
                f"{block[0][0]}: the address has over {_LONGEST_ADDRESS} characters; "
                "an empty line must follow each one"
            )
    return Example(text, tuple(spans))


def _read_turn(place: str, line: str) -> Utterance:
    characters, _, tags = (column.split(_SEPARATOR) for column in line.partition("\t"))
    if "\t" not in line or len(characters) != len(tags):
        raise CorpusError(
            f"{place}: expected characters, a tab, and one tag for each character, "
            "or a marked turn that starts with A: or C:"
        )
    pairs = [_split_tag(tag.strip(), TAGGER_LABELS, place) for tag in tags]
    positions = "".join(position for position, _ in pairs)
    offsets = [0, *accumulate(map(len, characters))]
    spans = (
        Span(offsets[found.start()], offsets[found.end()], pairs[found.start()][1])
        for found in _ENTITY.finditer(positions)
    )
    keeps_labels = all(a[1] == b[1] for a, b in pairwise(pairs) if b[0] in "IE")
    well_formed = keeps_labels and bool(_WELL_FORMED.fullmatch(positions))
    return Utterance(_turn_text(place, "".join(characters)), tuple(spans), well_formed)


def _turn_text(place: str, text: str) -> str:
    if len(text) > _LONGEST_TURN:
        raise CorpusError(f"{place}: a turn has over {_LONGEST_TURN} characters")
    return text


def _split_tag(tag: str, labels: Collection[str], place: str) -> tuple[str, str]:
    position, _, label = tag.partition("-")
    label = _own_name(label)
    if tag != "O" and (position not in set("BIES") or label not in labels):
        raise CorpusError(f"{place}: unknown tag {tag!r}")
    return position, label


def _own_name(label: str) -> str:
    label = label.strip().lower()
    return "province" if label == "prov" else label


def _checked(place: str, text: str, marked: _Spans | None, labels: Collection[str]) -> Example:
    fields = (m if isinstance(m, tuple) else msgspec.structs.astuple(m) for m in marked or ())
    spans = sorted(Span(start, end, _own_name(label)) for start, end, label in fields)
    reached = 0
    for start, end, label in spans:
        if label not in labels:
            raise CorpusError(f"{place}: unknown label {label!r}")
        if not reached <= start < end <= len(text):
            raise CorpusError(f"{place}: span {start}-{end} overlaps another or leaves the text")
        reached = end
    return Example(text, tuple(spans))


def _tiled(place: str, row: _Address, labels: Collection[str]) -> Example:
    if len(row.text) > _LONGEST_ADDRESS:
        raise CorpusError(f"{place}: the address has over {_LONGEST_ADDRESS} characters")
    address = _checked(place, row.text, row.chunks, labels)
    chunks = [row.text[start:end] for start, end, _ in address.spans]
    if not chunks or "".join("".join(chunks).split()) != "".join(row.text.split()):
        raise CorpusError(f"{place}: the chunks must cover the address; label the rest redundant")
    return address


def _rows(path: Path, shape: type[_Row]) -> Iterator[tuple[str, _Row]]:
    for block in _blocks(path):
        for place, line in block:
            try:
                # Not strict: pandas and spreadsheets write an offset as 2.0 or "2".
                yield place, msgspec.json.decode(line, type=shape, strict=False)
            except (msgspec.DecodeError, RecursionError) as error:
                raise CorpusError(f"{place}: not a labelled JSON line: {error}") from error


def _blocks(path: Path) -> Iterator[Sequence[tuple[str, str]]]:
    """Each run of lines between empty ones, as (place, line)."""
    text = read_text(path)
    if not text.strip():
        raise CorpusError(f"{path}: the file is empty")
    # Files that were joined end to end keep their byte order marks.
    lines = enumerate(re.split("(?:\r\n|\r|\n)\ufeff?", text), 1)
    for filled, run in groupby(lines, key=lambda row: bool(row[1].strip())):
        if filled:
            yield [(f"{path}, line {number}", line) for number, line in run]


def read_text(path: Path) -> str:
    if (text := decode(path.read_bytes())) is None:
        raise CorpusError(f"{path}: not text in UTF-8, GBK or UTF-16")
    return text


def _write(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
