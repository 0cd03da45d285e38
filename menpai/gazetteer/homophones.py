"""Which spellings may be one name, and which of them gives way."""

from itertools import product

from menpai.characters import read_alike, sound_alike, sounds

# More would tell few names apart, and each character with two readings doubles the keys.
_KEYED = 6
_NUMERALS = frozenset("0123456789零〇一二三四五六七八九十")
_LEAST_LEAD, _LEAD_GROWTH = 4, 1.25


def sound_keys(name: str) -> list[str]:
    """Two names that sound alike have one of these in common."""
    return [f"{' '.join(key)}{len(name)}" for key in product(*map(sounds, name[:_KEYED]))]


def are_homophones(first: str, second: str) -> bool:
    """An accent makes 十 of 四, but 四村 and 十村 are two places."""
    return sound_alike(first, second) and all(
        read_alike(a, b)
        for a, b in zip(first, second, strict=True)
        if a != b and {a, b} <= _NUMERALS
    )


def is_far_commoner(weight: float, than: float) -> bool:
    """4 against 1, and 170 against 20: the oftener a spelling comes, the less it is a slip."""
    return weight >= _LEAST_LEAD * than**_LEAD_GROWTH
