"""A committee too slow to serve, which labels raw addresses for APLT to learn from."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import torch

from address_models.corpora import write_addresses
from address_models.labels import Example
from address_models.lexicon import Names
from address_models.metrics import micro_f1
from address_models.parser.bert import Bert
from address_models.parser.chain import ChainTagger, agreed_chunks
from address_models.parser.features import Features
from address_models.parser.fitting import fit, mixed_precision, predict
from address_models.parser.sentences import batches, encode
from address_models.parser.tokens import to_spans
from address_models.settings import ParserSettings, TeacherSettings
from address_models.training import Run, fingerprint, progress_bar


def teach(
    examples: Sequence[Example],
    raw: Sequence[str],
    dev: Sequence[Example],
    names: Names,
    folder: Path,
    settings: TeacherSettings,
) -> float:
    """Train or resume in `folder`, write `raw` to taught.txt, and return the committee's dev F1."""
    texts = [*(example.text for example in examples), *raw]
    features = Features.learn(texts, names)
    sentences, dev_sentences = encode(examples, features), encode(dev, features)

    def member(name: str, own: ParserSettings, bert: tuple[str, int] | None = None) -> ChainTagger:
        run = Run(folder / name, {**asdict(own), "bert": bert, "data": fingerprint(examples, raw)})
        torch.manual_seed(own.seed)
        network = ChainTagger(features, own.hidden_size, Bert(*bert) if bert else None)
        if not run.checkpoint.exists():
            network.reader.pretrain(features, texts, own.seed)
        return fit(network, lambda _: sentences, dev_sentences, run, own)

    # The members with BERT have half the vote, and those without share the rest.
    members = []
    for index in range(settings.berts):
        own = ParserSettings(settings.bert_epochs, seed=settings.seed + index)
        network = member(f"bert-{index + 1}", own, (settings.bert, settings.layers))
        members.append((network, 1 / settings.berts))
    for index in range(settings.lstms):
        own = ParserSettings(settings.lstm_epochs, seed=settings.seed + index)
        members.append((member(f"lstm-{index + 1}", own), 1 / settings.lstms))

    committee = partial(agreed_chunks, members)
    unlabelled = batches(encode((Example(text, ()) for text in raw), features), 64)
    with progress_bar() as bar, torch.no_grad(), mixed_precision():
        taught = [
            Example(sentence.example.text, tuple(to_spans(chunks, sentence.tokens)))
            for batch in bar.track(unlabelled, description="labelling")
            for sentence, chunks in zip(batch, committee(batch), strict=True)
        ]
    write_addresses(folder / "taught.txt", taught)
    return micro_f1(predict(committee, dev_sentences))
