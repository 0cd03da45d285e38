"""Training the tagger in Log-FGAER's two stages, with checkpoints to resume from."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import paddle
from paddle import Tensor
from paddle.nn import functional

from address_models.corpora import Dialogue
from address_models.labels import Example, Span
from address_models.metrics import micro_f1
from address_models.settings import TaggerSettings
from address_models.tagger import psl
from address_models.tagger.characters import Characters, windows
from address_models.tagger.decode import viterbi
from address_models.tagger.encoder import load_encoder
from address_models.tagger.export import export
from address_models.tagger.network import ErnieCrf
from address_models.tagger.tags import to_spans, to_tags
from address_models.training import Run, progress_bar, rate_factor

# Half of fgaer-dia's characters are the same 260 questions, asked over and over.
COPIES_OF_A_PLAIN_TURN = 3
NEW_LAYER_RATE = 10


class Batch(NamedTuple):
    stage: str
    epoch: int
    dialogues: list[Dialogue]


def train(
    dialogues: Sequence[Dialogue],
    extra_turns: Callable[[random.Random], Sequence[Example]],
    dev: Sequence[Dialogue],
    folder: Path,
    settings: TaggerSettings,
) -> float:
    """Train or resume in `folder`, export tagger.onnx, and return its dev F1.

    `extra_turns` is asked each epoch for fresh turns, which have no neighbours.
    """
    batches = list(_schedule(dialogues, extra_turns, settings))
    run = Run(folder, {**asdict(settings), "steps": len(batches)})
    paddle.seed(settings.seed)
    # Optimiser state is saved by parameter name, and names count up across a process.
    with paddle.utils.unique_name.guard():
        encoder, vocabulary = load_encoder(settings.encoder, settings.layers)
        network = ErnieCrf(encoder)
        optimiser = _optimiser(network)
    characters = Characters(vocabulary)
    done = 0
    if run.checkpoint.exists():
        saved = paddle.load(str(run.checkpoint))
        done = saved["steps"]
        network.set_state_dict(saved["network"])
        optimiser.set_state_dict(saved["optimiser"])

    rule_losses: list[float] = []
    with progress_bar() as bar:
        task = bar.add_task("tagger", total=len(batches), completed=done)
        for step, batch in enumerate(batches[done:], done):
            paddle.seed(settings.seed * 1_000_000 + step)
            network.train()
            loss, logic = _loss(network, characters, batch, settings.logic_weight)
            rule_losses += logic
            optimiser.set_lr(settings.learning_rate * rate_factor(step, len(batches)))
            loss.backward()
            optimiser.step()
            optimiser.clear_grad()
            bar.update(task, advance=1, description=f"{batch.stage} loss {float(loss):.3f}")
            epoch_ends = step + 1 == len(batches) or batches[step + 1].epoch != batch.epoch
            if epoch_ends or run.checkpoint_due():
                with run.new_checkpoint() as draft:
                    states = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                    paddle.save({"steps": step + 1, **states}, str(draft))
            if epoch_ends:
                report = f"dev F1 {_evaluate(network, characters, dev):.2f}"
                if rule_losses:
                    share = np.mean(np.array(rule_losses) > 0)
                    report += f", {share:.1%} of {len(rule_losses)} logic rules had a loss"
                bar.console.print(f"epoch {batch.epoch + 1} ({batch.stage}): {report}")
                rule_losses.clear()
    export(network, vocabulary, folder / "tagger.onnx")
    return _evaluate(network, characters, dev)


def _optimiser(network: ErnieCrf) -> paddle.optimizer.AdamW:
    # Frozen embeddings save time, and keep unseen characters in step with the seen ones.
    for parameter in network.encoder.embeddings.parameters():
        parameter.stop_gradient = True
    new_layers = network.classifier.parameters() + network.crf.parameters()
    groups = [
        {"params": network.encoder.encoder.parameters()},
        {"params": new_layers, "learning_rate": NEW_LAYER_RATE},
    ]
    clip = paddle.nn.ClipGradByGlobalNorm(1.0)
    optimiser = paddle.optimizer.AdamW(0.0, parameters=groups, weight_decay=0.01, grad_clip=clip)
    # Paddle makes a parameter's state at its first gradient, and refuses a checkpoint without it.
    # The CRF has no gradient in the first stage, so take one step that moves nothing.
    trained = network.encoder.encoder.parameters() + new_layers
    (0 * paddle.add_n([parameter.sum() for parameter in trained])).backward()
    optimiser.step()
    optimiser.clear_grad()
    return optimiser


def _loss(
    network: ErnieCrf, characters: Characters, batch: Batch, logic_weight: float
) -> tuple[Tensor, list[float]]:
    """The batch's loss, and each logic rule's part in it."""
    turns: list[Example] = []
    rules: list[psl.Rule] = []
    for dialogue in batch.dialogues:
        rules += psl.ground(dialogue, first_turn=len(turns))
        turns += dialogue
    emissions = network.emissions([characters.encode(turn.text) for turn in turns])
    longest = emissions.shape[1]
    tags = paddle.to_tensor([to_tags(turn.spans, longest) for turn in turns])
    real = np.arange(longest) < np.array([[len(turn.text)] for turn in turns])
    if batch.stage == "crf":
        return network.crf(emissions, tags, paddle.to_tensor(real)).sum() / int(real.sum()), []
    entropy = functional.cross_entropy(emissions, tags, reduction="none").reshape(real.shape)
    loss = (entropy * paddle.to_tensor(real / real.sum(), "float32")).sum()
    if not rules:
        return loss, []
    logic = psl.logic_losses(functional.softmax(emissions), rules)
    return loss + logic_weight * logic.mean(), logic.tolist()


def _schedule(
    dialogues: Sequence[Dialogue],
    extra_turns: Callable[[random.Random], Sequence[Example]],
    settings: TaggerSettings,
) -> Iterator[Batch]:
    for epoch, stage in enumerate(["psl"] * settings.psl_epochs + ["crf"] * settings.crf_epochs):
        rng = random.Random(settings.seed * 1000 + epoch)
        pool = [*dialogues, *([turn] for turn in extra_turns(rng))]
        rng.shuffle(pool)
        seen: Counter[str] = Counter()
        batch: list[Dialogue] = []
        size = 0
        for dialogue in pool:
            seen.update(turn.text for turn in dialogue)
            kept = [t for t in dialogue if t.spans or seen[t.text] <= COPIES_OF_A_PLAIN_TURN]
            batch.append([piece for turn in kept for piece in _windows(turn)])
            size += sum(len(turn.text) for turn in kept)
            if size >= settings.batch_characters:
                yield Batch(stage, epoch, batch)
                batch, size = [], 0
        if size:
            yield Batch(stage, epoch, batch)


def _windows(turn: Example) -> Iterator[Example]:
    for start, end in windows(turn.text):
        inside = (span for span in turn.spans if start <= span.start and span.end <= end)
        spans = tuple(Span(s.start - start, s.end - start, s.label) for s in inside)
        yield Example(turn.text[start:end], spans)


def _evaluate(network: ErnieCrf, characters: Characters, dev: Sequence[Dialogue]) -> float:
    network.eval()
    turns = [piece for dialogue in dev for turn in dialogue for piece in _windows(turn)]
    texts = list(dict.fromkeys(turn.text for turn in turns))
    chain = network.crf.chain()
    found = {}
    with paddle.no_grad():
        for first in range(0, len(texts), 64):
            some = texts[first : first + 64]
            emissions = network.emissions([characters.encode(text) for text in some]).numpy()
            for text, rows in zip(some, emissions, strict=True):
                found[text] = to_spans(viterbi(rows[: len(text)], chain))
    return micro_f1((turn.spans, found[turn.text]) for turn in turns)
