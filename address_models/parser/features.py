"""What the parser reads of each token: its form, its two bigrams, and marks.

The marks say where the name of a division starts, runs and ends, and what the address repeats.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from address_models.lexicon import NAME_MARKS, Lexicon, Names
from address_models.parser.tokens import UNKNOWN, Token, tokenise

_NUMERAL, _SAID_BEFORE, _SAID_AFTER, _OWN_MARKS = 0, 1, 3, 5
MARKS = _OWN_MARKS + NAME_MARKS
_LEAST_BIGRAM_COUNT = 4


class Inputs(NamedTuple):
    """tokens [n], bigrams [n + 1] and marks [n, MARKS]; a batch has one more axis in front."""

    tokens: NDArray[np.int64]
    bigrams: NDArray[np.int64]
    marks: NDArray[np.bool_]


def stack(rows: Sequence[Inputs]) -> Inputs:
    return Inputs(*map(np.stack, zip(*rows, strict=True)))


def bigrams(forms: Sequence[str]) -> list[str]:
    """One for each gap between tokens, the two ends included."""
    return [left + right for left, right in pairwise(["^", *forms, "$"])]


class Features:
    def __init__(self, forms: Sequence[str], pairs: Sequence[str], names: Names) -> None:
        self.forms, self.pairs, self._lexicon = forms, pairs, Lexicon(names)
        self._form_ids = {form: index for index, form in enumerate(forms)}
        self._pair_ids = {pair: index for index, pair in enumerate(pairs)}

    @classmethod
    def learn(cls, texts: Iterable[str], names: Names) -> "Features":
        sentences = [[token.form for token in tokenise(text)] for text in texts]
        forms = {form for sentence in sentences for form in sentence}
        counts = Counter(pair for sentence in sentences for pair in bigrams(sentence))
        pairs = (pair for pair, count in counts.items() if count >= _LEAST_BIGRAM_COUNT)
        return cls([UNKNOWN, *sorted(forms)], [UNKNOWN, *sorted(pairs)], names)

    def saved(self) -> dict[str, object]:
        """The constructor's arguments."""
        return {"forms": self.forms, "pairs": self.pairs, "names": self._lexicon.names}

    def encode(self, text: str, tokens: Sequence[Token]) -> Inputs:
        forms = [token.form for token in tokens]
        # One character for each token, so that an offset here is a token's index.
        initials = "".join(text[token.start] for token in tokens)
        marks = np.zeros((len(tokens), MARKS), np.bool_)
        marks[:, _OWN_MARKS:] = self._lexicon.marks(initials)
        for index, initial in enumerate(initials):
            if forms[index] == "0" and not initial.isdecimal():
                marks[index, _NUMERAL] = True
            if len(pair := initials[index : index + 2]) == 2 and not initial.isascii():
                if initials.find(pair) < index:
                    marks[index, _SAID_BEFORE] = marks[index + 1, _SAID_BEFORE + 1] = True
                if initials.rfind(pair) > index:
                    marks[index, _SAID_AFTER] = marks[index + 1, _SAID_AFTER + 1] = True
        return Inputs(
            np.array([self._form_ids.get(form, 0) for form in forms], np.int64),
            np.array([self._pair_ids.get(pair, 0) for pair in bigrams(forms)], np.int64),
            marks,
        )
