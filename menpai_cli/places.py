"""menpai places"""

from pathlib import Path
from typing import Annotated

import typer

from menpai_cli.options import AddressColumns, Scheduler, Sheet, WithBareDb, WorkerCount
from menpai_cli.output import stopping_cleanly

app = typer.Typer(help="Your own list of roads and estates.", no_args_is_help=True)


@app.command(cls=WithBareDb)
def learn(
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Takes the places: a .csv, .tsv or .xlsx file.")
    ],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Written addresses, as for parse --file."),
    ] = None,
    column: AddressColumns = None,
    sheet: Sheet = None,
    db: Annotated[
        str | None,
        typer.Option(
            metavar="[URL]",
            help="Also learn what agents typed or confirmed, in this or the usual database.",
        ),
    ] = None,
    min_count: Annotated[
        int, typer.Option(min=1, help="Leave out rarer names, unless an agent typed them.")
    ] = 1,
    workers: WorkerCount = 1,
    scheduler: Scheduler = None,
) -> None:
    """Write a places file from your order book: roads and estates by division, with counts."""
    from menpai.io.tables.writing import TABLE_SUFFIXES

    if not paths and db is None:
        raise typer.BadParameter("give files of addresses, or --db, or both")
    if out.suffix.lower() not in TABLE_SUFFIXES:
        raise typer.BadParameter(f"the name after --out must end in {', '.join(TABLE_SUFFIXES)}")

    from menpai_cli.learning import Sources, learn_places
    from menpai_cli.workers import working
    from menpai_db.database import StorageError

    with (
        stopping_cleanly(StorageError, advice="nothing was written"),
        working(workers, scheduler) as pool,
    ):
        counts = learn_places(Sources(paths or (), column or (), sheet, db), out, min_count, pool)
    counts.finish()
