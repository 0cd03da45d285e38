"""From calls and their final addresses to a file of marked calls, and how much of it is known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import typer

from address_models.labels import Dialogue, Speaker
from address_models.marked import MarkedCall, written
from menpai.io.files import name_of, writing
from menpai.io.right_addresses import address_table
from menpai.io.transcripts.calls import Fault
from menpai.io.transcripts.folders import files_in
from menpai.io.transcripts.reading import Choices, TranscribedCall, read_calls
from menpai.labelling.aligning import Labelled, label_call
from menpai.limits import InputError
from menpai_cli.output import complain, counting, shows_progress
from menpai_cli.workers import Workers
from menpai_db.database import default_url, open_database
from menpai_db.vouched import vouched_calls

_BATCH = 8
# An order book may hold a year of orders beside a week of transcripts.
_MOST_ROWS_NAMED = 20


class Settled(NamedTuple):
    call_id: str
    turns: Sequence[tuple[Speaker | None, str]]
    address: str


@dataclass
class Tally:
    calls: int = 0
    marks: int = 0
    characters: int = 0
    marked: int = 0
    unknown: int = 0
    skipped: int = 0

    def skip(self, cause: str) -> None:
        self.skipped += 1
        complain(cause)

    def add(self, call: Dialogue) -> None:
        self.calls += 1
        for turn in call:
            self.marks += len(turn.marks or ())
            self.characters += len(turn.text)
            self.marked += sum(mark.end - mark.start for mark in turn.marks or ())
            self.unknown += sum(each.end - each.start for each in turn.unknown)

    def finish(self) -> None:
        """Prints the counts, and exits with status 1 if anything was skipped."""
        skipped = f"; {self.skipped:,} calls or rows were skipped" if self.skipped else ""
        marked, unknown = self.marked / self.characters, self.unknown / self.characters
        typer.echo(
            f"Calls: {self.calls:,}, with {self.marks:,} marks{skipped}\n"
            f"Characters: {self.characters:,} ({marked:.1%} marked, {1 - marked - unknown:.1%} "
            f"outside, {unknown:.1%} left unlabelled). Every act is left unlabelled.",
            err=True,
        )
        if self.skipped:
            raise typer.Exit(1)


def transcribed(
    paths: Sequence[Path],
    choices: Choices,
    addresses: Path,
    columns: Sequence[str],
    out: Path,
    tally: Tally,
) -> Iterator[Settled]:
    """The calls that have a row in the table. `out` may lie in a folder of transcripts."""

    def remark(words: str) -> None:
        complain(words.replace("--column", "--address-column"))

    if any(_is_same_file(out, path) for path in (*paths, addresses)):
        raise InputError("--out is a file that is read; give it another name")
    files = [
        file
        for file in files_in(paths)
        if isinstance(file, Fault) or not any(_is_same_file(file, own) for own in (out, addresses))
    ]
    with address_table(addresses, columns, tally.skip, remark) as table:
        for call in _calls(files, choices, tally):
            if (address := table.meet(call_id := call.ids[0])) is None:
                tally.skip(f"{call.place}: {name_of(addresses)} gives no address for {call_id}")
                continue
            for words in call.remarks:
                complain(f"{call.place}: {words}")
            turns = [("agent" if who == "bot" else who, text) for who, text in call.turns]
            yield Settled(call_id, turns, address)
        _name_rows(table.unmet(), tally)


def stored(url: str | None) -> Iterator[Settled]:
    engine = open_database(url or default_url(), "read")
    try:
        found = map(Settled._make, vouched_calls(engine))
        if (first := next(found, None)) is None:
            raise InputError("no agent has confirmed a call in that database")
        yield first
        yield from found
    finally:
        engine.dispose()


def write_marked(calls: Iterable[Settled], out: Path, workers: Workers, tally: Tally) -> None:
    with (
        writing(out) as draft,
        draft.open("w", encoding="utf-8", newline="\n") as file,
        counting(shows_progress(prints_results=False)) as show,
    ):
        for call, turns in workers.map(_label_all, ((call, call) for call in calls), _BATCH):
            if isinstance(turns, Labelled):
                file.write(written(MarkedCall(turns.turns, call.address), call.call_id))
                tally.add(turns.turns)
            else:
                tally.skip(f"{call.call_id}: {turns}")
            show(f"Labelled {tally.calls:,} calls")
        if not tally.calls:
            raise InputError("no call could be labelled, so nothing was written")


def _label_all(calls: list[Settled]) -> list[Labelled | str]:
    return list(map(_labelled, calls))


def _labelled(call: Settled) -> Labelled | str:
    """The marked call, or why there is none."""
    try:
        return label_call(call.turns, call.address)
    except InputError as error:
        return str(error)


def _calls(
    files: Iterable[Path | Fault], choices: Choices, tally: Tally
) -> Iterator[TranscribedCall]:
    for file in files:
        for call in [file] if isinstance(file, Fault) else read_calls(file, choices):
            if isinstance(call, Fault):
                tally.skip(str(call))
            else:
                yield call


def _name_rows(rows: Iterator[tuple[str, str]], tally: Tally) -> None:
    for _, (place, call_id) in zip(range(_MOST_ROWS_NAMED), rows, strict=False):
        tally.skip(f"{place}: no transcript has the id {call_id}")
    if more := sum(1 for _ in rows):
        tally.skipped += more
        complain(f"and {more:,} more rows have no transcript")


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False
