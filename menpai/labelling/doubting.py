"""Which of the words that were not aligned may still deserve a mark. All others are outside.

The final address shows that they are no part of it. It does not show that they are not a wrong
value, another address, a name, a phone or a note, so any sign of those leaves them unknown.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import DamerauLevenshtein

from address_models.tagger.frames import Frame
from menpai.characters import fold, read_alike
from menpai.labelling.matching import sounding_like
from menpai.labelling.parts import Sought
from menpai.language import cue
from menpai.numbers import bare_number, to_digits

# The tagger's probability of a mark from which a character is in doubt. While a part of the
# address has not been found, it is somewhere, in words that neither of us knows.
_IN_DOUBT, _IN_DOUBT_IF_A_PART_IS_LOST = 0.02, 0.002
_NUMBER = "(?:<numeral>|[A-Za-z])+"
_PHONE = "1[3-9][0-9]{5,9}|0[0-9]{9,11}"


def doubtful(frame: Frame, parts: Sequence[Sought], lost: Sequence[Sought]) -> set[int]:
    """The offsets of the turn's characters that can't be called outside."""
    text = fold(frame.text)
    least = _IN_DOUBT_IF_A_PART_IS_LOST if lost else _IN_DOUBT
    found = {at for at, chance in enumerate(frame.in_a_mark) if chance > least}
    stretches = [mark[:2] for mark in frame.marks] + [entity[:2] for entity in frame.entities]
    stretches += _like_a_name(text, parts)
    found.update(at for stretch in stretches for at in range(*stretch))
    for number in cue(f"({_NUMBER})(<number_suffix>)?").finditer(text):
        inside = range(*number.span())
        if number[2] or not found.isdisjoint(inside) or _may_matter(number[1], parts, lost):
            found.update(inside)
    return found


def _like_a_name(text: str, parts: Sequence[Sought]) -> Iterator[tuple[int, int]]:
    """Two characters that are read as two of a name's are, or one that is being spelled."""
    for part in parts:
        name = min(part.short_forms or part.whole_forms, key=len, default="")
        for pair in map("".join, pairwise(name)):
            for at in sounding_like(text, pair):
                if read_alike(text[at : at + 2], pair):
                    yield at, at + 2
        for at, character in enumerate(text):
            if character in name and "的" in text[max(at - 1, 0) : at + 2]:
                yield at, at + 1


def _may_matter(said: str, parts: Sequence[Sought], lost: Sequence[Sought]) -> bool:
    """A phone, a slip of one digit from a number of the address, or one that was not found."""
    digits = to_digits(said)
    if cue(_PHONE).fullmatch(digits) or any(part.is_number for part in lost):
        return True
    numbers = (bare_number(part.value) for part in parts if part.is_number)
    return any(DamerauLevenshtein.distance(digits, n) <= (len(n) > 2) for n in numbers if n != "1")
