"""menpai replay"""

import unicodedata
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import msgspec
import typer

from menpai import InputError
from menpai.result import Speaker
from menpai_cli.files import read_lines
from menpai_cli.options import AsJson, Database
from menpai_cli.output import complain, fail, print_result, with_progress

if TYPE_CHECKING:
    from menpai_db.service import CallService


class SpokenTurn(msgspec.Struct):
    text: str
    speaker: str | None = None

    def role(self) -> Speaker | None:
        """However it was typed. The engine refuses an unknown one."""
        typed = unicodedata.normalize("NFKC", self.speaker or "").strip().lower()
        return cast(Speaker, typed) or None


class Transcript(msgspec.Struct):
    call_id: str | int
    turns: list[SpokenTurn]


def replay(
    paths: Annotated[list[Path], typer.Argument(help="JSON Lines files, a call a line.")],
    db: Database = None,
    as_json: AsJson = False,
) -> None:
    """Find the address in each transcribed call, store it and print it."""
    from menpai_db.database import StorageError
    from menpai_db.service import CallService

    try:
        with closing(CallService(db)) as service:
            faults = sum(_replay_file(service, path, as_json) for path in paths)
    except StorageError as error:
        fail(str(error))
    if faults:
        raise typer.Exit(1)


def _replay_file(service: "CallService", path: Path, as_json: bool) -> int:
    """Returns the number of faults."""
    try:
        lines = read_lines(path)
    except InputError as error:
        complain(str(error))
        return 1
    faults = 0
    for line in with_progress(lines, "Replaying"):
        try:
            call = msgspec.json.decode(line.text, type=Transcript)
            turns = [(turn.role(), turn.text) for turn in call.turns]
            print_result(service.replay(str(call.call_id), turns), as_json)
        except (InputError, msgspec.DecodeError) as error:
            faults += 1
            complain(f"{line.place}: {error}")
    return faults
