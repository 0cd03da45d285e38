"""menpai replay"""

from pathlib import Path
from typing import Annotated

import typer

from menpai_cli.options import (
    Agents,
    AsJson,
    Columns,
    Database,
    Scheduler,
    WorkerCount,
    chosen_columns,
)
from menpai_cli.output import stopping_cleanly


def replay(
    paths: Annotated[
        list[Path], typer.Argument(help="Transcripts, or folders of them; - is standard input.")
    ],
    agent: Agents = None,
    column: Columns = None,
    report: Annotated[
        Path | None, typer.Option(help="Write an HTML page to review, doubtful calls first.")
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Play the calls into a running server or sidebar."),
    ] = None,
    speed: Annotated[
        float, typer.Option(min=0.1, help="With --to: how many times faster than speech.")
    ] = 1,
    workers: WorkerCount = 1,
    scheduler: Scheduler = None,
    db: Database = None,
    as_json: AsJson = False,
) -> None:
    """Find the address in each transcribed call, store it and print it."""
    from menpai.io.transcripts.reading import Choices
    from menpai_cli.replaying.run import replay_files

    if to and (db or scheduler or workers > 1):
        raise typer.BadParameter("with --to, the server does the work and stores the calls")
    if speed != 1 and not to:
        raise typer.BadParameter("--speed goes with --to")
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("the name after --report must end in .html")
    choices = Choices(agent or (), chosen_columns(column))
    if to:
        from menpai_cli.replaying.playing import Player

        with stopping_cleanly():
            player = Player(to, speed)
            replay_files(paths, choices, player.played, report, as_json, player.review_url)
        return

    from menpai_cli.replaying.storing import storing
    from menpai_db.database import StorageError

    with (
        stopping_cleanly(StorageError, advice="the same command goes on from here"),
        storing(db, workers, scheduler) as stored,
    ):
        replay_files(paths, choices, stored, report, as_json)
