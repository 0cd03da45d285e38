"""Readers for the two papers' corpus formats."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path

from address_models.labels import PARSER_LABELS, TAGGER_LABELS, Example, Span

Dialogue = list[Example]

_SEPARATOR = "\x02"
# The corpus tags a stutter B B I E E. The entity is the clean part; a stray tag is outside.
_ENTITY = re.compile("BI*E|BI+|S")


class CorpusError(ValueError):
    """A training file that can't be read; the message names the line."""


def read_addresses(path: Path) -> list[Example]:
    """APLT's format: a token and its BIO tag a line, with an empty line after each address."""
    examples = []
    for block in _blocks(path):
        text = ""
        spans: list[Span] = []
        for place, line in block:
            if len(columns := line.split()) != 2:
                raise CorpusError(f"{place}: expected a token, a space and a tag")
            token, tag = columns
            position, label = _split_tag(tag, "BI", PARSER_LABELS, place)
            continues = position == "I" and spans and spans[-1].label == label
            start = spans.pop().start if continues else len(text)
            text += token
            spans.append(Span(start, len(text), label))
        examples.append(Example(text, tuple(spans)))
    return examples


def read_dialogues(path: Path) -> list[Dialogue]:
    """Log-FGAER's format: a turn a line, with an empty line after each dialogue."""
    return [[_read_turn(place, line) for place, line in block] for block in _blocks(path)]


def _read_turn(place: str, line: str) -> Example:
    characters, _, tags = (column.split(_SEPARATOR) for column in line.partition("\t"))
    if "\t" not in line or len(characters) != len(tags):
        raise CorpusError(f"{place}: expected characters, a tab, and one tag for each character")
    pairs = [("O", "") if t == "O" else _split_tag(t, "BIES", TAGGER_LABELS, place) for t in tags]
    offsets = [0, *accumulate(map(len, characters))]
    spans = (
        Span(offsets[found.start()], offsets[found.end()], pairs[found.start()][1])
        for found in _ENTITY.finditer("".join(position for position, _ in pairs))
    )
    return Example("".join(characters), tuple(spans))


def _split_tag(tag: str, positions: str, labels: Collection[str], place: str) -> tuple[str, str]:
    position, _, label = tag.partition("-")
    label = "province" if label.lower() == "prov" else label.lower()
    if position not in set(positions) or label not in labels:
        raise CorpusError(f"{place}: unknown tag {tag!r}")
    return position, label


def _blocks(path: Path) -> Iterator[Sequence[tuple[str, str]]]:
    """Each run of lines between empty ones, as (place, line)."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise CorpusError(f"{path}: not UTF-8 at byte {error.start}") from error
    if not any(map(str.strip, lines)):
        raise CorpusError(f"{path}: the file is empty")
    for filled, run in groupby(enumerate(lines, 1), key=lambda row: bool(row[1].strip())):
        if filled:
            yield [(f"{path}, line {number}", line) for number, line in run]
