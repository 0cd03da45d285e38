"""Rebuild menpai/data/talk.tsv, which tells a remark from the name of a place.

    python scripts/compile_talk.py --talk no-address-chat.txt --names place-names.txt \
        --corpora aplt/train.txt ccks2021/train.conll --calls address_models/data/calls/*.txt

A row is a character, or $ after one that ends a clause, and the logarithm of how much likelier it
is in talk than in a name. The two are a naive Bayes model.
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from address_models.corpora import read_addresses
from menpai.written.talk import features

TARGET = Path(__file__).parent.parent / "menpai/data/talk.tsv"
NAMES = ("poi", "subpoi", "person", "road", "community")
MARK = re.compile(r"\{([a-z_]+)[^:}]*:([^}]*)\}")
FEWEST, PRIOR_COUNT, STRONGEST = 5, 2, 4.0


def lines(paths: Iterable[Path]) -> Iterator[str]:
    return (line for path in paths for line in path.read_text("utf-8").splitlines())


def counted(texts: Iterable[str]) -> Counter[str]:
    clauses = {clause for text in texts for clause in re.findall("[一-鿿]{2,}", text)}
    return Counter(feature for clause in clauses for feature in features(clause))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--talk", "--names", "--corpora", "--calls"):
        parser.add_argument(option, type=Path, nargs="+", required=True)
    files = parser.parse_args()
    turns = [line for line in lines(files.calls) if line.startswith("C")]
    examples = (example for path in files.corpora for example in read_addresses(path))
    chunks = [e.text[a:b] for e in examples for a, b, label in e.spans if label in NAMES]
    marked = [words for turn in turns for label, words in MARK.findall(turn) if label in NAMES]
    talk = counted([*lines(files.talk), *(turn for turn in turns if "{" not in turn)])
    names = counted([*lines(files.names), *chunks, *marked])
    share = talk.total() / (talk.total() + names.total())
    rows = []
    for feature, count in sorted((talk + names).items()):
        odds = (talk[feature] / share + PRIOR_COUNT) / (names[feature] / (1 - share) + PRIOR_COUNT)
        if count >= FEWEST:
            rows.append(f"{feature}\t{max(-STRONGEST, min(math.log(odds), STRONGEST)):.1f}\n")
    TARGET.write_text("".join(rows), "utf-8")
    print(f"{TARGET}: {len(rows)} rows")


if __name__ == "__main__":
    main()
