"""Options that several verbs take."""

from typing import Annotated

import typer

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
WorkerCount = Annotated[
    int, typer.Option("--workers", min=1, max=61, help="How many processes share the work.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers are to do the work."),
]
Host = Annotated[str, typer.Option(help="The server's address.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The server's port.")]


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
