"""A turn under construction is a list of pieces, so no edit can move a label off its text."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import msgspec

from address_models.labels import Example, Span


class Piece(NamedTuple):
    text: str
    label: str | None = None


def joined(pieces: Iterable[Piece]) -> Example:
    text, spans = "", []
    for piece in pieces:
        if piece.label and piece.text:
            spans.append(Span(len(text), len(text) + len(piece.text), piece.label))
        text += piece.text
    return Example(text, tuple(spans))


@cache
def speech() -> dict[str, Any]:
    words: dict[str, Any] = msgspec.yaml.decode(
        files("address_models").joinpath("data/speech.yaml").read_bytes()
    )
    return words
