"""The full parse beside JioNLP and cpca, on one core, with start-up included.

    python -m venv peers && peers/bin/pip install jionlp cpca "setuptools<76"
    python benchmarks/parse_speed.py ADDRESSES --peers peers/bin/python [--memory]

ADDRESSES is UTF-8, with an address a line, or JSON Lines with `text`. A seeded sample of different
addresses is taken. Each parser runs as a process of its own, the parsers take turns, and a time is
the median of the rounds. Ours is `menpai parse --file --json`; a peer parses and prints nothing.
"""

import argparse
import csv
import json
import os
import random
import statistics
import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import MENPAI, Usage, compare_sizes, measure

_READ = "import json, sys; texts = [json.loads(line)['text'] for line in open(sys.argv[1])]\n"
PEERS = {
    "JioNLP": "import jionlp\nfor text in texts: jionlp.parse_location(text, town_village=True)",
    "cpca": "import cpca\ncpca.transform(texts)",
}


def read_addresses(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig") as file:
        lines = filter(None, map(str.strip, file))
        texts = list({json.loads(s)["text"] if s[0] == "{" else s: None for s in lines})
    random.Random(0).shuffle(texts)
    return texts


def keep_to_one_core() -> None:
    """Child processes inherit it."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    else:
        print("This system can't keep a process to one core.", file=sys.stderr)


def race(texts: list[str], peers: str | None, rounds: int, folder: Path) -> None:
    source = folder / "addresses.jsonl"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    commands: dict[str, tuple[object, ...]] = {
        "menpai": (MENPAI, "parse", "--file", source, "--json")
    }
    if peers:
        commands |= {name: (peers, "-c", _READ + code, source) for name, code in PEERS.items()}
    runs = [[measure(*command) for command in commands.values()] for _ in range(rounds)]
    usages = [median(list(own)) for own in zip(*runs, strict=True)]
    for name, (seconds, memory) in zip(commands, usages, strict=True):
        ratio = f"; menpai is {seconds / usages[0].seconds:.2f} times as fast" * (name in PEERS)
        print(f"{name}, {len(texts):,} addresses: {seconds:.1f} s, {memory:.0f} MB{ratio}")


def median(usages: list[Usage]) -> Usage:
    return Usage(*map(statistics.median, zip(*usages, strict=True)))


def parse_rows(texts: list[str], folder: Path, count: int) -> Usage:
    with (source := folder / "orders.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["订单号", "收货地址"])
        table.writerows(enumerate(islice(cycle(texts), count)))
    return measure(MENPAI, "parse", "--file", source, "--out", folder / "checked.csv")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("addresses", type=Path)
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has jionlp and cpca")
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--memory", action="store_true", help="also run parse --file on --rows")
    parser.add_argument("--rows", type=int, nargs=2, default=[10_000, 100_000])
    options = parser.parse_args()
    if len(texts := read_addresses(options.addresses)) < options.count:
        parser.error(f"the file has only {len(texts):,} different addresses; lower --count")
    keep_to_one_core()
    alone = median([measure(MENPAI, "parse", "--", texts[0]) for _ in range(options.rounds)])
    print(f"menpai parse TEXT: {alone.seconds:.2f} s, {alone.megabytes:.0f} MB")
    with TemporaryDirectory() as name:
        race(texts[: options.count], options.peers, options.rounds, Path(name))
        if options.memory:
            if len(texts) < max(options.rows):
                print(f"The rows repeat after {len(texts):,} addresses.")
            compare_sizes("parse --file", options.rows, partial(parse_rows, texts, Path(name)))


if __name__ == "__main__":
    main()
