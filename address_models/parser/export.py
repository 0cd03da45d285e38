"""The trained parser as int8 ONNX."""

import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from address_models.parser.network import SpanScorer
from address_models.quantise import quantise


def export_float(network: SpanScorer, target: Path) -> None:
    # The tracing exporter keeps the LSTM as one operator, which ONNX Runtime can quantise.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, 7, dtype=torch.long),),
            target,
            input_names=["tokens"],
            output_names=["scores"],
            dynamic_axes={"tokens": {1: "n"}, "scores": {1: "gaps", 2: "gaps"}},
            opset_version=17,
            dynamo=False,
        )


def export(
    network: SpanScorer, vocabulary: Sequence[str], precision: Mapping[str, float], target: Path
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        export_float(network, graph := Path(scratch, "float.onnx"))
        quantise(graph, target, {"vocabulary": list(vocabulary), "precision": dict(precision)})
