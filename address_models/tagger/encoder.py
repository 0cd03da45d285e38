"""The starting point for the tagger: PaddleNLP's ErnieModel, cut down to characters."""

import json
from pathlib import Path

from paddlenlp.transformers import ErnieConfig, ErnieModel, ErnieTokenizer

from address_models.pretrained import Pretrained, chosen, read_bert
from address_models.settings import BERT
from address_models.tagger.characters import SPECIAL_TOKENS
from address_models.training import RunError

SHAPE = (
    "hidden_size", "num_attention_heads", "intermediate_size", "hidden_act",
    "max_position_embeddings", "type_vocab_size", "use_task_id", "task_id", "task_type_vocab_size",
)  # fmt: skip
# Older PaddleNLP wrote the second.
_CONFIG_FILES = ("config.json", "model_config.json")


def load_encoder(name: str, layers: int) -> tuple[ErnieModel, list[str]]:
    """The first `layers` layers of BERT or of a PaddleNLP ERNIE, and their vocabulary."""
    config, weights, tokens = _bert(name) if _model_type(name) == "bert" else _ernie(name)
    kept = [tokens.index(token) for token in SPECIAL_TOKENS]
    kept += [index for index, token in enumerate(tokens) if len(token) == 1]
    table = "embeddings.word_embeddings.weight"
    weights[table] = weights[table][kept]
    encoder = ErnieModel(
        ErnieConfig(
            vocab_size=len(kept),
            num_hidden_layers=min(layers, config["num_hidden_layers"]),
            **{key: config[key] for key in SHAPE if key in config},
        )
    )
    # A BERT saved from a masked-word or tagging model has no pooler, and the tagger uses none.
    unused = {
        key: value for key, value in encoder.state_dict().items() if key.startswith("pooler.")
    }
    encoder.set_state_dict(chosen(unused | weights, encoder.state_dict(), name))
    return encoder, [tokens[index] for index in kept]


def _model_type(name: str) -> str:
    if name == BERT or name in ErnieModel.pretrained_init_configuration:
        return "bert" if name == BERT else "ernie"
    # PaddleNLP would take a mistyped folder for a model's name, and look for it on the network.
    if not Path(name).is_dir():
        raise RunError(f"{name} is neither a folder, nor {BERT}, nor an ERNIE that PaddleNLP names")
    # It would also fill an ErnieModel with random weights from the folder of any other model.
    files = [path for part in _CONFIG_FILES if (path := Path(name, part)).is_file()]
    if not files:
        raise RunError(f"{name} holds no model: it has no {_CONFIG_FILES[0]}")
    try:
        kind = json.loads(files[0].read_bytes()).get("model_type", "ernie")
    except ValueError as error:
        raise RunError(f"{files[0]}: {error}") from error
    if kind not in ("bert", "ernie"):
        raise RunError(f"{name} is neither an ERNIE nor a BERT: its model_type is {kind}")
    return str(kind)


def _ernie(name: str) -> Pretrained:
    try:
        model, tokeniser = ErnieModel.from_pretrained(name), ErnieTokenizer.from_pretrained(name)
    except (OSError, RuntimeError, ValueError) as error:
        raise RunError(f"could not load the encoder {name}: {error}") from error
    weights = {key: value.numpy() for key, value in model.state_dict().items()}
    tokens = [tokeniser.vocab.idx_to_token.get(i, "") for i in range(model.config.vocab_size)]
    return Pretrained(model.config.to_dict(), weights, tokens)


def _bert(name: str) -> Pretrained:
    bert = read_bert(name)
    # Paddle keeps a linear layer as [in, out].
    bert.weights.update({k: v.T.copy() for k, v in bert.weights.items() if "embeddings" not in k})
    return bert
