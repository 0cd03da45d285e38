"""Fit menpai/data/judge.json to the tagger in use, on calls that it was not trained on.

    python scripts/fit_judge.py benchmarks/calls/everyday-tuning*.jsonl [--out FILE]

Each transcript has its table of right addresses beside it. Only calls that no rule doubts count,
since those are the ones that the judge decides. The figures are from ten-fold cross-validation.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from menpai import read_calls
from menpai.call.judge import WEIGHTS, features, unjudged
from menpai.call.state import CallState
from menpai.call.step import step, summarise
from menpai.io.right_addresses import read_right_addresses
from menpai.scoring import outcome
from menpai.verdict import verdict

Array = NDArray[np.float64]
FOLDS, RIDGE, STEPS = 10, 2.0, 25


def examples(path: Path) -> Iterator[tuple[dict[str, float], bool]]:
    expected = read_right_addresses(path.with_suffix(".csv"))
    for call in read_calls(path):
        state = CallState()
        for turn in call["turns"]:
            state, _ = step(state, turn["text"], turn["speaker"])
        if verdict(address := unjudged(state.address)) == "accept":
            is_right = outcome(summarise(state, None), expected[call["call_id"]]).is_right
            yield features(address, state.gathered), is_right


def fitted(inputs: Array, right: Array) -> Array:
    """Ridge-penalised logistic regression, by Newton's method. The first column is the bias."""
    weights = np.zeros(inputs.shape[1])
    penalty = RIDGE * np.diag([0.0, *[1.0] * (len(weights) - 1)])
    for _ in range(STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + penalty
        weights += np.linalg.solve(curvature, inputs.T @ (right - chances) - penalty @ weights)
    return weights


def only_against(inputs: Array, right: Array) -> Array:
    """Every feature is a sign of trouble. One that seems to be the opposite is left out."""
    used = np.ones(inputs.shape[1], bool)
    while True:
        weights = np.zeros(len(used))
        weights[used] = fitted(inputs[:, used], right)
        if weights[1:].max() <= 0:
            return weights
        used[1 + weights[1:].argmax()] = False


def held_out(inputs: Array, right: Array) -> Array:
    chances, folds = np.zeros(len(right)), np.arange(len(right)) % FOLDS
    for out in (folds == fold for fold in range(FOLDS)):
        chances[out] = 1 / (1 + np.exp(-inputs[out] @ only_against(inputs[~out], right[~out])))
    return chances


def log_loss(chances: Array, right: Array) -> float:
    return float(-np.log(np.where(right, chances, 1 - chances)).mean())


def report(names: Sequence[str], inputs: Array, right: Array) -> None:
    chances = held_out(inputs, right)
    print(f"{len(right)} calls, {right.mean():.1%} right; log loss {log_loss(chances, right):.4f}")
    for column, name in list(enumerate(names))[1:]:
        without = held_out(np.delete(inputs, column, 1), right)
        print(f"  without {name}: {log_loss(without, right):.4f}")
    for least in (0.5, 0.8, 0.9, 0.93, 0.95, 0.97, 0.98):
        if (kept := chances >= least).any():
            shares = f"expected {chances[kept].mean():.1%} right, was {right[kept].mean():.1%}"
            print(f"from {least}: keeps {kept.mean():.1%}; {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, default=Path(str(WEIGHTS)))
    options = parser.parse_args()
    rows, labels = zip(*(each for path in options.files for each in examples(path)), strict=True)
    names, inputs = list(rows[0]), np.array([list(row.values()) for row in rows], float)
    report(names, inputs, right := np.array(labels, float))
    weights = dict(zip(names, only_against(inputs, right).round(3).tolist(), strict=True))
    options.out.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
