import os
import subprocess
import sys
from pathlib import Path

SOAK = Path(__file__).parents[2] / "benchmarks" / "soak.py"


def test_nothing_that_was_answered_is_lost_to_a_kill(bot_cache):
    done = subprocess.run(
        [sys.executable, SOAK, "--kills", "2"],
        env=os.environ | {"XDG_CACHE_HOME": str(bot_cache)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    counts = dict(line.split(": ") for line in done.stdout.splitlines())
    assert int(counts["answers"]) >= 40 and int(counts["answered frames sent again"])
    assert counts["faults"] == "0"
