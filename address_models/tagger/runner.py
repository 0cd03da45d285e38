"""The exported tagger."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from address_models import onnx_model
from address_models.tagger.characters import Characters, windows
from address_models.tagger.decode import Chain, Posterior, viterbi
from address_models.tagger.tags import span_tags, to_spans


class Tagged(NamedTuple):
    start: int
    end: int
    label: str
    probability: float


class Tagger:
    def __init__(self, path: Path = onnx_model.SHIPPED / "tagger.onnx") -> None:
        self._session, metadata = onnx_model.load(path, "tagger")
        self._characters = Characters(**metadata["characters"])
        self._chain = Chain(*map(np.array, metadata["chain"]))

    def tag(self, text: str) -> list[Tagged]:
        """The entities of one turn, each with the CRF's probability of that exact span."""
        found = []
        for offset, end in windows(text):
            ids, marks = self._characters.encode(text[offset:end])
            (scores,) = self._session.run(None, {"ids": ids[None], "marks": marks[None]})
            emissions = scores[0, 1:-1].astype(np.float64)
            if spans := to_spans(viterbi(emissions, self._chain)):
                posterior = Posterior(emissions, self._chain)
                for span in spans:
                    chance = posterior.probability(span.start, span_tags(span))
                    found.append(Tagged(offset + span.start, offset + span.end, span.label, chance))
        return found
