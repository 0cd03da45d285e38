"""Learn how names are spelled, and which word to spell each character by.

    python scripts/compile_spellings.py --labelled aplt/train.txt --labelled ccks2021/train.conll \\
        --raw ccks2021-masked.txt --raw companies.txt --names place-names.txt

Counts of one to three characters come from the names in those files, from the gazetteer's towns,
and from the dictionary of the PyPI package jieba (MIT), which also gives the words.
"""

import argparse
import gzip
import math
import re
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from address_models.corpora import read_addresses
from address_models.generation.retelling import our_calls
from address_models.labels import Example
from menpai import models
from menpai.characters import readings
from menpai.gazetteer.table import gazetteer
from menpai.spelling.likelihood import COUNTS, NAMES, padded
from menpai.spelling.speech import WORDS

_PLAIN = re.compile("[一-鿿]{2,12}")
_COMMON_WORD, _LEAST_COUNT, _LONGEST_ADDRESS = 40, 2, 60
# jieba's tags for the everyday kinds of word, and for people, who spell nothing.
_CLEAR, _PERSON = ("n", "v", "a", "vn", "an", "t", "s", "f"), "nr"


def dictionary() -> Iterator[tuple[str, int, str]]:
    for line in files("jieba").joinpath("dict.txt").read_text("utf-8").splitlines():
        word, count, kind = line.split()
        if _PLAIN.fullmatch(word):
            yield word, int(count), kind


def names(options: argparse.Namespace) -> Counter[str]:
    examples = [example for path in options.labelled for example in read_addresses(path)]
    raw = {line[:_LONGEST_ADDRESS] for path in options.raw for line in _lines(path)}
    cuts = zip(sorted(raw), models.parser().parse_many(sorted(raw)), strict=True)
    examples += [Example(text, tuple(spans)) for text, spans in cuts]
    found = Counter(
        text[a:b] for text, spans in examples for a, b, label in spans if label in NAMES
    )
    found.update(line for path in options.names for line in _lines(path))
    found.update(division.name for division in gazetteer().divisions)
    return found


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").split()


def counts(found: Counter[str]) -> Counter[str]:
    """A name that one city has a thousand orders for is not a thousand times as usual."""
    grams: Counter[str] = Counter()
    weighed = [(padded(n), 1 + int(math.log2(c))) for n, c in found.items() if _PLAIN.fullmatch(n)]
    weighed += [
        (w, _LEAST_COUNT) for w, count, _ in dictionary() if count >= _COMMON_WORD and len(w) == 2
    ]
    for text, weight in weighed:
        for length in (1, 2, 3):
            for start in range(len(text) - length + 1):
                grams[text[start : start + length]] += weight
    return Counter({g: n for g, n in grams.items() if n >= _LEAST_COUNT or len(g) == 1})


def words(grams: Counter[str]) -> dict[str, str]:
    """The commonest word that no likelier word sounds like, and whose halves sound different.

    One that callers in the marked calls spell by counts for more.
    """
    best: dict[str, tuple[float, str]] = {}
    spoken = "\n".join(
        turn.text
        for call in our_calls()
        for turn in call
        if any(m.label == "char" for m in turn.marks or ())
    )
    by_sound: dict[tuple[frozenset[str], ...], int] = {}
    for word, count, kind in sorted(dictionary(), key=lambda entry: -entry[1]):
        sound = tuple(map(readings, word))
        is_shadowed = by_sound.setdefault(sound, count) > count
        if len(word) == len(set(sound)) == 2 and not kind.startswith(_PERSON):
            worth = count * (1 if kind in _CLEAR else 0.1) * (0.1 if is_shadowed else 1)
            # The dictionary counts newspapers and novels, where 嘉靖 is commoner than 嘉宾.
            worth *= 1 + 20 * sum(spoken.count(f"{word}的{c}") for c in word)
            for character in filter(grams.__contains__, word):
                best[character] = max(best.get(character, (0, "")), (worth, word))
    return {character: word for character, (_, word) in best.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--labelled", "--raw", "--names"):
        parser.add_argument(option, type=Path, action="append", default=[])
    grams = counts(names(parser.parse_args()))
    table = "".join(f"{gram}\t{count}\n" for gram, count in sorted(grams.items()))
    Path(str(COUNTS)).write_bytes(gzip.compress(table.encode(), mtime=0))
    lines = (f"{character}\t{word}\n" for character, word in sorted(words(grams).items()))
    Path(str(WORDS)).write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
