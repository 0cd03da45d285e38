import subprocess
import sys
from pathlib import Path

from typer.main import get_command

from menpai_cli.main import app


def test_one_address_imports_nothing_that_only_other_work_needs():
    heavy = [
        "charset_normalizer",
        "jinja2",
        "menpai.io.files",
        "rasa",
        "rich.console",
        "sqlalchemy",
    ]
    program = (
        "import sys; from menpai_cli.main import app;"
        "app(['parse', '杭州市余杭区'], standalone_mode=False);"
        f"print([name for name in {heavy} if name in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"[]"


def test_the_manual_has_every_verb():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    assert [verb for verb in get_command(app).commands if f"| `menpai {verb}" not in manual] == []
