"""menpai evaluate"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from address_models.evaluation.scores import Evaluation, Outcome, Score, evaluate
from address_models.labels import PARSER_LABELS, TAGGER_LABELS, Example, Span
from menpai import InputError
from menpai_cli.output import complain, fail, print_json

app = typer.Typer(help="Score a model on a labelled file.", no_args_is_help=True)


def _known_labels(labels: list[str] | None) -> list[str] | None:
    known = {*TAGGER_LABELS, *PARSER_LABELS}
    if unknown := sorted(set(labels or ()) - known):
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(sorted(known))}")
    return labels


def _page_path(path: Path | None) -> Path | None:
    # A slip of the hand must not write the page over a corpus or a model.
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("the name must end in .html")
    if path and not path.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {path.parent}")
    return path


LabelledFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="In its paper's format, or JSON Lines.")
]
Model = Annotated[
    Path | None,
    typer.Option(metavar="FILE.onnx", help="An exported model. Default: the one in use."),
]
Train = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="A training corpus, to tell unseen chunks. Repeatable."),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="LABEL", callback=_known_labels, help="A label not to score. Repeatable."),
]
Report = Annotated[
    Path | None,
    typer.Option(metavar="FILE.html", callback=_page_path, help="Write plots and the misses."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the scores as one line of JSON.")]


@app.command("tagger", help="Score the turn tagger on labelled dialogues.")
@app.command("parser", help="Score the address parser on labelled addresses.")
def score_model(
    context: typer.Context,
    file: LabelledFile,
    model: Model = None,
    train: Train = None,
    ignore: Ignore = None,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    kind, ignored = str(context.info_name), sorted(set(ignore or ()))
    try:
        examples = _read(kind, file)
        usable = _usable(file, examples)
        seen = _chunk_texts(kind, train) if train else None
        outcomes = _outcomes(_load(kind, model), usable, ignored)
        evaluation = evaluate(outcomes, seen, len(examples) - len(usable), ignored)
        _print(evaluation, as_json)
        if report:
            from address_models.evaluation.report import render
            from address_models.replacing import replacing

            name = model.name if model else ""
            page = render(evaluation, outcomes, kind=kind, file=file.name, model=name)
            with replacing(report) as draft:
                draft.write_text(page, "utf-8", "replace")
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValueError as error:
        fail(str(error))


def _read(kind: str, path: Path) -> list[Example]:
    from address_models.corpora import read_addresses, read_dialogues

    if kind == "parser":
        return read_addresses(path)
    return [turn for dialogue in read_dialogues(path) for turn in dialogue]


def _usable(path: Path, examples: Sequence[Example]) -> list[Example]:
    if not (usable := [example for example in examples if example.well_formed]):
        raise InputError(f"{path}: no turn has well-formed labels to score against")
    return usable


def _chunk_texts(kind: str, paths: Iterable[Path]) -> set[str]:
    examples = (example for path in paths for example in _read(kind, path))
    return {each.text[start:end] for each in examples for start, end, _ in each.spans}


def _load(kind: str, path: Path | None) -> Callable[[str], list[Span]]:
    from address_models.parser.runner import Parser
    from address_models.tagger.runner import Tagger
    from menpai import models

    if kind == "parser":
        return (Parser(path) if path else models.parser()).parse
    tagger = Tagger(path) if path else models.tagger()
    return lambda text: [Span(*found[:3]) for found in tagger.tag(text)]


def _outcomes(
    predict: Callable[[str], list[Span]], examples: Sequence[Example], ignored: Sequence[str]
) -> list[Outcome]:
    from rich.console import Console
    from rich.progress import track

    def scored(spans: Iterable[Span]) -> frozenset[Span]:
        return frozenset(span for span in spans if span.label not in ignored)

    console = Console(stderr=True)
    bar = track(
        examples, "Scoring", console=console, transient=True, disable=not console.is_terminal
    )
    return [Outcome(each.text, scored(each.spans), scored(predict(each.text))) for each in bar]


def _print(evaluation: Evaluation, as_json: bool) -> None:
    if as_json:
        print_json(msgspec.structs.asdict(evaluation))
    else:
        skipped = f"{evaluation.skipped} skipped for missing or ill-formed labels"
        typer.echo(f"{evaluation.examples} examples scored, {skipped}")
        _print_table("", {"overall": evaluation.overall})
        _print_table("label", evaluation.by_label)
        _print_table("length", evaluation.by_length)
        _print_table("in training", evaluation.by_training)
    if labels := evaluation.labels_never_gold():
        flags = " ".join(f"--ignore {label}" for label in labels)
        complain(f"labels that the file never uses count against the model; to drop them: {flags}")


def _print_table(heading: str, rows: dict[str, Score]) -> None:
    if rows:
        typer.echo(f"\n{heading:14}{'P':>8}{'R':>8}{'F1':>8}{'gold':>8}{'predicted':>11}")
    for name, score in rows.items():
        shares = f"{score.precision:8.2f}{score.recall:8.2f}{score.f1:8.2f}"
        typer.echo(f"{name:14}{shares}{score.gold:8}{score.predicted:11}")
