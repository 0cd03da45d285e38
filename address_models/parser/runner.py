"""The exported parser."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from address_models import onnx_model
from address_models.labels import PARSER_LABELS, Span
from address_models.parser.chart import Node, best_trees
from address_models.parser.tokens import UNKNOWN, Token, tokenise


class Parser:
    def __init__(self, path: Path = onnx_model.SHIPPED / "parser.onnx") -> None:
        self._session, metadata = onnx_model.load(path)
        self._ids = {form: index for index, form in enumerate(metadata["vocabulary"])}
        self._precision: dict[str, float] = metadata["precision"]

    def precision(self, label: str) -> float:
        """How often chunks with this label were right on the dev set: scores are only margins."""
        return self._precision.get(label, 0.5)

    def parse(self, text: str, pinned: Sequence[Span] = ()) -> list[Span]:
        """The chunks of `text`. Each span in `pinned` is one of them; none may overlap another."""
        tokens = tokenise(text, {edge for span in pinned for edge in span[:2]})
        if not tokens:
            return []
        ids = [[self._ids.get(token.form, self._ids[UNKNOWN]) for token in tokens]]
        # One address a run: int8 scales span the batch, so neighbours would change its scores.
        (scores,) = self._session.run(None, {"tokens": np.array(ids, np.int64)})
        (tree,) = best_trees(scores, to_nodes(pinned, tokens))
        return to_spans(tree.leaves, tokens)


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
