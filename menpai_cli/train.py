"""menpai train"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from address_models.corpora import CorpusError, read_addresses, read_dialogues
from address_models.settings import ParserSettings, TaggerSettings
from address_models.training import RunError
from menpai import InputError
from menpai_cli.files import read_lines
from menpai_cli.output import fail, require
from menpai_cli.places import training_places

app = typer.Typer(help="Train a model. The same command again resumes it.", no_args_is_help=True)

TrainFile = Annotated[Path, typer.Option(help="The training corpus, in its paper's format.")]
DevFile = Annotated[Path, typer.Option(help="A corpus to score after each epoch.")]
RunFolder = Annotated[Path, typer.Option(help="The folder for the checkpoint and the model.")]


@app.command()
def tagger(
    train: TrainFile,
    dev: DevFile,
    addresses: Annotated[Path, typer.Option(help="An APLT corpus, to make turns with rooms from.")],
    out: RunFolder = Path("runs/tagger"),
    chat: Annotated[
        Path | None, typer.Option(help="Sentences with no address, one a line.")
    ] = None,
    encoder: Annotated[
        str, typer.Option(help="The starting weights: this BERT, or an ERNIE's name or folder.")
    ] = TaggerSettings.encoder,
    layers: Annotated[
        int, typer.Option(min=1, help="How many of the encoder's layers to keep.")
    ] = TaggerSettings.layers,
    psl_epochs: Annotated[
        int, typer.Option(min=0, help="Epochs of cross-entropy with the logic loss.")
    ] = TaggerSettings.psl_epochs,
    crf_epochs: Annotated[
        int, typer.Option(min=0, help="Epochs with the CRF, after those.")
    ] = TaggerSettings.crf_epochs,
    seed: int = TaggerSettings.seed,
) -> None:
    """Train the ERNIE-CRF turn tagger, and export tagger.onnx."""
    require("train", "paddle", "paddlenlp", "paddle2onnx")
    settings = TaggerSettings(encoder, layers, psl_epochs, crf_epochs, seed=seed)
    with _reporting(out):
        dialogues, dev_dialogues = read_dialogues(train), read_dialogues(dev)
        written = read_addresses(addresses)
        sentences = [line.text for line in read_lines(chat)] if chat else []
        from address_models.tagger import train as trainer
        from address_models.tagger.spoken_turns import SpokenTurns

        extra_turns = SpokenTurns(written, training_places(), sentences)
        f1 = trainer.train(dialogues, extra_turns, dev_dialogues, out, settings)
    typer.echo(f"{out / 'tagger.onnx'}: dev F1 {f1:.2f}")


@app.command()
def parser(
    train: TrainFile,
    dev: DevFile,
    out: RunFolder = Path("runs/parser"),
    epochs: Annotated[int, typer.Option(min=1)] = ParserSettings.epochs,
    seed: int = ParserSettings.seed,
) -> None:
    """Train the APLT address parser, and export parser.onnx."""
    require("train", "torch", "onnx")
    with _reporting(out):
        examples, dev_examples = read_addresses(train), read_addresses(dev)
        from address_models.parser import train as trainer

        f1 = trainer.train(examples, dev_examples, out, ParserSettings(epochs, seed=seed))
    typer.echo(f"{out / 'parser.onnx'}: dev F1 {f1:.2f}")


@contextmanager
def _reporting(out: Path) -> Iterator[None]:
    try:
        yield
    except (CorpusError, InputError, RunError, OSError) as error:
        fail(str(error))
    except KeyboardInterrupt:
        fail(f"stopped; the same command goes on from the last checkpoint in {out}")
