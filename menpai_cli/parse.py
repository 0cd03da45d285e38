"""menpai parse"""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

import menpai
from menpai_cli.files import read_lines
from menpai_cli.options import AsJson
from menpai_cli.output import complain, fail, print_json, print_result, with_progress


class WrittenAddress(msgspec.Struct):
    text: str


def parse(
    text: Annotated[str | None, typer.Argument(help="One address.")] = None,
    file: Annotated[Path | None, typer.Option(help='JSON Lines of {"text": ...}.')] = None,
    as_json: AsJson = False,
) -> None:
    """Standardise written addresses. Nothing is stored."""
    try:
        if text is not None and file is None:
            print_result(menpai.parse(text), as_json)
        elif text is None and file is not None:
            _parse_file(file, as_json)
        else:
            raise typer.BadParameter("give either an address or --file")
    except menpai.InputError as error:
        fail(str(error))


def _parse_file(path: Path, as_json: bool) -> None:
    faults = 0
    for line in with_progress(read_lines(path), "Parsing"):
        try:
            print_result(menpai.parse(line.read_as(WrittenAddress).text), as_json)
        except menpai.InputError as error:
            faults += 1
            complain(message := f"{line.place}: {error}")
            # These results have no id, so a bad line has to keep its place among them.
            if as_json:
                print_json({"error": message})
            else:
                typer.echo("error\t-")
    if faults:
        raise typer.Exit(1)
