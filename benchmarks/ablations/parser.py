"""APLT at three split points, beside a BiLSTM-CRF, under one small budget.

python benchmarks/ablations/parser.py aplt/train.txt aplt/dev.txt

All four read characters alone, as in the paper: no bigrams, and no names of divisions.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean

import torch

from address_models.corpora import read_addresses
from address_models.labels import Example
from address_models.metrics import micro_f1
from address_models.parser.chain import ChainTagger
from address_models.parser.features import Features
from address_models.parser.fitting import fit, predict
from address_models.parser.network import SpanScorer
from address_models.parser.sentences import encode
from address_models.parser.tokens import UNKNOWN
from address_models.settings import ParserSettings
from address_models.training import Run

ADDRESSES, EPOCHS, HIDDEN_SIZE, BATCH_SIZE, LEARNING_RATE = 3000, 8, 100, 16, 4e-3
SEEDS = (1, 2, 3)


def score(train: list[Example], dev: list[Example], sp: int | None, seed: int) -> float:
    texts = [example.text for example in train]
    features = Features(Features.learn(texts, {}).forms, [UNKNOWN], {})
    sentences, scored = encode(train[:ADDRESSES], features), encode(dev, features)
    for sentence in sentences + scored:
        sentence.inputs.marks.fill(False)
    torch.manual_seed(seed)
    network = (
        ChainTagger(features, HIDDEN_SIZE) if sp is None else SpanScorer(features, HIDDEN_SIZE, sp)
    )
    network.reader.pretrain(features, texts, seed)
    settings = ParserSettings(EPOCHS, learning_rate=LEARNING_RATE, batch_size=BATCH_SIZE, seed=seed)
    with tempfile.TemporaryDirectory() as folder:
        network = fit(network, lambda _: sentences, scored[:50], Run(Path(folder), {}), settings)
    return micro_f1(predict(network.chunks, scored))


if __name__ == "__main__":
    train, dev = (read_addresses(Path(name)) for name in sys.argv[1:])
    for sp in (20, 7, -1, None):
        scores = [score(train, dev, sp, seed) for seed in SEEDS]
        name = "BiLSTM-CRF" if sp is None else f"APLT, sp = {sp}"
        print(f"{name}: {mean(scores):.1f} ({min(scores):.1f} to {max(scores):.1f})", flush=True)
