"""The trained tagger as int8 ONNX."""

import copy
import tempfile
from pathlib import Path

import paddle
import paddle2onnx
from paddle.static import InputSpec

from address_models.quantise import quantise
from address_models.tagger.characters import FEATURES, Characters
from address_models.tagger.context import DISTANCES
from address_models.tagger.encoder import SHAPE
from address_models.tagger.network import ErnieCrf
from address_models.tagger.runner import FORMAT
from address_models.tagger.tags import HEADS


def export_float(network: ErnieCrf, target: Path) -> None:
    """Write `target`. Its folder is used as scratch space."""
    network.eval()
    prefix = target.with_suffix("")
    layers, heads, _ = network.recency.shape
    size = network.encoder.config.hidden_size // heads
    inputs = [
        InputSpec([None], "int64", "ids"),
        InputSpec([None, FEATURES], "float32", "features"),
        InputSpec([None], "int64", "positions"),
        InputSpec([None], "int64", "scored"),
        InputSpec([DISTANCES, None], "float32", "distance"),
        InputSpec([layers, 2, heads, None, size], "float32", "past"),
    ]
    # Saving turns a layer's forward method into a static graph for good, so save a copy.
    named = copy.deepcopy(network)
    # The file's weights are found again by these names.
    for name, parameter in named.named_parameters():
        parameter.name = name
    paddle.jit.save(named, str(prefix), input_spec=inputs)
    paddle2onnx.export(
        f"{prefix}.json", f"{prefix}.pdiparams", str(target), opset_version=17, optimize_tool=None
    )


def export(network: ErnieCrf, characters: Characters, target: Path) -> None:
    chains = {
        head: [scores.round(4).tolist() for scores in crf.chain()]
        for head, crf in network.crfs.items()
    }
    metadata = {"model": "tagger", "format": FORMAT, "heads": HEADS, "chains": chains}
    # What `restore` needs beside the graph's weights.
    sizes = "vocab_size", "num_hidden_layers", *SHAPE
    metadata["encoder"] = {key: getattr(network.encoder.config, key) for key in sizes}
    metadata["recency"] = network.recency.numpy().astype(float).round(5).tolist()
    with tempfile.TemporaryDirectory() as scratch:
        export_float(network, graph := Path(scratch, "float.onnx"))
        quantise(graph, target, metadata | {"characters": characters.saved()})
