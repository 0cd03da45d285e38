"""The exported parser."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from address_models import onnx_model
from address_models.labels import Span
from address_models.parser.chart import Scores, best_trees
from address_models.parser.features import Features
from address_models.parser.tokens import Token, to_nodes, to_spans, tokenise

# A chart grows with the square of its length, so a batch is bounded by its cells.
_CELLS_A_BATCH = 40_000


class Parser:
    def __init__(self, path: Path = onnx_model.SHIPPED / "parser.onnx") -> None:
        self._session, metadata = onnx_model.load(path, "parser")
        self._features = Features(**metadata["features"])
        self._precision: dict[str, float] = metadata["precision"]

    def precision(self, label: str) -> float:
        """How often chunks with this label were right on the dev set: scores are only margins."""
        return self._precision.get(label, 0.5)

    def parse(self, text: str, pinned: Sequence[Span] = ()) -> list[Span]:
        """The chunks of `text`. Each span in `pinned` is one of them; none may overlap another."""
        tokens = tokenise(text, {edge for span in pinned for edge in span[:2]})
        if not tokens:
            return []
        (tree,) = best_trees(self._scores(text, tokens), to_nodes(pinned, tokens))
        return to_spans(tree.leaves, tokens)

    def parse_many(self, texts: Sequence[str]) -> list[list[Span]]:
        """What `parse` gives for each text, with one chart search for texts of one length."""
        tokens = list(map(tokenise, texts))
        by_length = defaultdict(list)
        for index, own in enumerate(tokens):
            if own:
                by_length[len(own)].append(index)
        chunks: list[list[Span]] = [[] for _ in texts]
        for length, indices in by_length.items():
            size = _CELLS_A_BATCH // length**2 + 1
            for first in range(0, len(indices), size):
                batch = indices[first : first + size]
                scores = np.concatenate([self._scores(texts[i], tokens[i]) for i in batch])
                for index, tree in zip(batch, best_trees(scores), strict=True):
                    chunks[index] = to_spans(tree.leaves, tokens[index])
        return chunks

    def _scores(self, text: str, tokens: Sequence[Token]) -> Scores:
        # One address a run: int8 scales span the batch, so neighbours would change its scores.
        inputs = self._features.encode(text, tokens)._asdict()
        scores: Scores = self._session.run(None, {k: v[None] for k, v in inputs.items()})[0]
        return scores
