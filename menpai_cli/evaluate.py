"""menpai evaluate"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import typer

from address_models.evaluation.scores import Evaluation, Outcome, Score, evaluate
from address_models.labels import CALL_LABELS, PARSER_LABELS, TAGGER_LABELS, Span
from menpai import InputError, models
from menpai_cli import evaluate_calls
from menpai_cli.output import complain, fail, print_json

app = typer.Typer(
    help="Score a model on a labelled file, or whole addresses on calls.", no_args_is_help=True
)
app.command()(evaluate_calls.calls)

_Item = TypeVar("_Item")
# Each example's chunks, how many were skipped, and each head's score.
_Found = tuple[list[Outcome], int, dict[str, float]]


def _known_labels(labels: list[str] | None) -> list[str] | None:
    known = {*TAGGER_LABELS, *CALL_LABELS, *PARSER_LABELS}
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
        seen = _chunk_texts(kind, train) if train else None
        found, skipped, heads = (_tagged if kind == "tagger" else _parsed)(file, model)
        outcomes = [_without(ignored, outcome) for outcome in found]
        evaluation = evaluate(outcomes, seen, skipped, ignored)
        evaluation.heads = {head: round(score, 2) for head, score in heads.items()}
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


def _parsed(path: Path, model: Path | None) -> _Found:
    from address_models.corpora import address_lines, read_addresses
    from address_models.parser.runner import Parser

    examples = read_addresses(path)
    parser = Parser(model) if model else models.parser()
    outcomes = [
        Outcome(text, frozenset(spans), frozenset(parser.parse(text)), line)
        for (text, spans), line in zip(_tracked(examples), address_lines(path), strict=True)
    ]
    return outcomes, 0, {}


def _tagged(path: Path, model: Path | None) -> _Found:
    """The chunks are the file's entities or, if it has none, its marks."""
    from address_models.corpora import read_dialogues, turn_lines
    from address_models.evaluation.frames import head_scores, read_through, speaker_score
    from address_models.tagger.runner import Tagger

    def chunks(spans: Iterable[Sequence[object]]) -> frozenset[Span]:
        return frozenset(Span._make(span[:3]) for span in spans)

    dialogues = read_dialogues(path)
    if not any(turn.well_formed or turn.marks is not None for d in dialogues for turn in d):
        raise InputError(f"{path}: no turn has well-formed labels to score against")
    tagger = Tagger(model) if model else models.tagger()
    reads = [read for dialogue in _tracked(dialogues) for read in read_through(tagger, dialogue)]
    placed = list(zip(reads, turn_lines(path), strict=True))
    outcomes = [
        Outcome(turn.text, chunks(turn.spans), chunks(frame.entities), line)
        for (turn, frame), line in placed
        if turn.well_formed
    ] or [
        Outcome(
            turn.text,
            chunks(turn.marks),
            chunks(m for m in frame.marks if turn.can_judge(*m[:2])),
            line,
        )
        for (turn, frame), line in placed
        if turn.marks is not None
    ]
    heads = head_scores(reads) | speaker_score(tagger, _tracked(dialogues))
    return outcomes, len(reads) - len(outcomes), heads


def _chunk_texts(kind: str, paths: Iterable[Path]) -> set[str]:
    from address_models.corpora import read_addresses, read_dialogues

    if kind == "parser":
        return {t[a:b] for path in paths for t, spans in read_addresses(path) for a, b, _ in spans}
    turns = (turn for path in paths for dialogue in read_dialogues(path) for turn in dialogue)
    return {t.text[span.start : span.end] for t in turns for span in t.spans or t.marks or ()}


def _without(ignored: Sequence[str], outcome: Outcome) -> Outcome:
    sides = outcome.gold, outcome.predicted
    gold, predicted = (frozenset(s for s in side if s.label not in ignored) for side in sides)
    return outcome._replace(gold=gold, predicted=predicted)


def _tracked(items: Sequence[_Item]) -> Iterable[_Item]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, "Scoring", console=console, transient=True, disable=not console.is_terminal)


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
        if len(evaluation.heads) > 1:
            typer.echo()
            for head, score in evaluation.heads.items():
                measure = "F1" if head in ("entities", "marks") else "right"
                typer.echo(f"{head:14}{score:8.2f} {measure}")
    if labels := evaluation.labels_never_gold():
        flags = " ".join(f"--ignore {label}" for label in labels)
        complain(f"labels that the file never uses count against the model; to drop them: {flags}")


def _print_table(heading: str, rows: dict[str, Score]) -> None:
    if rows:
        typer.echo(f"\n{heading:14}{'P':>8}{'R':>8}{'F1':>8}{'gold':>8}{'predicted':>11}")
    for name, score in rows.items():
        shares = f"{score.precision:8.2f}{score.recall:8.2f}{score.f1:8.2f}"
        typer.echo(f"{name:14}{shares}{score.gold:8}{score.predicted:11}")
