"""Corpora, an ERNIE and a BERT small enough to train in seconds."""

import json
from itertools import product

import pytest

DISTRICTS, ROADS, NUMBERS = ("西湖区", "江北区", "南山区"), ("文三路", "解放东路"), ("8", "126")
ADDRESSES = [
    [("杭州市", "city"), (district, "district"), (road, "road"), (f"{number}号", "roadno")]
    for district, road, number in product(DISTRICTS, ROADS, NUMBERS)
]
CHARACTERS = sorted({c for address in ADDRESSES for text, _ in address for c in "在" + text})
TOKENS = ["[PAD]", "[CLS]", "[SEP]", "[MASK]", "[UNK]", "##ing", *CHARACTERS]
SHAPE = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}


@pytest.fixture(scope="session")
def address_corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "addresses.txt"
    blocks = [
        "".join(
            f"{character} {'I' if index else 'B'}-{label}\n"
            for text, label in address
            for index, character in enumerate(text)
        )
        for address in ADDRESSES
    ]
    path.write_text("\n".join(blocks), "utf-8")
    return path


@pytest.fixture(scope="session")
def dialogue_corpus(tmp_path_factory):
    def line(text, label):
        tags = ["O", *(f"{position}-{label}" for position in "B" + "I" * (len(text) - 2) + "E")]
        return "\x02".join("在" + text) + "\t" + "\x02".join(tags) + "\n"

    path = tmp_path_factory.mktemp("corpus") / "dialogues.tsv"
    blocks = ["".join(line(*part) for part in address) for address in ADDRESSES]
    path.write_text("\n".join(blocks), "utf-8")
    return path


@pytest.fixture(scope="session")
def small_ernie(tmp_path_factory):
    import paddle
    from paddlenlp.transformers import ErnieConfig, ErnieModel, ErnieTokenizer

    folder = tmp_path_factory.mktemp("ernie")
    (folder / "tokens.txt").write_text("\n".join(TOKENS) + "\n", "utf-8")
    ErnieTokenizer(str(folder / "tokens.txt")).save_pretrained(str(folder))
    paddle.seed(0)
    # ERNIE 3.0 has task embeddings, which BERT lacks.
    config = ErnieConfig(vocab_size=len(TOKENS), num_hidden_layers=2, use_task_id=True, **SHAPE)
    ErnieModel(config).save_pretrained(str(folder))
    return str(folder)


@pytest.fixture(scope="session")
def small_bert(tmp_path_factory):
    """Random weights, under the names that bert-base-chinese has on the hub, with no pooler."""
    import numpy as np
    from safetensors.numpy import save_file

    size, wide, rng = SHAPE["hidden_size"], SHAPE["intermediate_size"], np.random.default_rng(0)
    tables = {"word": len(TOKENS), "position": 128, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (rows, size) for name, rows in tables.items()}
    linears, norms = {}, ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            linears[f"{layer}.attention.{part}"] = size, size
        linears[f"{layer}.intermediate.dense"] = wide, size
        linears[f"{layer}.output.dense"] = size, wide
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    for name, shape in linears.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    shapes |= {f"{name}.LayerNorm.{part}": (size,) for name in norms for part in ("gamma", "beta")}
    weights = {
        f"bert.{name}": rng.normal(name.endswith("gamma"), 0.2, shape).astype("float32")
        for name, shape in shapes.items()
    }
    folder = tmp_path_factory.mktemp("bert")
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "num_hidden_layers": 2, "hidden_act": "gelu", **SHAPE}
    config |= {"max_position_embeddings": 128, "type_vocab_size": 2}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text("\n".join(TOKENS) + "\n", "utf-8")
    return str(folder)


@pytest.fixture(scope="session")
def command():
    """`menpai` in this process, which has already paid for importing the frameworks."""
    from typer.testing import CliRunner

    from menpai_cli.main import app

    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def stop_after_a_checkpoint(monkeypatch):
    """Arms one interruption, which comes as soon as the next checkpoint is whole."""
    from contextlib import contextmanager

    from address_models.training import Run

    original = Run.new_checkpoint

    @contextmanager
    def interrupted(run):
        with original(run) as draft:
            yield draft
        monkeypatch.setattr(Run, "new_checkpoint", original)
        raise KeyboardInterrupt

    return lambda: monkeypatch.setattr(Run, "new_checkpoint", interrupted)


@pytest.fixture
def own_models(monkeypatch):
    """Sets MENPAI_MODELS, as if for a new process."""
    from menpai import models

    def forget():
        models._chosen_tagger.cache_clear()
        models.parser.cache_clear()

    def use(folders):
        monkeypatch.setenv("MENPAI_MODELS", str(folders))
        forget()

    yield use
    forget()
