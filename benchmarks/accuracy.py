"""The accuracy of menpai on sets with answers, and that of cpca and JioNLP on the same ones.

    python -m venv peers && peers/bin/pip install jionlp==1.5.31 cpca==0.5.5 "setuptools<76"
    python benchmarks/accuracy.py benchmarks/*/*held-out*.jsonl [--peers peers/bin/python]

A set has `gold` addresses, as gold.py describes, or else a table of right addresses beside it,
whose divisions are read by `menpai.parse`. The peers find divisions alone, in one text. So each
is given a call twice, as the caller's turns and as all of them, and has its better score.
"""

import argparse
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from gold import DIVISIONS, Row, has_divisions, is_whole, read_rows, result_of

import menpai
from menpai.io.right_addresses import read_right_addresses
from menpai.scoring import outcome

PEERS = {
    "cpca": "import cpca\nfound = cpca.transform(texts)[['省', '市', '区']].values.tolist()",
    "JioNLP": "import jionlp\nfound = [[place[key] for key in ('province', 'city', 'county')]"
    " for place in (jionlp.parse_location(text, change2new=True) for text in texts)]",
}
# What cpca gives for a level that the place does not have.
_MUNICIPAL, _NO_CITY = ("市辖区", "县"), "直辖县级行政区划"


def read_set(path: Path) -> list[Row]:
    rows = read_rows(path)
    if (table := path.with_suffix(".csv")).exists():
        lines = read_right_addresses(table)
        for row in rows:
            row["line"] = lines[row["call_id"]]
            address = menpai.parse(row["line"])["address"] if row["line"] else None
            row["gold"] = address and {key: address.get(key) for key in DIVISIONS}
    return rows


def our_scores(rows: Sequence[Row]) -> list[float | None]:
    divisions, whole, accepted, safe = [], [], [], []
    for row in rows:
        result = result_of(row)
        is_right = outcome(result, row["line"]).is_right if "line" in row else is_whole(row, result)
        is_accepted = result["verdict"] == "accept"
        divisions.append(has_divisions(row["gold"], dict(result["address"])))
        whole.append(is_right)
        accepted.append(is_accepted)
        safe.append(is_right or not (is_accepted or result["status"] == "confirmed"))
    sound = [right for right, taken in zip(whole, accepted, strict=True) if taken]
    return [_percent(each) if each else None for each in (whole, accepted, sound, safe, divisions)]


def peers_score(python: str, program: str, rows: Sequence[Row]) -> float:
    texts = [_as_one_text(row, unheard) for unheard in ("agent", "nobody") for row in rows]
    script = f"import json, sys\ntexts = json.load(sys.stdin)\n{program}\nprint(json.dumps(found))"
    printed = subprocess.check_output([python, "-c", script], input=json.dumps(texts), text=True)
    found = [_divisions(*each) for each in json.loads(printed.splitlines()[-1])]
    hits = [has_divisions(row["gold"], each) for row, each in zip([*rows] * 2, found, strict=True)]
    return max(_percent(hits[: len(rows)]), _percent(hits[len(rows) :]))


def _as_one_text(row: Row, unheard: str) -> str:
    turns = row.get("turns", [row])
    return "，".join(turn["text"] for turn in turns if turn.get("speaker") != unheard)


def _divisions(*found: object) -> Row:
    province, city, district = (name if isinstance(name, str) else None for name in found)
    city = province if city in _MUNICIPAL else None if _NO_CITY in (city or "") else city
    return dict(zip(DIVISIONS, (province, city, district), strict=True))


def _percent(hits: Sequence[bool]) -> float:
    return 100 * sum(hits) / len(hits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has cpca and jionlp")
    arguments = parser.parse_args()
    peers = PEERS if arguments.peers else {}
    heads = ["Set", "Count", "Whole", "Accepted", "Precision", "Safe", "Divisions", *peers]
    print(f"| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for path in arguments.sets:
        rows = read_set(path)
        scores = our_scores(rows) + [peers_score(arguments.peers, p, rows) for p in peers.values()]
        cells = ("" if score is None else f"{score:.1f}" for score in scores)
        print(f"| `{path.stem}` | {len(rows)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
