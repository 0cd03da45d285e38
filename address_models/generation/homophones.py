"""Same-sound errors, through pinyin."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

from pypinyin import lazy_pinyin

# Southern accents merge zh/z, ch/c, sh/s, -ng/-n, n/l and f/h.
_MERGED = {"(?<=[zcs])h|(?<=[aei]n)g": "", "^n": "l", "^f": "h"}
_CHANCE_OF_AN_ACCENT = 0.25


def accented(syllable: str) -> str:
    for pattern, replacement in _MERGED.items():
        syllable = re.sub(pattern, replacement, syllable)
    return syllable


class Homophones:
    def __init__(self, texts: Iterable[str]) -> None:
        """A recogniser prefers common characters, so each is as likely as it is in `texts`."""
        self._counts = Counter(re.sub("[^一-鿿]", "", "".join(texts)))
        self._exact: dict[str, list[str]] = defaultdict(list)
        self._loose: dict[str, list[str]] = defaultdict(list)
        for character in self._counts:
            (syllable,) = lazy_pinyin(character)
            self._exact[syllable].append(character)
            self._loose[accented(syllable)].append(character)

    def misheard(self, text: str, rng: Random) -> str:
        """`text` with one or two characters swapped, where they have homophones."""
        characters = list(text)
        # One entry for each character. The library's annotation leaves out that a list will do.
        syllables = lazy_pinyin(text, errors=list)  # type: ignore[arg-type]
        # A suffix such as 区 or 路 is seldom misheard.
        for index in rng.choices(range(max(1, len(text) - 1)), k=rng.choice([1, 1, 2])):
            sound = syllables[index]
            loose = rng.random() < _CHANCE_OF_AN_ACCENT
            alike = self._loose.get(accented(sound)) if loose else self._exact.get(sound)
            if others := [other for other in alike or () if other != text[index]]:
                weights = [self._counts[other] ** 0.5 for other in others]
                (characters[index],) = rng.choices(others, weights)
        return "".join(characters)
