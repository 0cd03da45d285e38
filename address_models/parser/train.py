"""Training APLT on labelled addresses, and on those that its teachers labelled."""

import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import torch

from address_models.labels import Example
from address_models.lexicon import Names
from address_models.metrics import micro_f1, precision_by_label
from address_models.parser.export import export
from address_models.parser.features import Features
from address_models.parser.fitting import fit, predict
from address_models.parser.network import SpanScorer
from address_models.parser.sentences import Sentence, encode
from address_models.settings import ParserSettings
from address_models.training import Run, check_learnt, fingerprint

# An epoch has all the labelled addresses, and this many taught ones for each. The labels are
# noisy, so a few long epochs do better than many short ones.
TAUGHT_TO_ONE_LABELLED = 6


class Corpora(NamedTuple):
    labelled: Sequence[Example]
    dev: Sequence[Example]
    names: Names
    taught: Sequence[Example] = ()
    unlabelled: Sequence[str] = ()


def train(
    corpora: Corpora, folder: Path, settings: ParserSettings, start_from: Path | None = None
) -> float:
    """Train or resume in `folder`, export parser.onnx, and return its dev F1."""
    run = Run(folder, {**asdict(settings), "data": fingerprint(corpora), "start": str(start_from)})
    torch.manual_seed(settings.seed)
    features, network = _trained(start_from, settings) if start_from else _new(corpora, settings)
    labelled, taught, dev = (
        encode(examples, features) for examples in (corpora.labelled, corpora.taught, corpora.dev)
    )
    random.Random(settings.seed).shuffle(taught)

    def epoch_of(epoch: int) -> list[Sentence]:
        count = min(len(taught), TAUGHT_TO_ONE_LABELLED * len(labelled))
        return labelled + [taught[(epoch * count + i) % len(taught)] for i in range(count)]

    network = fit(network, epoch_of, dev, run, settings)
    pairs = predict(network.chunks, dev)
    dev_f1 = micro_f1(pairs)
    check_learnt(dev_f1, "parser")
    with run.new_weights("parser") as draft:
        saved = {"features": features.saved(), "hidden_size": network.bias.numel()}
        torch.save({**saved, "parser": network.state_dict()}, draft)
    export(network.cpu(), features, precision_by_label(pairs), folder / "parser.onnx")
    return dev_f1


def _new(corpora: Corpora, settings: ParserSettings) -> tuple[Features, SpanScorer]:
    labelled = [example.text for example in (*corpora.labelled, *corpora.taught)]
    texts = list(dict.fromkeys([*labelled, *corpora.unlabelled]))
    features = Features.learn(texts, corpora.names)
    network = SpanScorer(features, settings.hidden_size, settings.sp)
    network.reader.pretrain(features, texts, settings.seed)
    return features, network


def _trained(folder: Path, settings: ParserSettings) -> tuple[Features, SpanScorer]:
    saved = torch.load(Run.weights_of(folder, "parser"), "cpu")
    features = Features(**saved["features"])
    network = SpanScorer(features, saved["hidden_size"], settings.sp)
    network.load_state_dict(saved["parser"])
    return features, network
