"""Corpora and an ERNIE small enough to train in seconds."""

from itertools import product

import pytest

DISTRICTS, ROADS, NUMBERS = ("西湖区", "江北区", "南山区"), ("文三路", "解放东路"), ("8", "126")
ADDRESSES = [
    [("杭州市", "city"), (district, "district"), (road, "road"), (f"{number}号", "roadno")]
    for district, road, number in product(DISTRICTS, ROADS, NUMBERS)
]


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
    characters = sorted({c for address in ADDRESSES for text, _ in address for c in "在" + text})
    tokens = ["[PAD]", "[CLS]", "[SEP]", "[MASK]", "[UNK]", "##ing", *characters]
    (folder / "tokens.txt").write_text("\n".join(tokens) + "\n", "utf-8")
    ErnieTokenizer(str(folder / "tokens.txt")).save_pretrained(str(folder))
    paddle.seed(0)
    shape = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    config = ErnieConfig(vocab_size=len(tokens), num_hidden_layers=2, **shape)
    ErnieModel(config).save_pretrained(str(folder))
    return str(folder)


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
