"""An exported model is one ONNX file, with its vocabulary and settings in the metadata."""

import json
from pathlib import Path
from typing import Any

import onnxruntime

SHIPPED = Path(__file__).parent / "weights"
METADATA_KEY = "menpai"


def load(path: Path) -> tuple[onnxruntime.InferenceSession, dict[str, Any]]:
    options = onnxruntime.SessionOptions()
    # Inputs are a few dozen characters long; more threads would only contend.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    return session, json.loads(session.get_modelmeta().custom_metadata_map[METADATA_KEY])
