"""The trained parser as int8 ONNX."""

import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import torch

from address_models.parser.features import MARKS, Features, Inputs
from address_models.parser.network import SpanScorer
from address_models.quantise import quantise


def export_float(network: SpanScorer, target: Path) -> None:
    tokens, bigrams = torch.zeros(1, 7, dtype=torch.long), torch.zeros(1, 8, dtype=torch.long)
    lengths = {"tokens": "n", "bigrams": "gaps", "marks": "n"}
    axes = {name: {0: "batch", 1: length} for name, length in lengths.items()}
    # The tracing exporter keeps the LSTM as one operator, which ONNX Runtime can quantise.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            (tokens, bigrams, torch.zeros(1, 7, MARKS, dtype=torch.bool)),
            target,
            input_names=[*Inputs._fields],
            output_names=["scores"],
            dynamic_axes={**axes, "scores": {0: "batch", 1: "gaps", 2: "gaps"}},
            opset_version=17,
            dynamo=False,
        )


def export(
    network: SpanScorer, features: Features, precision: Mapping[str, float], target: Path
) -> None:
    metadata = {"model": "parser", "features": features.saved(), "precision": dict(precision)}
    with tempfile.TemporaryDirectory() as scratch:
        export_float(network, graph := Path(scratch, "float.onnx"))
        quantise(graph, target, metadata)
