"""APLT's span scorer (Section 3.3) and its hinge loss (Equation 5)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from address_models.labels import PARSER_LABELS
from address_models.parser.chart import Node, Tree, best_trees, oracle_tree

EMBEDDING_SIZE = 100
DROPOUT = 0.4


class SpanScorer(nn.Module):
    def __init__(self, vocabulary_size: int, hidden_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, EMBEDDING_SIZE)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.edges = nn.Parameter(0.3 * torch.randn(2, 1, 1, EMBEDDING_SIZE))
        self.dropout = nn.Dropout(DROPOUT)
        self.lstm = nn.LSTM(
            EMBEDDING_SIZE, hidden_size, 2, batch_first=True, bidirectional=True, dropout=DROPOUT
        )
        self.project = nn.Linear(2 * hidden_size, hidden_size, bias=False)
        self.bias = nn.Parameter(torch.zeros(hidden_size))
        self.output = nn.Linear(hidden_size, 2 * len(PARSER_LABELS))

    def fenceposts(self, tokens: Tensor) -> Tensor:
        """[batch, n] token ids to [batch, n + 1, hidden], one vector for each gap between tokens.

        A span is [f_j - f_i; b_i - b_j], and the first layer over it is linear. So each gap is
        projected once, and a span is the difference of two projections.
        """
        before, after = self.edges.expand(-1, tokens.shape[0], -1, -1)
        inputs = torch.cat([before, self.embedding(tokens), after], 1)
        forward, backward = self.dropout(self.lstm(self.dropout(inputs))[0]).chunk(2, -1)
        posts: Tensor = self.project(torch.cat([forward[:, :-1], -backward[:, 1:]], -1))
        return posts

    def label_scores(self, starts: Tensor, ends: Tensor) -> Tensor:
        scores: Tensor = self.output(torch.relu(ends - starts + self.bias))
        return scores

    def chart(self, posts: Tensor) -> Tensor:
        return self.label_scores(posts[:, :, None], posts[:, None])

    def forward(self, tokens: Tensor) -> Tensor:
        """[batch, n] token ids to the chart's scores, [batch, n + 1, n + 1, 2L]."""
        return self.chart(self.fenceposts(tokens))


def hinge_loss(
    network: SpanScorer, tokens: Tensor, chunks: Sequence[Sequence[Node]], sp: int
) -> Tensor:
    """The mean of Equation 5 over a batch of sentences of one length."""
    posts = network.fenceposts(tokens)
    with torch.no_grad():
        scores = network.chart(posts).numpy()
    oracles = [oracle_tree(s, gold, sp) for s, gold in zip(scores, chunks, strict=True)]
    in_oracle = _indices(oracles)
    hamming = np.ones_like(scores)
    hamming[in_oracle] = 0
    in_rival = _indices(best_trees(scores + hamming))

    def total(nodes: tuple[list[int], ...]) -> Tensor:
        # Only the two trees' spans carry a gradient, so only they are scored again.
        sentence, start, end, label = nodes
        rows = network.label_scores(posts[sentence, start], posts[sentence, end])
        return rows[range(len(label)), label].sum()

    # The oracle is among the rivals, so no sentence's term is below zero.
    return (total(in_rival) + float(hamming[in_rival].sum()) - total(in_oracle)) / len(chunks)


def _indices(trees: Sequence[Tree]) -> tuple[list[int], ...]:
    rows = [(i, *node) for i, tree in enumerate(trees) for node in tree.leaves + tree.internal]
    return tuple(map(list, zip(*rows, strict=True)))
