"""Training APLT, with checkpoints to resume from."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, cast

import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from address_models.labels import Example
from address_models.metrics import Pair, micro_f1, precision_by_label
from address_models.parser.chart import Node, best_trees
from address_models.parser.export import export
from address_models.parser.network import SpanScorer, hinge_loss
from address_models.parser.runner import to_nodes, to_spans
from address_models.parser.tokens import UNKNOWN, Token, tokenise
from address_models.settings import ParserSettings
from address_models.training import Run, progress_bar, rate_factor

# The weights that are scored and exported average the steps of about this share of the run.
AVERAGED_SHARE = 0.03


class Sentence(NamedTuple):
    tokens: list[Token]
    ids: list[int]
    chunks: list[Node]
    example: Example


def train(
    examples: Sequence[Example], dev: Sequence[Example], folder: Path, settings: ParserSettings
) -> float:
    """Train or resume in `folder`, export parser.onnx, and return its dev F1."""
    run = Run(folder, {**asdict(settings), "addresses": len(examples)})
    counts = Counter(token.form for example in examples for token in tokenise(example.text))
    vocabulary = [UNKNOWN, *sorted(counts)]
    sentences, dev_sentences = _encode(examples, vocabulary), _encode(dev, vocabulary)
    # Rare tokens stand in for unseen ones some of the time, so that UNKNOWN is learnt.
    unknown_chance = torch.tensor([0.5 / (0.5 + counts[form]) for form in vocabulary])
    steps_an_epoch = len(_batches(sentences, settings.batch_size, 0))
    steps = steps_an_epoch * settings.epochs

    torch.manual_seed(settings.seed)
    network = SpanScorer(len(vocabulary), settings.hidden_size)
    decay = max(0.0, 1 - 1 / (AVERAGED_SHARE * steps))
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(decay))
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    parts: dict[str, torch.nn.Module | torch.optim.Optimizer] = {
        "network": network,
        "average": average,
        "optimiser": optimiser,
    }
    averaged = cast(SpanScorer, average.module)
    done = 0
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint)
        done = saved["epochs"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    with progress_bar() as bar:
        task = bar.add_task("parser", total=steps, completed=done * steps_an_epoch)
        for epoch in range(done, settings.epochs):
            # Seeded by epoch, so that a resumed run ends as an unbroken one would.
            seed = settings.seed * 1000 + epoch
            torch.manual_seed(seed)
            network.train()
            total_loss = 0.0
            batches = _batches(sentences, settings.batch_size, seed)
            for step, batch in enumerate(batches, epoch * steps_an_epoch):
                ids = torch.tensor([sentence.ids for sentence in batch])
                ids[torch.rand(ids.shape) < unknown_chance[ids]] = 0
                loss = hinge_loss(network, ids, [s.chunks for s in batch], settings.sp)
                optimiser.param_groups[0]["lr"] = settings.learning_rate * rate_factor(step, steps)
                optimiser.zero_grad()
                # A rare length makes a small batch, which must not count as a full one.
                (loss * len(batch) / settings.batch_size).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
                optimiser.step()
                average.update_parameters(network)
                total_loss += loss.item() * len(batch)
                bar.advance(task)
            f1 = micro_f1(_predict(averaged, dev_sentences))
            bar.console.print(
                f"epoch {epoch + 1}: loss {total_loss / len(sentences):.3f}, dev F1 {f1:.2f}"
            )
            with run.new_checkpoint() as draft:
                states = {name: part.state_dict() for name, part in parts.items()}
                torch.save({"epochs": epoch + 1, **states}, draft)
    pairs = _predict(averaged, dev_sentences)
    export(averaged, vocabulary, precision_by_label(pairs), folder / "parser.onnx")
    return micro_f1(pairs)


def _encode(examples: Sequence[Example], vocabulary: Sequence[str]) -> list[Sentence]:
    ids = {form: index for index, form in enumerate(vocabulary)}
    sentences = []
    for example in examples:
        tokens = tokenise(example.text, [span.start for span in example.spans])
        forms = [ids.get(token.form, 0) for token in tokens]
        sentences.append(Sentence(tokens, forms, to_nodes(example.spans, tokens), example))
    return sentences


def _batches(sentences: Sequence[Sentence], size: int, seed: int) -> list[list[Sentence]]:
    """Batches of one length each, so that neither the LSTM nor the chart needs padding."""
    rng = random.Random(seed)
    by_length = defaultdict(list)
    for sentence in rng.sample(sentences, len(sentences)):
        by_length[len(sentence.ids)].append(sentence)
    batches = [same[i : i + size] for same in by_length.values() for i in range(0, len(same), size)]
    rng.shuffle(batches)
    return batches


@torch.no_grad()
def _predict(network: SpanScorer, sentences: Sequence[Sentence]) -> list[Pair]:
    network.eval()
    pairs: list[Pair] = []
    for batch in _batches(sentences, 32, 0):
        trees = best_trees(network(torch.tensor([sentence.ids for sentence in batch])).numpy())
        for sentence, tree in zip(batch, trees, strict=True):
            pairs.append((sentence.example.spans, to_spans(tree.leaves, sentence.tokens)))
    return pairs
