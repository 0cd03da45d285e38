"""The starting point for the tagger: PaddleNLP's ErnieModel, cut down to characters."""

import json
import re
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from paddlenlp.transformers import ErnieConfig, ErnieModel, ErnieTokenizer
from safetensors.numpy import load_file

from address_models.settings import BERT
from address_models.tagger.characters import SPECIAL_TOKENS

_SHAPE = (
    "hidden_size", "num_attention_heads", "intermediate_size", "hidden_act",
    "max_position_embeddings", "type_vocab_size", "use_task_id", "task_id", "task_type_vocab_size",
)  # fmt: skip
_BERT_TO_ERNIE = {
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

Pretrained = tuple[dict[str, Any], dict[str, Any], list[str]]


def load_encoder(name: str, layers: int) -> tuple[ErnieModel, list[str]]:
    """The first `layers` layers of BERT or of a PaddleNLP ERNIE, and their vocabulary."""
    config, weights, tokens = _bert() if name == BERT else _ernie(name)
    kept = [tokens.index(token) for token in SPECIAL_TOKENS]
    kept += [index for index, token in enumerate(tokens) if len(token) == 1]
    table = "embeddings.word_embeddings.weight"
    weights[table] = weights[table][kept]
    encoder = ErnieModel(
        ErnieConfig(
            vocab_size=len(kept),
            num_hidden_layers=min(layers, config["num_hidden_layers"]),
            **{key: config[key] for key in _SHAPE if key in config},
        )
    )
    encoder.set_state_dict({key: weights[key] for key in encoder.state_dict()})
    return encoder, [tokens[index] for index in kept]


def _ernie(name: str) -> Pretrained:
    model, vocabulary = ErnieModel.from_pretrained(name), ErnieTokenizer.from_pretrained(name).vocab
    weights = {key: value.numpy() for key, value in model.state_dict().items()}
    tokens = [vocabulary.idx_to_token.get(index, "") for index in range(model.config.vocab_size)]
    return model.config.to_dict(), weights, tokens


def _bert() -> Pretrained:
    weights = {}
    for key, value in load_file(hf_hub_download(BERT, "model.safetensors")).items():
        for pattern, replacement in _BERT_TO_ERNIE.items():
            key = re.sub(pattern, replacement, key)
        # Paddle keeps a linear layer as [in, out].
        weights[key] = value if "embeddings" in key else value.T.copy()
    config = json.loads(Path(hf_hub_download(BERT, "config.json")).read_text("utf-8"))
    tokens = Path(hf_hub_download(BERT, "vocab.txt")).read_text("utf-8").split("\n")
    return config, weights, tokens
