"""Inference in a linear-chain CRF, with NumPy alone. Emissions are [length, tags]."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Chain(NamedTuple):
    """Scores for the first tag [tags], each pair of tags [from, to], and the last tag [tags]."""

    start: Array
    transitions: Array
    end: Array


def viterbi(emissions: Array, chain: Chain) -> list[int]:
    rows = [chain.start + emissions[0]]
    for emission in emissions[1:]:
        rows.append((rows[-1][:, None] + chain.transitions).max(0) + emission)
    # Finding the best path's pointers again costs far less than keeping every tag's.
    path = [int((rows.pop() + chain.end).argmax())]
    for best in reversed(rows):
        path.append(int((best + chain.transitions[:, path[-1]]).argmax()))
    return path[::-1]


class Posterior:
    """The forward and backward sums of one sequence."""

    def __init__(self, emissions: Array, chain: Chain) -> None:
        self._emissions, self._transitions = emissions, chain.transitions
        factors = np.exp(chain.transitions)
        self._before = _sweep(chain.start, emissions, factors)
        self._after = _sweep(chain.end, emissions[::-1], factors.T)[::-1]
        self._log_total = np.logaddexp.reduce(self._before[0] + emissions[0] + self._after[0])

    def marginals(self) -> Array:
        """[length, tags]: that each position has each tag."""
        return np.exp(self._before + self._emissions + self._after - self._log_total)

    def probability(self, start: int, tags: list[int]) -> float:
        """That the sequence has exactly `tags` from position `start`."""
        end = start + len(tags)
        inside = self._emissions[range(start, end), tags].sum()
        inside += self._transitions[tags[:-1], tags[1:]].sum()
        outside = self._before[start, tags[0]] + self._after[end - 1, tags[-1]]
        return min(1.0, float(np.exp(inside + outside - self._log_total)))


def _sweep(edge: Array, emissions: Array, factors: Array) -> Array:
    """Row t is the log sum over paths that reach each tag at t, without t's own emission."""
    rows = [edge]
    with np.errstate(divide="ignore"):
        for emission in emissions[:-1]:
            scores = rows[-1] + emission
            peak = scores.max()
            rows.append(np.log(np.exp(scores - peak) @ factors) + peak)
    return np.array(rows)
