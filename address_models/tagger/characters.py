"""The tagger's input: one id for each character, so that offsets need no mapping back."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from address_models.lexicon import Lexicon, Names

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
WINDOW = 126
_PAUSES = ",。?!;、"


class Encoded(NamedTuple):
    """ids [n + 2] and marks [n + 2, NAME_MARKS], with [CLS] and [SEP]."""

    ids: NDArray[np.int64]
    marks: NDArray[np.float32]


class Characters:
    def __init__(self, vocabulary: Sequence[str], names: Names) -> None:
        self._ids = {token: index for index, token in enumerate(vocabulary)}
        self._vocabulary, self._lexicon = vocabulary, Lexicon(names)

    def saved(self) -> dict[str, object]:
        """The constructor's arguments."""
        return {"vocabulary": self._vocabulary, "names": self._lexicon.names}

    def encode(self, text: str) -> Encoded:
        tokens = ("[CLS]", *map(_fold, text), "[SEP]")
        ids = np.array([self._ids.get(token, self._ids["[UNK]"]) for token in tokens], np.int64)
        return Encoded(ids, self._lexicon.marks(f" {text} ").astype(np.float32))


def windows(text: str) -> Iterator[tuple[int, int]]:
    """Stretches of at most WINDOW characters that cover `text`, cut at a pause where one is."""
    start = 0
    while start < len(text):
        end = min(start + WINDOW, len(text))
        if end < len(text):
            late = range(end, start + WINDOW // 2, -1)
            end = next((i for i in late if _fold(text[i - 1]) in _PAUSES), end)
        yield start, end
        start = end


def _fold(character: str) -> str:
    # Recognisers write a pause as either a space or a comma.
    return "," if character.isspace() else unicodedata.normalize("NFKC", character).lower()
