"""Training the tagger in Log-FGAER's two stages, with checkpoints to resume from."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import paddle
from paddle import Tensor
from paddle.nn import functional
from paddlenlp.transformers import ErnieConfig, ErnieModel

from address_models.labels import Dialogue, Example
from address_models.lexicon import Names
from address_models.metrics import Pair, micro_f1
from address_models.settings import TaggerSettings
from address_models.tagger import psl
from address_models.tagger.characters import Characters
from address_models.tagger.decode import viterbi
from address_models.tagger.encoder import load_encoder
from address_models.tagger.export import export
from address_models.tagger.network import ErnieCrf
from address_models.tagger.schedule import Batch, in_windows, schedule
from address_models.tagger.tags import to_spans, to_tags
from address_models.training import Run, RunError, fingerprint, progress_bar, rate_factor

NEW_LAYER_RATE = 10


class Corpora(NamedTuple):
    labelled: Sequence[Dialogue]
    dev: Sequence[Dialogue]
    names: Names
    generated: Sequence[Dialogue] = ()


def train(
    corpora: Corpora, folder: Path, settings: TaggerSettings, start_from: Path | None = None
) -> float:
    """Train or resume in `folder`, export tagger.onnx, and return its dev F1."""
    run = Run(folder, {**asdict(settings), "data": fingerprint(corpora), "start": str(start_from)})
    network, characters = fit(corpora, run, settings, start_from)
    with run.new_weights("tagger") as draft:
        saved = {"config": network.encoder.config.to_dict(), "characters": characters.saved()}
        paddle.save({**saved, "network": network.state_dict()}, str(draft))
    export(network, characters, folder / "tagger.onnx")
    return micro_f1(predict(network, characters, corpora.dev))


def fit(
    corpora: Corpora, run: Run, settings: TaggerSettings, start_from: Path | None = None
) -> tuple[ErnieCrf, Characters]:
    """Paddle uses a GPU by itself, where it was built for one and finds one."""
    batches = list(schedule(corpora.labelled, corpora.generated, settings))
    if not batches:
        raise RunError("there is nothing to train: no labelled turn, or no epoch in either stage")
    paddle.seed(settings.seed)
    # Optimiser state is saved by parameter name, and names count up across a process.
    with paddle.utils.unique_name.guard():
        network, characters = _trained(start_from) if start_from else _new(corpora.names, settings)
        optimiser = _optimiser(network)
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
                report = f"dev F1 {micro_f1(predict(network, characters, corpora.dev)):.2f}"
                if rule_losses:
                    share = np.mean(np.array(rule_losses) > 0)
                    report += f", {share:.1%} of {len(rule_losses)} logic rules had a loss"
                bar.console.print(f"epoch {batch.epoch + 1} ({batch.stage}): {report}")
                rule_losses.clear()
    return network, characters


def _new(names: Names, settings: TaggerSettings) -> tuple[ErnieCrf, Characters]:
    encoder, vocabulary = load_encoder(settings.encoder, settings.layers)
    return ErnieCrf(encoder), Characters(vocabulary, names)


def _trained(folder: Path) -> tuple[ErnieCrf, Characters]:
    saved = paddle.load(str(Run.weights_of(folder, "tagger")))
    network = ErnieCrf(ErnieModel(ErnieConfig.from_dict(saved["config"])))
    network.set_state_dict(saved["network"])
    return network, Characters(**saved["characters"])


def _optimiser(network: ErnieCrf) -> paddle.optimizer.AdamW:
    # Frozen embeddings save time, and keep unseen characters in step with the seen ones.
    for parameter in network.encoder.embeddings.parameters():
        parameter.stop_gradient = True
    new_layers = [network.marks.weight, *network.classifier.parameters(), *network.crf.parameters()]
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
    if not rules or not logic_weight:
        return loss, []
    logic = psl.logic_losses(functional.softmax(emissions), rules)
    return loss + logic_weight * logic.mean(), logic.tolist()


def predict(network: ErnieCrf, characters: Characters, dev: Sequence[Dialogue]) -> list[Pair]:
    network.eval()
    turns = [
        piece
        for dialogue in dev
        for turn in dialogue
        if turn.well_formed
        for piece in in_windows(turn)
    ]
    texts = list(dict.fromkeys(turn.text for turn in turns))
    chain = network.crf.chain()
    found = {}
    with paddle.no_grad():
        for first in range(0, len(texts), 64):
            some = texts[first : first + 64]
            emissions = network.emissions([characters.encode(text) for text in some]).numpy()
            for text, rows in zip(some, emissions, strict=True):
                found[text] = to_spans(viterbi(rows[: len(text)], chain))
    # A label that the corpus never uses, such as roomno in Log-FGAER's, can't be judged by it.
    used = {span.label for turn in turns for span in turn.spans}
    return [(turn.spans, [s for s in found[turn.text] if s.label in used]) for turn in turns]
