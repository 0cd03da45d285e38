"""What the verbs print: results on standard output, and everything else on standard error."""

import importlib.util
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NoReturn, get_args

import msgspec
import typer

from menpai.limits import InputError
from menpai.result import Result, Verdict

# A terminal would obey these.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    return _CONTROL.sub(" ", text)


def say(line: str | bytes) -> None:
    """A fault here must not be taken for one of the file that is written meanwhile."""
    try:
        typer.echo(line)
    except BrokenPipeError:
        raise
    except OSError as error:
        drop_output()
        fail(f"standard output can't be written: {error.strerror}")


def drop_output() -> None:
    """Python would try again as it exits, and report that too."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_json(value: Mapping[str, object]) -> None:
    say(msgspec.json.encode(value))


def print_result(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    doubtful = result["verdict"] in ("confirm", "incomplete")
    question = result["question"]["text"] if doubtful and result["question"] else None
    question = "已取消" if result["status"] == "cancelled" else question
    cells = (result["call_id"], result["verdict"], result["formatted"] or "-", question)
    say("\t".join(plain(cell) for cell in cells if cell))


def complain(message: str) -> None:
    # Naming the stream lets a progress bar, which replaces it, keep the message above itself.
    typer.echo(f"menpai: {plain(message)}", file=sys.stderr)


def fail(message: str) -> NoReturn:
    complain(message)
    raise typer.Exit(1)


@contextmanager
def stopping_cleanly(*errors: type[Exception], advice: str = "") -> Iterator[None]:
    """Refused input, these `errors` and Ctrl-C each end the command with one line."""
    expected: tuple[type[Exception], ...] = (InputError, *errors)
    try:
        yield
    except expected as error:
        fail(str(error))
    except KeyboardInterrupt:
        complain(f"stopped; {advice}" if advice else "stopped")
        raise typer.Exit(130) from None


def require(extra: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        python = "" if extra == "dask" else "on Python 3.10, "
        fail(f'this needs an extra: {python}run pip install ".[{extra}]" in the source')


@dataclass
class Tally:
    verdicts: Counter[str] = field(default_factory=Counter)
    faults: int = 0

    def finish(self, noun: str) -> None:
        """Prints the counts, and exits with status 1 after any fault."""
        counts = ", ".join(f"{self.verdicts[verdict]} {verdict}" for verdict in get_args(Verdict))
        unread = f"; {self.faults} could not be read" if self.faults else ""
        typer.echo(f"{noun}: {self.verdicts.total()} ({counts}){unread}", err=True)
        if self.faults:
            raise typer.Exit(1)


def shows_progress(prints_results: bool = True) -> bool:
    """Results that go to the terminal are their own sign of progress."""
    return sys.stderr.isatty() and not (prints_results and sys.stdout.isatty())


@contextmanager
def progress(description: str, total: float, shown: bool) -> Iterator[Callable[[float], None]]:
    """Gives a function that moves the bar on."""
    if not shown:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


@contextmanager
def counting(shown: bool) -> Iterator[Callable[[str], None]]:
    """For work whose size is not known beforehand. Gives a function that says how far it is."""
    if not shown:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description}", TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as line:
        task = line.add_task("Starting", total=None)
        yield lambda words: line.update(task, description=words)
