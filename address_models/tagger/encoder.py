"""The starting point for the tagger: PaddleNLP's ErnieModel, cut down to characters."""

from pathlib import Path

from paddlenlp.transformers import ErnieConfig, ErnieModel, ErnieTokenizer

from address_models.pretrained import Pretrained, read_bert
from address_models.settings import BERT
from address_models.tagger.characters import SPECIAL_TOKENS
from address_models.training import RunError

_SHAPE = (
    "hidden_size", "num_attention_heads", "intermediate_size", "hidden_act",
    "max_position_embeddings", "type_vocab_size", "use_task_id", "task_id", "task_type_vocab_size",
)  # fmt: skip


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
    # PaddleNLP would take a mistyped folder for a model's name, and look for it on the network.
    if name not in ErnieModel.pretrained_init_configuration and not Path(name).is_dir():
        raise RunError(f"{name} is neither a folder, nor {BERT}, nor an ERNIE that PaddleNLP names")
    try:
        model, tokeniser = ErnieModel.from_pretrained(name), ErnieTokenizer.from_pretrained(name)
    except (OSError, RuntimeError, ValueError) as error:
        raise RunError(f"could not load the encoder {name}: {error}") from error
    weights = {key: value.numpy() for key, value in model.state_dict().items()}
    tokens = [tokeniser.vocab.idx_to_token.get(i, "") for i in range(model.config.vocab_size)]
    return Pretrained(model.config.to_dict(), weights, tokens)


def _bert() -> Pretrained:
    bert = read_bert(BERT)
    # Paddle keeps a linear layer as [in, out].
    bert.weights.update({k: v.T.copy() for k, v in bert.weights.items() if "embeddings" not in k})
    return bert
