"""An exported model is one ONNX file, with its vocabulary and settings in the metadata."""

from pathlib import Path
from typing import Any

import msgspec
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import (
    Fail,
    InvalidArgument,
    InvalidGraph,
    InvalidProtobuf,
)

SHIPPED = Path(__file__).parent / "weights"
METADATA_KEY = "menpai"


class ModelError(ValueError):
    """A file that is not the model asked for."""


def load(path: Path, model: str) -> tuple[onnxruntime.InferenceSession, dict[str, Any]]:
    """`model` is "tagger" or "parser"."""
    if not path.is_file():
        raise ModelError(f"{path}: no such file")
    options = onnxruntime.SessionOptions()
    # Inputs are a few dozen characters long; more threads would only contend.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    except (Fail, InvalidArgument, InvalidGraph, InvalidProtobuf) as error:
        raise ModelError(f"{path}: not an ONNX model, or cut short") from error
    saved = session.get_modelmeta().custom_metadata_map.get(METADATA_KEY, "{}")
    metadata: dict[str, Any] = msgspec.json.decode(saved)
    if metadata.get("model") != model:
        raise ModelError(f"{path}: not a {model} that `menpai train {model}` exported")
    return session, metadata
