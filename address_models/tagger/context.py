"""Which earlier turns the tagger reads a turn after.

A window grows until it is full, and then starts again from its last turns. It does not slide, so
each turn's encoding serves all the later turns of its window.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from address_models.labels import Speaker

# In tokens: a turn has one for each character, and two more.
WINDOW, _KEPT = 320, 128
# A longer turn is read as several.
LONGEST_PIECE = 126
# A token sees another as of its own turn, or of one, two, or three or more turns before.
DISTANCES = 4
_PAUSES = ",.?!;，。？！；、 "


class Said(NamedTuple):
    text: str
    speaker: Speaker | None


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


_Turn = TypeVar("_Turn", bound=_HasText)


def pieces(text: str) -> Iterator[tuple[int, int]]:
    """Stretches of at most LONGEST_PIECE that cover `text`, cut at a pause where there is one."""
    start = 0
    while start < len(text):
        end = min(start + LONGEST_PIECE, len(text))
        if end < len(text):
            late = range(end, start + LONGEST_PIECE // 2, -1)
            end = next((i for i in late if text[i - 1] in _PAUSES), end)
        yield start, end
        start = end


def tokens(window: Sequence[_HasText]) -> int:
    return sum(len(turn.text) + 2 for turn in window)


def extended(window: Sequence[_Turn], piece: _Turn) -> tuple[_Turn, ...]:
    """The window that ends with `piece`."""
    if tokens((*window, piece)) > WINDOW:
        while tokens(window) > _KEPT:
            window = window[1:]
    return (*window, piece)


def after(window: Sequence[Said], turn: Said) -> tuple[Said, ...]:
    """The window once all of `turn` is in it."""
    for start, end in pieces(turn.text):
        window = extended(window, Said(turn.text[start:end], turn.speaker))
    return tuple(window)


def distances(window: Sequence[_HasText]) -> NDArray[np.int64]:
    """[turns, tokens]: how far back each token is from each turn, and DISTANCES if it is ahead."""
    owners = np.repeat(np.arange(len(window)), [len(turn.text) + 2 for turn in window])
    gaps = np.arange(len(window))[:, None] - owners
    return np.where(gaps < 0, DISTANCES, np.minimum(gaps, DISTANCES - 1))
