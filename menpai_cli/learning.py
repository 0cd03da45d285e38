"""menpai places learn: from files and stored calls to a places file, and what came of them."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import typer

import menpai
from menpai.gazetteer.entry import Entry
from menpai.gazetteer.listed import without_the_list
from menpai.io.address_lists import read_addresses
from menpai.io.files import STANDARD_INPUT, name_of, stream_file
from menpai.learning.settling import settled
from menpai.learning.sightings import sightings
from menpai.learning.tally import Tally
from menpai.learning.writing import places_writer
from menpai.limits import LONGEST_ADDRESS, InputError, check_text
from menpai_cli.output import complain, counting, shows_progress
from menpai_cli.workers import Workers
from menpai_db.database import default_url, open_database
from menpai_db.lessons import stored_sightings

_BATCH = 256


class Sources(NamedTuple):
    paths: Sequence[Path]
    columns: Sequence[str]
    sheet: str | None
    # An empty URL is the usual database.
    db: str | None


@dataclass
class Counts:
    addresses: int = 0
    teaching: int = 0
    skipped: int = 0
    places: Counter[str] = field(default_factory=Counter)
    typos: int = 0

    def finish(self) -> None:
        """Prints them, and exits with status 1 if a row was skipped."""
        skipped = f"; {self.skipped:,} could not be read" if self.skipped else ""
        kinds = self.places["road"], self.places["poi"], self.places["community"]
        typer.echo(
            f"Addresses: {self.addresses:,}, of which {self.teaching:,} name a place in a known "
            f"city{skipped}\nPlaces: {self.places.total():,} "
            + "({:,} roads, {:,} estates, {:,} villages); ".format(*kinds)
            + f"{self.typos:,} rare spellings gave way to commoner ones",
            err=True,
        )
        if self.skipped:
            raise typer.Exit(1)


def learn_places(sources: Sources, out: Path, least: int, pool: Workers) -> Counts:
    """`out` is opened first, so that a wrong name costs no hour of parsing."""
    _check_paths(sources.paths, out)
    counts = Counts()
    try:
        with (
            without_the_list(),
            places_writer(out) as write,
            closing(Tally()) as tally,
            counting(shows_progress(prints_results=False)) as show,
        ):
            for found in _all_sightings(sources, pool, counts):
                tally.add(found)
                counts.addresses += 1
                counts.teaching += bool(found)
                show(f"Read {counts.addresses:,} addresses")
            for learned in (each for city in tally.by_city() for each in settled(city)):
                if learned.entry.typed or (learned.entry.seen or 0) >= least:
                    write(learned)
                    counts.places[learned.entry.label] += 1
                    counts.typos += len(learned.typos)
                    show(f"Written {counts.places.total():,} places")
            if not counts.places:
                raise InputError(f"nothing was written: {_why_none(counts, sources, least)}")
    except sqlite3.Error as error:
        raise InputError(f"the counts can't be kept in the temporary folder: {error}") from error
    return counts


def _check_paths(paths: Sequence[Path], out: Path) -> None:
    for path in (path for path in paths if path != STANDARD_INPUT):
        if not path.exists() or path.is_dir():
            cause = "a folder; name the files in it" if path.exists() else "no such file"
            raise InputError(f"{name_of(path)}: {cause}")
        if out.exists() and out.samefile(path):
            raise InputError("--out is a file that is read; give it another name")


def _why_none(counts: Counts, sources: Sources, least: int) -> str:
    if counts.teaching:
        return f"no name was seen {least:,} times"
    if not counts.addresses and not sources.paths:
        return "no agent has typed or confirmed an address in that database"
    return (
        "no address has a road or an estate in a known city; if none names its city, set `region`"
    )


def _all_sightings(sources: Sources, pool: Workers, counts: Counts) -> Iterator[list[Entry]]:
    with ExitStack() as stack:
        if sources.db is not None:
            engine = open_database(sources.db or default_url(), "read")
            stack.callback(engine.dispose)
            yield from stored_sightings(engine)
    tasks = ((None, text) for path in sources.paths for text in _texts(path, sources, counts))
    yield from (found or [] for _, found in pool.map(_sightings_in, tasks, _BATCH))


def _texts(path: Path, sources: Sources, counts: Counts) -> Iterator[str]:
    addresses = read_addresses(stream_file(path), sources.columns, sources.sheet)
    if addresses.remark:
        complain(addresses.remark)
    for entry in addresses.entries():
        try:
            if entry.fault:
                raise InputError(entry.fault)
            check_text(entry.text, "the address", LONGEST_ADDRESS)
        except InputError as error:
            counts.skipped += 1
            complain(f"{entry.place}: {error}")
        else:
            yield entry.text


def _sightings_in(texts: list[str]) -> list[list[Entry]]:
    with without_the_list():
        return list(map(sightings, menpai.parse_many(texts)))
