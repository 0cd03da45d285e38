"""Addresses encoded for training, and batches of them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from address_models.labels import Example
from address_models.parser.chart import Node
from address_models.parser.features import Features, Inputs, stack
from address_models.parser.tokens import Token, to_nodes, tokenise


class Sentence(NamedTuple):
    example: Example
    tokens: list[Token]
    inputs: Inputs
    chunks: list[Node]


Batch = Sequence[Sentence]


def encode(examples: Iterable[Example], features: Features) -> list[Sentence]:
    sentences = []
    for example in examples:
        tokens = tokenise(example.text, [span.start for span in example.spans])
        inputs = features.encode(example.text, tokens)
        sentences.append(Sentence(example, tokens, inputs, to_nodes(example.spans, tokens)))
    return sentences


def batches(sentences: Sequence[Sentence], size: int, seed: int = 0) -> list[Batch]:
    """Batches of one length each, so that neither the LSTM nor the chart needs padding."""
    rng = random.Random(seed)
    by_length = defaultdict(list)
    for sentence in rng.sample(sentences, len(sentences)):
        by_length[len(sentence.tokens)].append(sentence)
    cut: list[Batch] = [
        same[first : first + size]
        for same in by_length.values()
        for first in range(0, len(same), size)
    ]
    rng.shuffle(cut)
    return cut


def tensors(batch: Batch, device: torch.device, forgetting: bool) -> list[Tensor]:
    """With `forgetting`, some tokens and bigrams stand in for unseen ones, so those are learnt."""
    tokens, bigrams, marks = map(torch.from_numpy, stack([sentence.inputs for sentence in batch]))
    if forgetting:
        tokens = tokens * (torch.rand(tokens.shape) > 0.02)
        bigrams = bigrams * (torch.rand(bigrams.shape) > 0.15)
    return [part.to(device) for part in (tokens, bigrams, marks)]
