"""menpai parse"""

import gc
from pathlib import Path
from typing import Annotated

import typer

import menpai
from menpai_cli.options import (
    AddressColumns,
    AsJson,
    ForCourier,
    MaskPhones,
    Scheduler,
    Sheet,
    WorkerCount,
)
from menpai_cli.output import print_result, stopping_cleanly

# Parsing makes no cycles, and each search for some walks the whole gazetteer.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def parse(
    text: Annotated[str | None, typer.Argument(help="One address.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(help="Text, CSV, Excel, JSON Lines or a JSON array; - is standard input."),
    ] = None,
    column: AddressColumns = None,
    sheet: Sheet = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write your rows and their results to this .xlsx, .csv or .jsonl file."),
    ] = None,
    courier: ForCourier = False,
    mask_phones: MaskPhones = False,
    workers: WorkerCount = 1,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Standardise written addresses. Nothing is stored."""
    with stopping_cleanly():
        if text is None and file is not None:
            from menpai_cli.parse_file import Output, parse_file
            from menpai_cli.workers import working

            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            output = Output(out, as_json, courier, mask_phones)
            with working(workers, scheduler) as pool:
                parse_file(file, column or (), sheet, output, pool)
        elif text is None or file is not None:
            raise typer.BadParameter("give either an address or --file")
        elif column or sheet or out or courier or mask_phones or scheduler or workers > 1:
            raise typer.BadParameter("every option but --json goes with --file")
        else:
            print_result(menpai.parse(text), as_json)
