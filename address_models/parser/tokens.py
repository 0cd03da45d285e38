"""APLT's tokens: a character, a run of digits or a run of Latin letters, with numbers masked."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from address_models.caches import brief_cache
from address_models.labels import PARSER_LABELS, Span
from address_models.parser.chart import Node

UNKNOWN = "<unk>"
_LONGEST_NUMBER = 5
_TOKEN = re.compile(r"\d+|[A-Za-zＡ-Ｚａ-ｚ]+|\S")
_NUMERALS = set("零〇一二三四五六七八九")


class Token(NamedTuple):
    start: int
    end: int
    form: str


def tokenise(text: str, cuts: Collection[int] = ()) -> list[Token]:
    """White space is skipped, and no token crosses an offset in `cuts`."""
    edges = sorted({0, *cuts, len(text)})
    return [
        Token(*found.span(), _form(found[0]))
        for start, end in pairwise(edges)
        for found in _TOKEN.finditer(text, start, end)
    ]


@brief_cache(20_000)
def _form(token: str) -> str:
    token = unicodedata.normalize("NFKC", token)
    if token.isdecimal():
        return "0" * min(len(token), _LONGEST_NUMBER)
    if token.isascii() and token.isalpha():
        return "A" if len(token) == 1 else "AA"
    return "0" if token in _NUMERALS else token


def to_nodes(spans: Sequence[Span], tokens: Sequence[Token]) -> list[Node]:
    """Character offsets to token offsets."""
    nodes = []
    for start, end, label in spans:
        if inside := [i for i, token in enumerate(tokens) if start <= token.start < end]:
            nodes.append(Node(inside[0], inside[-1] + 1, PARSER_LABELS.index(label)))
    return nodes


def to_spans(leaves: Sequence[Node], tokens: Sequence[Token]) -> list[Span]:
    """Token offsets to character offsets. An auxiliary label on a leaf is mapped back."""
    return [
        Span(tokens[start].start, tokens[end - 1].end, PARSER_LABELS[label % len(PARSER_LABELS)])
        for start, end, label in leaves
    ]
