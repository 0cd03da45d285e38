"""From a framework's float graph to the int8 file that `onnx_model` loads, and back."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.quant_utils import add_pre_process_metadata

from address_models.onnx_model import METADATA_KEY
from address_models.replacing import replacing


def quantise(graph: Path, target: Path, metadata: Mapping[str, object]) -> None:
    """Write `target`. The folder of `graph` is used as scratch space."""
    # paddle2onnx stores weights as constants, which quantize_dynamic would skip in silence.
    folded, int8 = graph.with_name("folded.onnx"), graph.with_name("int8.onnx")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.log_severity_level = 3
    options.optimized_model_filepath = str(folded)
    onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])
    # Folding is the pre-processing that it warns of when this mark is missing.
    model = onnx.load(folded)
    add_pre_process_metadata(model)
    # Without reduce_range, int8 products saturate on CPUs that lack VNNI.
    quantize_dynamic(
        model,
        int8,
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
    model = onnx.load(int8)
    # Exporters leave stack traces here, with the paths of the machine that ran them.
    for node in model.graph.node:
        node.doc_string = ""
    onnx.helper.set_model_props(
        model, {METADATA_KEY: json.dumps(dict(metadata), ensure_ascii=False, separators=(",", ":"))}
    )
    with replacing(target) as draft:
        draft.write_bytes(model.SerializeToString())


def dequantised(path: Path) -> dict[str, NDArray[np.float32]]:
    """The file's weights by name, each as near to its float original as int8 has kept it."""
    stored = {
        each.name: onnx.numpy_helper.to_array(each).astype(np.float32)
        for each in onnx.load(path).graph.initializer
    }
    return stored | {
        name: (stored[f"{name}_quantized"] - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]
        for name in (key.removesuffix("_quantized") for key in stored if key.endswith("_quantized"))
    }
