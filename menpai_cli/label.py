"""menpai label"""

from pathlib import Path
from typing import Annotated

import typer

from menpai_cli.options import Agents, Columns, Scheduler, WorkerCount, chosen_columns
from menpai_cli.output import stopping_cleanly


def label(
    out: Annotated[Path, typer.Option(metavar="FILE.txt", help="Takes the marked calls.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="TRANSCRIPTS...", help="As for replay: files, or folders of them."),
    ] = None,
    addresses: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Each call's id and final address.")
    ] = None,
    address_column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="The addresses' column there. Repeat it to join several."
        ),
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The ids' column there.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its sheet, if it is a workbook.")
    ] = None,
    db: Annotated[
        str | None,
        typer.Option(
            metavar="[URL]",
            help="Take the calls that agents confirmed instead, in this or the usual database.",
        ),
    ] = None,
    agent: Agents = None,
    column: Columns = None,
    workers: WorkerCount = 1,
    scheduler: Scheduler = None,
) -> None:
    """Mark transcribed calls from their final addresses, to train the tagger on."""
    if db is not None and any((paths, addresses, address_column, id_column, sheet, agent, column)):
        raise typer.BadParameter("--db takes the place of transcripts and of their options")
    if db is None and not (paths and addresses):
        raise typer.BadParameter("give transcripts and a table with --addresses, or else --db")
    # A slip of the hand must not write over a database or a table, and a .json is read as JSON.
    if out.suffix.lower() != ".txt":
        raise typer.BadParameter("the name after --out must end in .txt")

    from menpai.io.right_addresses import Layout
    from menpai.io.transcripts.reading import Choices
    from menpai_cli.labelling.run import write_marked
    from menpai_cli.labelling.sources import Files, stored, transcribed
    from menpai_cli.labelling.tally import Tally
    from menpai_cli.workers import working
    from menpai_db.database import StorageError

    tally = Tally()
    if paths and addresses:
        choices = Choices(agent or (), chosen_columns(column))
        layout = Layout(address_column or (), id_column, sheet)
        calls = transcribed(Files(paths, choices, addresses, layout), out, tally)
    else:
        calls = stored(db)
    with (
        stopping_cleanly(StorageError, advice="nothing was written"),
        working(workers, scheduler) as pool,
    ):
        write_marked(calls, out, pool, tally)
    tally.finish()
