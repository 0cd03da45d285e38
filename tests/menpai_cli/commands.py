"""Running verbs in this process, and making the files that they read."""

import json
from pathlib import Path

from typer.testing import CliRunner
from xlsxwriter import Workbook

from menpai.io.transcripts.calls import Fault
from menpai.io.transcripts.reading import Choices, read_calls
from menpai_cli.main import app

EXAMPLES = Path(__file__).parents[2] / "examples"
TRANSCRIPTS = sorted((EXAMPLES / "transcripts").iterdir())


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)


def objects(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def save(path, content, encoding="utf-8"):
    """`content` is text, bytes, or a value to write as JSON."""
    if not isinstance(content, str | bytes):
        content = json.dumps(content, ensure_ascii=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def json_lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def workbook(path, merges=(), **sheets):
    with Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for cells in merges:
                sheet.merge_range(cells, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def read(path, **choices):
    """Each call as (id, turns), and each fault as its message."""
    found = read_calls(path, Choices(**choices))
    return [str(call) if isinstance(call, Fault) else (call.ids[0], call.turns) for call in found]
