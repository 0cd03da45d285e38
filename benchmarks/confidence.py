"""How often fields were right, by the confidence that menpai gave them.

    python benchmarks/confidence.py benchmarks/calls/*.jsonl

A line is a call or a written address, with a `gold` address; benchmarks/calls has examples.
"""

import json
import sys
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import menpai
from menpai.gazetteer.table import LEVELS
from menpai.numbers import bare_number
from menpai.result import Result

BANDS = (0.0, 0.7, 0.9, 0.98)
NUMBERS = ("roadno", "houseno", "cellno", "floorno", "roomno")
NAMES = ("community", "road", "poi")


def result_of(row: dict[str, Any]) -> Result:
    if "turns" not in row:
        return menpai.parse(row["text"])
    call = menpai.Call()
    for turn in row["turns"]:
        call.hear(turn["text"], turn.get("speaker"))
    return call.result


def judged(row: dict[str, Any]) -> Iterator[tuple[str, float, bool]]:
    """Each field that the label can judge: its kind, its confidence and whether it was right."""
    result, gold = result_of(row), row["gold"] or {}
    lists_everything = "turns" in row and not gold.get("partial")
    for key, value in result["address"].items():
        if value is None or not (key in gold or lists_everything):
            continue
        confidence = result["fields"][key]["confidence"]
        if key in LEVELS:
            yield "divisions", confidence, value == gold.get(key)
        elif key in NUMBERS:
            yield "numbers", confidence, bare_number(value) == gold.get(key)
        elif key in NAMES:
            names = gold.get("names", [])
            yield (
                "names",
                confidence,
                any(name in value or name.startswith(value) for name in names),
            )


def main() -> None:
    cells = defaultdict(list)
    for path in sys.argv[1:]:
        for line in Path(path).read_text("utf-8").splitlines():
            for kind, confidence, right in judged(json.loads(line)):
                cells[kind, BANDS[bisect(BANDS, confidence) - 1]].append((confidence, right))
    print("| Fields | Confidence from | Count | Mean confidence | Right |\n|---|---|---|---|---|")
    for (kind, band), fields in sorted(cells.items()):
        stated, right = map(mean, zip(*fields, strict=True))
        print(f"| {kind} | {band:.2f} | {len(fields)} | {stated:.2f} | {right:.2f} |")


if __name__ == "__main__":
    main()
