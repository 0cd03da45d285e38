"""The five measures in Log-FGAER's Figure 4, over characters. 1 means the same text."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import hypot
from statistics import fmean

from rapidfuzz.distance import Indel, Jaro, JaroWinkler


def cosine(one: str, other: str) -> float:
    left, right = Counter(one), Counter(other)
    norms = hypot(*left.values()) * hypot(*right.values())
    return sum(left[each] * right[each] for each in left) / norms if norms else float(one == other)


def jaccard(one: str, other: str) -> float:
    return len(set(one) & set(other)) / len(set(one + other)) if one or other else 1.0


MEASURES: dict[str, Callable[[str, str], float]] = {
    "cosine": cosine,
    # The ratio counts a substitution as two edits.
    "Levenshtein ratio": Indel.normalized_similarity,
    "Jaro": Jaro.similarity,
    "Jaro-Winkler": JaroWinkler.similarity,
    "Jaccard": jaccard,
}


def mean_similarities(pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    return {name: fmean(measure(*pair) for pair in pairs) for name, measure in MEASURES.items()}
