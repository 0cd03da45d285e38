"""APLT's chart searches: the best tree (Equations 4 and 7), the oracle (6) and its rival (5).

A sentence of n tokens has scores of shape [n + 1, n + 1, 2L], where [i, j, l] scores label l on
tokens i to j - 1. Label l < L is the order ID of an original label, and L + l is its auxiliary.
Every internal node has at least one leaf as a child.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]


class Node(NamedTuple):
    start: int
    end: int
    label: int


class Tree(NamedTuple):
    leaves: list[Node]
    internal: list[Node]


def best_trees(scores: Scores, pinned: Sequence[Node] = ()) -> list[Tree]:
    """The best tree of each sentence in `scores` [batch, n + 1, n + 1, 2L].

    Each node in `pinned` is a leaf of every tree returned.
    """
    node, labels = _best_labels(scores)
    leaf, leaf_labels = node.copy(), labels.copy()
    for start, end, _ in pinned:
        leaf[:, :end, start + 1 :] = -np.inf
    for start, end, label in pinned:
        leaf[:, start, end] = scores[:, start, end, label]
        leaf_labels[:, start, end] = label
    return _search(leaf, leaf_labels, node, labels)


def cost(tree: Tree, oracle: Tree) -> int:
    """Equation 5's Δ: how many of the oracle's leaves and internal nodes `tree` lacks.

    A count of wrong nodes would grow with the tree. Training would then push every score below
    zero, where the best tree is the smallest: the whole address as one chunk.
    """
    return sum(len(set(wanted) - set(found)) for wanted, found in zip(oracle, tree, strict=True))


def rival_trees(scores: Scores, oracles: Sequence[Tree]) -> list[Tree]:
    """The tree of each sentence whose score plus `cost` is highest."""
    # Apart, or a tree could keep a chunk as an internal node and cut it up at no cost.
    as_leaf, as_internal = scores.copy(), scores.copy()
    for sentence, (leaves, internal) in enumerate(oracles):
        for node in leaves:
            as_leaf[sentence][node] -= 1
        for node in internal:
            as_internal[sentence][node] -= 1
    return _search(*_best_labels(as_leaf), *_best_labels(as_internal))


def _best_labels(scores: Scores) -> tuple[Scores, NDArray[np.intp]]:
    labels = scores.argmax(-1)
    return np.take_along_axis(scores, labels[..., None], -1)[..., 0], labels


def _search(
    leaf: Scores, leaf_labels: NDArray[np.intp], node: Scores, labels: NDArray[np.intp]
) -> list[Tree]:
    """CKY over each span's score and label as a leaf, and as an internal node."""
    batch, size = leaf.shape[:2]
    # Each chart is kept by (start, width) and by (end, width), so that all splits are one slice.
    leaf_from, leaf_to, best_from, best_to = np.zeros((4, batch, size, size), leaf.dtype)
    choices = np.zeros((batch, size, size), np.intp)
    for width in range(1, size):
        count = size - width
        as_leaf = leaf.diagonal(width, 1, 2)
        inner = node.diagonal(width, 1, 2)[..., None]
        left, right = np.s_[:, :count, 1:width], np.s_[:, width:, width - 1 : 0 : -1]
        options = np.concatenate(
            [
                as_leaf[..., None],
                inner + leaf_from[left] + best_to[right],
                inner + best_from[left] + leaf_to[right],
            ],
            axis=-1,
        )
        choices[:, :count, width] = options.argmax(-1)
        best_from[:, :count, width] = best_to[:, width:, width] = options.max(-1)
        leaf_from[:, :count, width] = leaf_to[:, width:, width] = as_leaf
    return [_follow(*charts) for charts in zip(choices, labels, leaf_labels, strict=True)]


def _follow(
    choices: NDArray[np.intp], labels: NDArray[np.intp], leaf_labels: NDArray[np.intp]
) -> Tree:
    """Choice 0 is a leaf; the next width - 1 split a leaf off the left, the rest off the right."""
    start, end = 0, len(choices) - 1
    leaves, internal = [], []
    while choice := int(choices[start, end - start]):
        internal.append(Node(start, end, int(labels[start, end])))
        if choice < end - start:
            leaves.append((start, start + choice))
            start += choice
        else:
            split = start + choice - (end - start - 1)
            leaves.append((split, end))
            end = split
    leaves.append((start, end))
    return Tree([Node(i, j, int(leaf_labels[i, j])) for i, j in sorted(leaves)], internal)


def split_point(chunks: Sequence[Node], sp: int) -> int:
    """How many chunks form the chain: those left of the last one whose order ID is at least sp."""
    return max((index for index, chunk in enumerate(chunks) if chunk.label >= sp), default=0)


def oracle_tree(scores: Scores, chunks: Sequence[Node], sp: int) -> Tree:
    """The best tree of H(x, y, sp): a right-branching chain, then a latent tree, over `chunks`."""
    auxiliary = scores.shape[-1] // 2
    chain = split_point(chunks, sp)

    @cache
    def best(first: int, last: int) -> tuple[float, tuple[Node, ...]]:
        # All these trees have the same leaves, so only internal nodes are compared.
        if first == last:
            return 0.0, ()
        label = auxiliary + max(chunk.label for chunk in chunks[first : last + 1])
        top = Node(chunks[first].start, chunks[last].end, label)
        score, below = best(first + 1, last)
        if first >= chain:
            score, below = max((score, below), best(first, last - 1))
        return score + float(scores[top]), (top, *below)

    return Tree(list(chunks), list(best(0, len(chunks) - 1)[1]))
