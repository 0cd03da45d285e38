"""Where a text names a division. Each model carries the list that it was trained with."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

# The names of divisions, under each of NAME_KINDS.
Names = Mapping[str, Sequence[str]]

# A name with its suffix, or without.
NAME_KINDS = tuple(
    f"{level} {form}"
    for level in ("province", "city", "district", "town")
    for form in ("name", "stem")
)
NAME_MARKS = 3 * len(NAME_KINDS)


class Lexicon:
    def __init__(self, names: Names) -> None:
        self.names = names
        self._listed = [frozenset(names.get(kind, ())) for kind in NAME_KINDS]
        self._all = frozenset().union(*self._listed)
        self._longest = {name[:2]: len(name) for name in sorted(self._all, key=len)}

    def marks(self, text: str) -> NDArray[np.bool_]:
        """[characters, NAME_MARKS]: whether a name of each kind starts, goes on or ends there."""
        marks = np.zeros((len(text), NAME_MARKS), np.bool_)
        for start in range(len(text) - 1):
            longest = self._longest.get(text[start : start + 2], 0)
            for end in range(start + 2, min(start + longest, len(text)) + 1):
                if (name := text[start:end]) not in self._all:
                    continue
                for kind, listed in enumerate(self._listed):
                    if name in listed:
                        marks[start, 3 * kind] = marks[end - 1, 3 * kind + 2] = True
                        marks[start + 1 : end - 1, 3 * kind + 1] = True
        return marks
