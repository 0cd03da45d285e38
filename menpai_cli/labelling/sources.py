"""Calls with their final addresses: from transcripts and a table, or from the database."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from address_models.labels import Speaker
from menpai.io.files import STANDARD_INPUT, name_of
from menpai.io.right_addresses import AddressTable, Layout, NoIdColumnError, address_table
from menpai.io.transcripts.calls import Fault
from menpai.io.transcripts.folders import files_in
from menpai.io.transcripts.reading import Choices, TranscribedCall, read_calls
from menpai.limits import InputError
from menpai_cli.labelling.tally import Tally
from menpai_cli.output import complain
from menpai_db.database import default_url, open_database
from menpai_db.vouched import vouched_calls

# There may be a year of orders beside a week of transcripts, and many calls order nothing.
_MOST_NAMED = 20


class Settled(NamedTuple):
    call_id: str
    turns: Sequence[tuple[Speaker | None, str]]
    address: str
    # In a file.
    place: str = ""


class Files(NamedTuple):
    transcripts: Sequence[Path]
    choices: Choices
    addresses: Path
    layout: Layout


def transcribed(files: Files, out: Path, tally: Tally) -> Iterator[Settled]:
    """Each call that has a row, once. The table and `out` may lie in a folder of transcripts."""
    if any(_is_same_file(out, path) for path in (*files.transcripts, files.addresses)):
        raise InputError("--out is a file that is read; give it another name")
    if _is_a_transcript(out, files):
        raise InputError("--out is one of the transcripts; give it another name")
    if files.addresses == STANDARD_INPUT and STANDARD_INPUT in files.transcripts:
        raise InputError("standard input can't give both the transcripts and the addresses")
    name, met, unlisted = name_of(files.addresses), 0, 0
    with _table(files, tally) as table, _remembering() as is_new:
        for call in _calls(_transcripts(files, out), files.choices, tally):
            call_id = table.id_of(call.ids[0], call.meta)
            if (address := table.meet(call_id)) is None:
                if (unlisted := unlisted + 1) <= _MOST_NAMED:
                    tally.skip(f"{call.place}: {name} gives no address for {call_id}")
                continue
            met += 1
            for words in call.remarks:
                complain(f"{call.place}: {words}")
            turns = [("agent" if who == "bot" else who, text) for who, text in call.turns]
            if is_new(settled := Settled(call.ids[0], turns, address, call.place)):
                yield settled
            else:
                complain(f"{call.place}: {call_id} is a copy of an earlier call, and is left out")
        if (more := unlisted - _MOST_NAMED) > 0:
            tally.skip(f"and {more:,} more calls have no address there", more)
        _name_rows(table.unmet(), tally)
        if unlisted and not met:
            raise InputError(
                f"no call's id is in the column {table.id_header} of {name}, "
                "so nothing was written; --id-column chooses another"
            )


def stored(url: str | None) -> Iterator[Settled]:
    engine = open_database(url or default_url(), "read")
    try:
        found = (Settled(*call) for call in vouched_calls(engine))
        if (first := next(found, None)) is None:
            raise InputError("no agent has confirmed a call in that database")
        yield first
        yield from found
    finally:
        engine.dispose()


@contextmanager
def _table(files: Files, tally: Tally) -> Iterator[AddressTable]:
    """Here --column is about the transcripts, so the table's messages name its own options."""

    def reworded(words: object) -> str:
        return str(words).replace(" --column", " --address-column")

    reading = address_table(
        files.addresses, files.layout, tally.skip, lambda words: complain(reworded(words))
    )
    with ExitStack() as stack:
        try:
            table = stack.enter_context(reading)
        except NoIdColumnError as error:
            raise InputError(f"{error}; choose with --id-column") from None
        except InputError as error:
            raise InputError(reworded(error)) from None
        yield table


@contextmanager
def _remembering() -> Iterator[Callable[[Settled], bool]]:
    """Gives a test of whether a call's words and address are new, which takes no memory."""
    with closing(sqlite3.connect("")) as connection:
        connection.execute("CREATE TABLE seen (digest PRIMARY KEY)")

        def is_new(call: Settled) -> bool:
            digest = hashlib.sha256(msgspec.json.encode([call.turns, call.address])).digest()
            return (
                connection.execute("INSERT OR IGNORE INTO seen VALUES (?)", [digest]).rowcount > 0
            )

        yield is_new


def _transcripts(files: Files, out: Path) -> Iterator[Path | Fault]:
    """One table may hold both the words and the addresses, and is then named as both."""
    named, own = set(files.transcripts), (out, files.addresses)
    for file in files_in(files.transcripts):
        if isinstance(file, Fault) or file in named or not any(_is_same_file(file, f) for f in own):
            yield file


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
    for place, call_id in islice(rows, _MOST_NAMED):
        tally.skip(f"{place}: no transcript has the id {call_id}")
    if more := sum(1 for _ in rows):
        tally.skip(f"and {more:,} more rows have no transcript", more)


def _is_a_transcript(out: Path, files: Files) -> bool:
    """It lies in one of their folders, and is not what an earlier run wrote there."""
    above = out.resolve().parents
    if not (out.is_file() and any(path.resolve() in above for path in files.transcripts)):
        return False
    with suppress(OSError), out.open("rb") as file:
        return file.read(2) not in (b"# ", b"")
    return False


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False
