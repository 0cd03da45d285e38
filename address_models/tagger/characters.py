"""The tagger's input: one id for each character, so that offsets need no mapping back."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from address_models.labels import SPEAKERS
from address_models.lexicon import NAME_MARKS, Lexicon, Names
from address_models.tagger.context import Said

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
# Beside the names of divisions: the speaker or none, a numeral, and a pair that was said before.
_SPEAKER, _NUMERAL, _ECHO = NAME_MARKS, NAME_MARKS + 3, NAME_MARKS + 4
FEATURES = NAME_MARKS + 6
_AS_DIGITS = str.maketrans("零一幺二两三四五六七八九", "011223456789")


class Encoded(NamedTuple):
    """ids [n + 2] and features [n + 2, FEATURES], with [CLS] and [SEP]."""

    ids: NDArray[np.int64]
    features: NDArray[np.float32]


class Characters:
    def __init__(self, vocabulary: Sequence[str], names: Names) -> None:
        self._ids = {token: index for index, token in enumerate(vocabulary)}
        self._vocabulary, self._lexicon = vocabulary, Lexicon(names)

    def saved(self) -> dict[str, object]:
        """The constructor's arguments."""
        return {"vocabulary": self._vocabulary, "names": self._lexicon.names}

    def encode(self, turn: Said, earlier: Sequence[Said] = ()) -> Encoded:
        tokens = ("[CLS]", *map(_fold, turn.text), "[SEP]")
        ids = np.array([self._ids.get(token, self._ids["[UNK]"]) for token in tokens], np.int64)
        features = np.zeros((len(ids), FEATURES), np.float32)
        features[:, :NAME_MARKS] = self._lexicon.marks(f" {turn.text} ")
        features[:, _SPEAKER + (*SPEAKERS, None).index(turn.speaker)] = 1
        text = turn.text.translate(_AS_DIGITS)
        features[1:-1, _NUMERAL] = [c.isdigit() or c in "十百千" for c in text]
        before = "\n".join(each.text for each in earlier).translate(_AS_DIGITS)
        echoes = [a + b in before for a, b in pairwise(text)]
        features[1:-2, _ECHO] = features[2:-1, _ECHO + 1] = echoes
        return Encoded(ids, features)


def _fold(character: str) -> str:
    # Recognisers write a pause as either a space or a comma.
    return "," if character.isspace() else unicodedata.normalize("NFKC", character).lower()
