"""menpai train"""

import warnings
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from address_models.labels import PARSER_LABELS, Example
from address_models.onnx_model import SHIPPED
from address_models.settings import ParserSettings, TaggerSettings, TeacherSettings, going_on
from menpai_cli.output import fail, require
from menpai_cli.training_files import read_all, read_raw_addresses, read_sentences, reporting
from menpai_cli.training_places import division_names, training_places

app = typer.Typer(help="Train a model. The same command again resumes it.", no_args_is_help=True)

Files = list[Path] | None
Labelled = Annotated[list[Path], typer.Option(help="A labelled corpus. Repeat it to add your own.")]
Dev = Annotated[Path, typer.Option(help="A corpus to score after each epoch.")]
RunFolder = Annotated[Path, typer.Option(help="The folder for the checkpoint and the result.")]
StartFrom = Annotated[
    Path | None, typer.Option(help="The folder of a finished run, to go on from its weights.")
]
Raw = Annotated[Files, typer.Option(help="Unlabelled addresses, to pretrain embeddings on.")]
HoldOut = Annotated[
    Files, typer.Option(help="A corpus whose addresses, like the dev set's, are never learnt from.")
]
Rate = Annotated[float, typer.Option(min=0, max=1, help="The peak learning rate.")]
Seed = Annotated[int, typer.Option(min=0, max=10**9)]


def _defaults(setting: str) -> str:
    anew, further = (getattr(each, setting) for each in (TaggerSettings(), going_on(1, 1)))
    return f"Default: {anew}, or {further} with --from."


@app.command()
def tagger(
    train: Labelled,
    dev: Annotated[
        Path | None,
        typer.Option(help="A corpus to score. With --from, the default is a fifth of --train."),
    ] = None,
    generated: Annotated[
        Files, typer.Option(help="Dialogues from `menpai generate`, each used in one epoch.")
    ] = None,
    addresses: Annotated[
        Files, typer.Option(help="Labelled addresses, whose names fill the marked calls.")
    ] = None,
    chat: Annotated[
        Files, typer.Option(help="Sentences with no address, to put among the marked calls.")
    ] = None,
    hold_out: Annotated[
        Files, typer.Option(help="Dialogues whose addresses, like the dev set's, fill no call.")
    ] = None,
    marked_share: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            help="The share of our marked calls in each epoch. "
            "Default: 1, or with --from as many as yours.",
        ),
    ] = None,
    out: RunFolder = Path("runs/tagger"),
    start_from: Annotated[
        str | None,
        typer.Option(
            "--from",
            "--start-from",
            metavar="shipped|FOLDER",
            help="Go on from the shipped tagger or a finished run's, and compare the two.",
        ),
    ] = None,
    encoder: Annotated[
        str, typer.Option(help="An ERNIE's name in PaddleNLP, or an ERNIE's or BERT's folder.")
    ] = TaggerSettings.encoder,
    layers: Annotated[
        int, typer.Option(min=1, help="How many of the encoder's layers to keep.")
    ] = TaggerSettings.layers,
    psl_epochs: Annotated[
        int | None,
        typer.Option(min=0, help=f"Epochs with the logic loss. {_defaults('psl_epochs')}"),
    ] = None,
    crf_epochs: Annotated[
        int | None,
        typer.Option(min=0, help=f"Epochs with the CRF, after those. {_defaults('crf_epochs')}"),
    ] = None,
    logic_weight: Annotated[
        float, typer.Option(min=0, help="The paper's λ. 0 turns PSL off.")
    ] = TaggerSettings.logic_weight,
    learning_rate: Annotated[
        float | None,
        typer.Option(min=0, max=1, help=f"The peak learning rate. {_defaults('learning_rate')}"),
    ] = None,
    seed: Seed = TaggerSettings.seed,
) -> None:
    """Train the ERNIE-CRF turn tagger, and export tagger.onnx."""
    from address_models.corpora import read_addresses, read_dialogues, read_settled
    from address_models.generation.retelling import Material, our_calls
    from address_models.holdout import untold
    from menpai_cli import trial

    require("train", "paddle", "paddlenlp", "paddle2onnx")
    start = SHIPPED if start_from == "shipped" else Path(start_from) if start_from else None
    if not (dev or start):
        fail("give --from shipped to go on from the shipped tagger, or --dev to train a new one")
    if start and start.resolve() == out.resolve():
        fail(f"the new tagger would replace the one in {out}; choose another --out")
    given: dict[str, Any] = {"psl_epochs": psl_epochs, "crf_epochs": crf_epochs, "seed": seed}
    given |= {"learning_rate": learning_rate, "marked_share": marked_share}
    given |= {"encoder": encoder, "layers": layers, "logic_weight": logic_weight}
    with _reporting(out):
        calls, more = read_all(read_settled, train), read_all(read_dialogues, generated)
        calls, held_out = (calls, read_settled(dev)) if dev else trial.split(calls)
        labelled, scored = [call.turns for call in calls], [call.turns for call in held_out]
        held = scored + read_all(read_dialogues, hold_out)
        named = untold(read_all(read_addresses, addresses), held)
        material = Material(training_places(), named, read_all(read_sentences, chat))
        defaults = going_on(len(calls), len(our_calls())) if start else TaggerSettings()
        settings = replace(defaults, **{k: v for k, v in given.items() if v is not None})
        # Paddle warns of a compiler cache and of distutils, neither of which training uses.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            from address_models.tagger import train as trainer

        corpora = trainer.Corpora(labelled, scored, division_names(), more, material)
        scores = trainer.train(corpora, out, settings, start)
        typer.echo(f"{out / 'tagger.onnx'}: {trainer.summary(scores)}")
        if start:
            old, new = trial.showing(start, held_out), trial.showing(out, held_out)
            typer.echo(f"\n{trial.table(old, new)}\n\n{trial.advice(old, new, out)}")


@app.command()
def parser(
    train: Labelled,
    dev: Dev,
    taught: Annotated[
        Files, typer.Option(help="Addresses that `menpai train teachers` labelled.")
    ] = None,
    raw: Raw = None,
    hold_out: HoldOut = None,
    out: RunFolder = Path("runs/parser"),
    start_from: StartFrom = None,
    epochs: Annotated[int, typer.Option(min=1)] = ParserSettings.epochs,
    sp: Annotated[
        int, typer.Option(min=-1, max=20, help="The paper's split point: 20 is all latent trees.")
    ] = ParserSettings.sp,
    learning_rate: Rate = ParserSettings.learning_rate,
    seed: Seed = ParserSettings.seed,
) -> None:
    """Train the APLT address parser, and export parser.onnx."""
    require("train", "torch", "onnx", "gensim")
    settings = ParserSettings(epochs, sp, learning_rate, seed=seed)
    with _reporting(out):
        read = _read_addresses(train, dev, taught, raw, hold_out)
        from address_models.parser import train as trainer

        corpora = trainer.Corpora(read.labelled, read.dev, division_names(), read.taught, read.raw)
        f1 = trainer.train(corpora, out, settings, start_from)
    typer.echo(f"{out / 'parser.onnx'}: dev F1 {f1:.2f}")


@app.command()
def teachers(
    train: Labelled,
    dev: Dev,
    raw: Annotated[list[Path], typer.Option(help="Addresses to label. Repeatable.")],
    hold_out: HoldOut = None,
    out: RunFolder = Path("runs/teachers"),
    bert: Annotated[
        str, typer.Option(help="A BERT's name on the Hugging Face hub, or its folder.")
    ] = TeacherSettings.bert,
    layers: Annotated[
        int, typer.Option(min=1, help="How many of its layers to keep.")
    ] = TeacherSettings.layers,
    berts: Annotated[int, typer.Option(min=0, help="Members with BERT.")] = TeacherSettings.berts,
    lstms: Annotated[int, typer.Option(min=1, help="Members without.")] = TeacherSettings.lstms,
    bert_epochs: Annotated[int, typer.Option(min=1)] = TeacherSettings.bert_epochs,
    lstm_epochs: Annotated[int, typer.Option(min=1)] = TeacherSettings.lstm_epochs,
    seed: Seed = TeacherSettings.seed,
) -> None:
    """Train a committee of taggers, and label raw addresses with it for the parser."""
    require("train", "torch", "gensim", "huggingface_hub", "safetensors")
    settings = TeacherSettings(bert, layers, berts, bert_epochs, lstms, lstm_epochs, seed)
    with _reporting(out):
        read = _read_addresses(train, dev, None, raw, hold_out)
        if not read.raw:
            fail("every raw address is like one in the dev set or held out")
        from address_models.parser.teachers import teach

        f1 = teach(read.labelled, read.raw, read.dev, division_names(), out, settings)
    typer.echo(f"{out / 'taught.txt'}: {len(read.raw)} addresses; the committee's dev F1 {f1:.2f}")


class _Addresses(NamedTuple):
    labelled: list[Example]
    dev: list[Example]
    taught: list[Example]
    raw: list[str]


def _read_addresses(
    train: list[Path], dev: Path, taught: Files, raw: Files, hold_out: Files
) -> _Addresses:
    from address_models.corpora import read_addresses
    from address_models.holdout import unlike

    def read(path: Path) -> list[Example]:
        return read_addresses(path, PARSER_LABELS)

    given, scored, more = read_all(read, train), read(dev), read_all(read, taught)
    texts = list(dict.fromkeys(read_all(read_raw_addresses, raw)))
    held = {example.text for example in scored + read_all(read_addresses, hold_out)}
    kept = _Addresses(
        [example for example in given if example.text not in held],
        scored,
        list(compress(more, unlike([example.text for example in more], held))),
        list(compress(texts, unlike(texts, held))),
    )
    if not kept.labelled:
        fail("every training address is also in the dev set or held out")
    left_out = len(given + more) + len(texts) - len(kept.labelled + kept.taught) - len(kept.raw)
    if left_out:
        typer.echo(f"left out {left_out} addresses that repeat a held-out one", err=True)
    return kept


def _reporting(out: Path) -> AbstractContextManager[None]:
    return reporting(f"the same command goes on from the last checkpoint in {out}")
