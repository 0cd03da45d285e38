"""Options that several verbs take."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 5005

Database = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="URL",
        help="A SQLAlchemy URL. Default: MENPAI_DB, or else an SQLite file in your data folder.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print each result as one line of JSON.")]
ForCourier = Annotated[
    bool,
    typer.Option(
        "--courier",
        help="Write the columns that couriers import. Rows unfit to send go to NAME.held.xlsx.",
    ),
]
MaskPhones = Annotated[
    bool, typer.Option("--mask-phones", help="Write each phone as 138****5678, wherever it is.")
]
WorkerCount = Annotated[
    int, typer.Option("--workers", min=1, max=61, help="How many processes share the work.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers are to do the work."),
]
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="SPEAKER", help="The agent's number or name in the files."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="KIND=NAME",
        help="A table's column of text, id, speaker, time or order, as in text=识别稿.",
    ),
]
AddressColumns = Annotated[
    list[str] | None,
    typer.Option(help="The addresses' column, by header or letter. Repeat it to join several."),
]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet, by name.")]
Host = Annotated[str, typer.Option(help="The server's address.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The server's port.")]


class WithBareDb(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A --db with no URL is an empty one. Typer has no option whose value may be left out."""
        pairs = zip(args, [*args[1:], "-"], strict=False)
        given = ["--db=" if arg == "--db" and "://" not in after else arg for arg, after in pairs]
        return super().parse_args(ctx, given)


def chosen_columns(options: list[str] | None) -> dict[str, str]:
    from menpai.io.transcripts.table_columns import KINDS

    chosen = {kind: name for kind, _, name in (option.partition("=") for option in options or ())}
    if not all(kind in KINDS and name for kind, name in chosen.items()):
        raise typer.BadParameter(f"--column takes KIND=NAME, and a KIND of {', '.join(KINDS)}")
    return chosen


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
