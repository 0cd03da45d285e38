"""APLT's span scorer (Section 3.3) and its hinge loss (Equation 5)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from address_models.labels import PARSER_LABELS
from address_models.parser.chart import Node, Tree, best_trees, cost, oracle_tree, rival_trees
from address_models.parser.features import Features
from address_models.parser.fitting import Chunker, device
from address_models.parser.reader import Reader
from address_models.parser.sentences import Batch, tensors


class SpanScorer(Chunker):
    def __init__(self, features: Features, hidden_size: int, sp: int) -> None:
        super().__init__()
        self.sp = sp
        self.reader = Reader(features, hidden_size)
        self.project = nn.Linear(2 * hidden_size, hidden_size, bias=False)
        self.bias = nn.Parameter(torch.zeros(hidden_size))
        self.output = nn.Linear(hidden_size, 2 * len(PARSER_LABELS))

    def fenceposts(self, *inputs: Tensor) -> Tensor:
        """[batch, n + 1, hidden], one vector for each gap between tokens.

        A span is [f_j - f_i; b_i - b_j], and the first layer over it is linear. So each gap is
        projected once, and a span is the difference of two projections.
        """
        forward, backward = self.reader(*inputs).chunk(2, -1)
        posts: Tensor = self.project(torch.cat([forward[:, :-1], -backward[:, 1:]], -1))
        return posts

    def label_scores(self, starts: Tensor, ends: Tensor) -> Tensor:
        scores: Tensor = self.output(torch.relu(ends + self.bias.to(ends.dtype) - starts))
        return scores.float()

    def chart(self, posts: Tensor) -> Tensor:
        return self.label_scores(posts[:, :, None], posts[:, None])

    def forward(self, tokens: Tensor, bigrams: Tensor, marks: Tensor) -> Tensor:
        """The chart's scores, [batch, n + 1, n + 1, 2L]."""
        return self.chart(self.fenceposts(tokens, bigrams, marks))

    def chunks(self, batch: Batch) -> list[list[Node]]:
        scores = self(*tensors(batch, device(), forgetting=False))
        return [tree.leaves for tree in best_trees(scores.numpy(force=True))]

    def loss(self, batch: Batch) -> Tensor:
        posts = self.fenceposts(*tensors(batch, device(), self.training))
        # Not under no_grad: autocast would keep that copy of the weights, which has no gradient.
        scores = self.chart(posts.detach()).numpy(force=True)
        oracles = [
            oracle_tree(own, sentence.chunks, self.sp)
            for own, sentence in zip(scores, batch, strict=True)
        ]
        rivals = rival_trees(scores, oracles)

        def total(trees: Sequence[Tree]) -> Tensor:
            # Only the two trees' spans carry a gradient, so only they are scored again.
            sentence, start, end, label = map(torch.tensor, _indices(trees))
            rows = self.label_scores(posts[sentence, start], posts[sentence, end])
            return rows[torch.arange(len(label)), label].sum()

        # The oracle is among the rivals, so no sentence's term is below zero.
        return total(rivals) + sum(map(cost, rivals, oracles)) - total(oracles)


def _indices(trees: Sequence[Tree]) -> tuple[list[int], ...]:
    rows = [(i, *node) for i, tree in enumerate(trees) for node in tree.leaves + tree.internal]
    return tuple(map(list, zip(*rows, strict=True)))
