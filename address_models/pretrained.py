"""A BERT checkpoint, from the Hugging Face hub or from a folder with the same three files."""

import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import hf_hub_download
from safetensors import SafetensorError  # type: ignore[attr-defined]
from safetensors.numpy import load_file

from address_models.training import RunError

# PyTorch's and PaddleNLP's encoder layers name their parts alike.
_RENAMED = {
    r"^bert\.": "",
    r"\.layer\.": ".layers.",
    r"attention\.self\.([qkv])\w+": r"self_attn.\1_proj",
    r"attention\.output\.dense": "self_attn.out_proj",
    r"attention\.output\.LayerNorm": "norm1",
    r"intermediate\.dense": "linear1",
    r"output\.dense": "linear2",
    r"output\.LayerNorm": "norm2",
    r"LayerNorm": "layer_norm",
    r"gamma$": "weight",
    r"beta$": "bias",
}
_TABLES = ("word", "position", "token_type")


class Pretrained(NamedTuple):
    config: Mapping[str, Any]
    weights: dict[str, Any]
    tokens: list[str]


def read_bert(name: str) -> Pretrained:
    def file(part: str) -> Path:
        return Path(name, part) if Path(name).is_dir() else Path(hf_hub_download(name, part))

    try:
        config = json.loads(file("config.json").read_text("utf-8"))
        tokens = file("vocab.txt").read_text("utf-8").split("\n")
        saved = load_file(file("model.safetensors"))
    except (OSError, ValueError, SafetensorError) as error:
        raise RunError(f"could not load the BERT {name}: {error}") from error
    if (kind := config.get("model_type", "bert")) != "bert":
        raise RunError(f"{name} is not a BERT: its model_type is {kind}")
    weights = {}
    for key, value in saved.items():
        for pattern, replacement in _RENAMED.items():
            key = re.sub(pattern, replacement, key)
        weights[key] = value
    chosen(weights, [f"embeddings.{table}_embeddings.weight" for table in _TABLES], name)
    return Pretrained(config, weights, tokens)


def chosen(weights: Mapping[str, Any], keys: Collection[str], name: str) -> dict[str, Any]:
    if missing := [key for key in keys if key not in weights]:
        raise RunError(f"{name} lacks {len(missing)} of an encoder's weights, such as {missing[0]}")
    return {key: weights[key] for key in keys}
