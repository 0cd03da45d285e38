"""What the verbs print: results on standard output, and everything else on standard error."""

import importlib.util
import re
from collections.abc import Iterable, Mapping
from typing import NoReturn, TypeVar

import msgspec
import typer
from rich.console import Console
from rich.progress import Progress

from menpai.result import Result

Item = TypeVar("Item")

# A terminal would obey these.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    return _CONTROL.sub(" ", text)


def print_json(value: Mapping[str, object]) -> None:
    typer.echo(msgspec.json.encode(value))


def print_result(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    doubtful = result["verdict"] in ("confirm", "incomplete")
    question = result["question"]["text"] if doubtful and result["question"] else None
    cells = (result["call_id"], result["verdict"], result["formatted"] or "-", question)
    typer.echo("\t".join(plain(cell) for cell in cells if cell))


def complain(message: str) -> None:
    typer.echo(f"menpai: {plain(message)}", err=True)


def fail(message: str) -> NoReturn:
    complain(message)
    raise typer.Exit(1)


def require(extra: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        fail(f'this needs an extra: on Python 3.10, run pip install ".[{extra}]" in the source')


def with_progress(items: list[Item], description: str) -> Iterable[Item]:
    """Results that go to the terminal are their own sign of progress."""
    console = Console(stderr=True)
    hidden = not console.is_terminal or Console().is_terminal
    with Progress(console=console, transient=True, redirect_stdout=False, disable=hidden) as bar:
        yield from bar.track(items, description=description)
