"""menpai parse"""

from pathlib import Path
from typing import Annotated

import typer

import menpai
from menpai_cli.options import AsJson
from menpai_cli.output import fail, print_result


def parse(
    text: Annotated[str | None, typer.Argument(help="One address.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(help="Text, CSV, Excel, JSON Lines or a JSON array; - is standard input."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(help="The addresses' column, by header or letter. Repeat it to join several."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet, by name.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write your rows and their results to this .xlsx, .csv or .jsonl file."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Standardise written addresses. Nothing is stored."""
    try:
        if text is None and file is not None:
            from menpai_cli.parse_file import parse_file

            parse_file(file, column or (), sheet, out, as_json)
        elif text is None or file is not None:
            raise typer.BadParameter("give either an address or --file")
        elif column or sheet or out:
            raise typer.BadParameter("--column, --sheet and --out go with --file")
        else:
            print_result(menpai.parse(text), as_json)
    except menpai.InputError as error:
        fail(str(error))
