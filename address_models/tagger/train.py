"""Training the tagger in Log-FGAER's two stages, with checkpoints to resume from."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import paddle

from address_models.evaluation.frames import Read, head_scores
from address_models.generation.retelling import Material, Reteller, our_calls
from address_models.labels import Dialogue
from address_models.lexicon import Names
from address_models.settings import TaggerSettings
from address_models.tagger.characters import Characters
from address_models.tagger.context import WINDOW, Said, tokens
from address_models.tagger.encoder import load_encoder
from address_models.tagger.export import export
from address_models.tagger.frames import to_frame
from address_models.tagger.losses import batch_loss
from address_models.tagger.network import ErnieCrf
from address_models.tagger.restore import restore
from address_models.tagger.runner import FORMAT
from address_models.tagger.schedule import in_windows, schedule
from address_models.training import (
    Run,
    RunError,
    check_learnt,
    fingerprint,
    progress_bar,
    rate_factor,
)

NEW_LAYER_RATE = 10


class Corpora(NamedTuple):
    labelled: Sequence[Dialogue]
    dev: Sequence[Dialogue]
    names: Names
    generated: Sequence[Dialogue] = ()
    material: Material = Material()


def train(
    corpora: Corpora, folder: Path, settings: TaggerSettings, start_from: Path | None = None
) -> dict[str, float]:
    """Train or resume in `folder`, export tagger.onnx, and return each head's dev score."""
    _check_labels(corpora, settings, is_new=start_from is None)
    run = Run(folder, {**asdict(settings), "data": fingerprint(corpora), "start": str(start_from)})
    network, characters, scores = fit(corpora, run, settings, start_from)
    for head in scores.keys() & network.crfs.keys():
        check_learnt(scores[head], "tagger")
    with run.new_weights("tagger") as draft:
        saved = {"config": network.encoder.config.to_dict(), "characters": characters.saved()}
        paddle.save({**saved, "format": FORMAT, "network": network.state_dict()}, str(draft))
    export(network, characters, folder / "tagger.onnx")
    return scores


def _check_labels(corpora: Corpora, settings: TaggerSettings, is_new: bool) -> None:
    """Either lack would let a head that learnt nothing be exported, with no score to show it."""
    if not any(turn.well_formed or turn.marks is not None for d in corpora.dev for turn in d):
        raise RunError("the dev set has no turn with well-formed labels to score against")
    has_marks = any(t.marks for d in (*corpora.labelled, *corpora.generated) for t in d)
    if is_new and not has_marks and not round(settings.marked_share * len(our_calls())):
        raise RunError(
            "no training turn has marks, and the tagger follows calls by them. "
            "Raise --marked-share, or add marked calls of your own."
        )


def fit(
    corpora: Corpora, run: Run, settings: TaggerSettings, start_from: Path | None = None
) -> tuple[ErnieCrf, Characters, dict[str, float]]:
    """Paddle uses a GPU by itself, where it was built for one and finds one."""
    reteller = Reteller(corpora.material)

    def draw(rng: Random) -> list[Dialogue]:
        return reteller.epoch(corpora.labelled, settings.marked_share, rng)

    if not (batches := list(schedule(draw, corpora.generated, settings))):
        raise RunError("there is nothing to train: no labelled turn, or no epoch in either stage")
    paddle.seed(settings.seed)
    # Left to itself, Paddle multiplies matrices on one core.
    paddle.base.core.set_num_threads(int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1))
    # Optimiser state is saved by parameter name, and names count up across a process.
    with paddle.utils.unique_name.guard():
        network, characters = restore(start_from) if start_from else _new(corpora.names, settings)
        optimiser = _optimiser(network)
    done, scores = 0, {}
    if run.checkpoint.exists():
        saved = paddle.load(str(run.checkpoint))
        done, scores = saved["steps"], saved["scores"]
        network.set_state_dict(saved["network"])
        optimiser.set_state_dict(saved["optimiser"])

    rule_losses: list[float] = []
    with progress_bar() as bar:
        task = bar.add_task("tagger", total=len(batches), completed=done)
        for step, (stage, epoch, windows, offsets) in enumerate(batches[done:], done):
            paddle.seed(settings.seed * 1_000_000 + step)
            network.train()
            read = network.read(characters, list(map(_as_said, windows)), offsets)
            loss, logic = batch_loss(network, read, windows, stage, settings.logic_weight)
            rule_losses += logic
            optimiser.set_lr(settings.learning_rate * rate_factor(step, len(batches)))
            loss.backward()
            optimiser.step()
            optimiser.clear_grad(set_to_zero=False)
            bar.update(task, advance=1, description=f"{stage} loss {float(loss):.3f}")
            if epoch_ends := step + 1 == len(batches) or batches[step + 1].epoch != epoch:
                scores = head_scores(predict(network, characters, corpora.dev))
                bar.console.print(f"epoch {epoch + 1} ({stage}): {summary(scores, rule_losses)}")
                rule_losses.clear()
            if epoch_ends or run.checkpoint_due():
                with run.new_checkpoint() as draft:
                    states = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                    paddle.save({"steps": step + 1, "scores": scores, **states}, str(draft))
    return network, characters, scores


def summary(scores: Mapping[str, float], rule_losses: Sequence[float] = ()) -> str:
    names = {"entities": "F1", "marks": "marks' F1"}
    parts = [f"{names.get(head, head)} {score:.2f}" for head, score in scores.items()]
    if rule_losses:
        share = np.mean(np.array(rule_losses) > 0)
        parts.append(f"{share:.1%} of {len(rule_losses)} logic rules had a loss")
    return f"dev {', '.join(parts)}"


def _as_said(window: Dialogue) -> list[Said]:
    return [Said(turn.text, turn.speaker) for turn in window]


def _new(names: Names, settings: TaggerSettings) -> tuple[ErnieCrf, Characters]:
    encoder, vocabulary = load_encoder(settings.encoder, settings.layers)
    if encoder.config.max_position_embeddings < WINDOW:
        raise RunError(f"{settings.encoder} reads fewer than the {WINDOW} tokens of a window")
    return ErnieCrf(encoder), Characters(vocabulary, names)


def _optimiser(network: ErnieCrf) -> paddle.optimizer.AdamW:
    # Frozen embeddings save time, and keep unseen characters in step with the seen ones.
    for parameter in network.encoder.embeddings.parameters():
        parameter.stop_gradient = True
    new_layers = [network.features.weight, network.recency, *network.classifier.parameters()]
    new_layers += network.crfs.parameters()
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
    # A zero gradient would count as one more step of the CRF's at each resumption.
    optimiser.clear_grad(set_to_zero=False)
    return optimiser


def predict(network: ErnieCrf, characters: Characters, dev: Sequence[Dialogue]) -> Iterator[Read]:
    network.eval()
    chains = {head: crf.chain() for head, crf in network.crfs.items()}
    for window in (window for dialogue in dev for window in in_windows(dialogue)):
        with paddle.no_grad():
            scores = network.read(characters, [_as_said(window)]).numpy().astype(np.float64)
        for index, turn in enumerate(window):
            own = scores[tokens(window[:index]) : tokens(window[: index + 1])]
            yield turn, to_frame(turn.text, turn.speaker, [own], chains)
