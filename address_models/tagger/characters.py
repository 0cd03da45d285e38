"""The tagger's input: one id for each character, so that offsets need no mapping back."""

import unicodedata
from collections.abc import Iterator, Sequence

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
WINDOW = 126
_PAUSES = ",。?!;、"


class Characters:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._ids = {token: index for index, token in enumerate(vocabulary)}

    def encode(self, text: str) -> list[int]:
        tokens = ("[CLS]", *map(_fold, text), "[SEP]")
        return [self._ids.get(token, self._ids["[UNK]"]) for token in tokens]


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
