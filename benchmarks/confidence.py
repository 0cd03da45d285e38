"""How often fields were right, by the confidence that menpai gave them.

    python benchmarks/confidence.py benchmarks/calls/spoken*.jsonl

Each set has `gold` addresses, as gold.py describes.
"""

import sys
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from gold import NUMBERS, Row, read_rows, result_of

from menpai.gazetteer.table import LEVELS
from menpai.numbers import bare_number

BANDS = (0.0, 0.7, 0.9, 0.98)
NAMES = ("community", "road", "poi")


def judged(row: Row) -> Iterator[tuple[str, float, bool]]:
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
        for row in read_rows(Path(path)):
            for kind, confidence, right in judged(row):
                cells[kind, BANDS[bisect(BANDS, confidence) - 1]].append((confidence, right))
    print("| Fields | Confidence from | Count | Mean confidence | Right |\n|---|---|---|---|---|")
    for (kind, band), fields in sorted(cells.items()):
        stated, right = map(mean, zip(*fields, strict=True))
        print(f"| {kind} | {band:.2f} | {len(fields)} | {stated:.2f} | {right:.2f} |")


if __name__ == "__main__":
    main()
