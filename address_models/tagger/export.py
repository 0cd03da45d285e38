"""The trained tagger as int8 ONNX."""

import copy
import tempfile
from pathlib import Path

import paddle
import paddle2onnx

from address_models.lexicon import NAME_MARKS
from address_models.quantise import quantise
from address_models.tagger.characters import Characters
from address_models.tagger.network import ErnieCrf


def export_float(network: ErnieCrf, target: Path) -> None:
    """Write `target`. Its folder is used as scratch space."""
    network.eval()
    prefix = target.with_suffix("")
    ids = paddle.static.InputSpec([1, None], "int64", "ids")
    marks = paddle.static.InputSpec([1, None, NAME_MARKS], "float32", "marks")
    # Saving turns a layer's forward method into a static graph for good, so save a copy.
    paddle.jit.save(copy.deepcopy(network), str(prefix), input_spec=[ids, marks])
    paddle2onnx.export(
        f"{prefix}.json", f"{prefix}.pdiparams", str(target), opset_version=17, optimize_tool=None
    )


def export(network: ErnieCrf, characters: Characters, target: Path) -> None:
    chain = [scores.round(4).tolist() for scores in network.crf.chain()]
    with tempfile.TemporaryDirectory() as scratch:
        export_float(network, graph := Path(scratch, "float.onnx"))
        quantise(
            graph, target, {"model": "tagger", "characters": characters.saved(), "chain": chain}
        )
