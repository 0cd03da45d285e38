"""Which of the words that were not aligned may still deserve a mark. All others are outside.

The final address shows that they are no part of it. It does not show that they are not a wrong
value, another address, a name, a phone or a note, so any sign of those leaves them unknown. The
tagger's word is not enough, since these are the calls that it fails on.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import DamerauLevenshtein

from address_models.labels import Mark
from address_models.tagger.frames import Frame
from menpai.characters import fold, read_alike
from menpai.labelling.matching import sounding_like
from menpai.labelling.parts import Sought, number_in
from menpai.language import cue
from menpai.numbers import to_digits

# The tagger's probability of a mark from which a character is in doubt. While a part of the
# address has not been found, it is somewhere, in words that neither of us knows.
_IN_DOUBT, _IN_DOUBT_IF_A_PART_IS_LOST = 0.02, 0.002
_NUMBER = "(?:<numeral>|[A-Za-z])+"
_PHONE = "1[3-9][0-9]{5,9}|0[0-9]{9,11}"
# A name ends so, and a landmark. So few characters before it are nearly always its own.
_NAMED = (
    "[一-鿿]{2,3}(?:<road_suffix>|<estate_suffix>|<town_suffix>|<village>|<beside>|[省市区县苑])"
)
_DOOR = "<houseno_form>|<cellno_form>|<floorno_form>|<roomno_form>|<sub_number>"
_SPELLED = r"(.)(?=.{0,2}的\1)|(?<=(.)的)\2|(?<=(.).的)\3"


def doubtful(
    frame: Frame, marks: Iterable[Mark], parts: Sequence[Sought], lost: Sequence[Sought]
) -> set[int]:
    """The offsets of the turn's characters that can't be called outside, marked ones too."""
    text = fold(frame.text)
    least = _IN_DOUBT_IF_A_PART_IS_LOST if lost else _IN_DOUBT
    found = {at for at, chance in enumerate(frame.in_a_mark) if chance > least}
    stretches = [mark[:2] for mark in marks] + [mark[:2] for mark in frame.marks]
    stretches += (entity[:2] for entity in frame.entities)
    stretches += _like_a_name(text, parts)
    stretches += (m.span() for form in (_NAMED, _DOOR, _SPELLED) for m in cue(form).finditer(text))
    found.update(at for stretch in stretches for at in range(*stretch))
    for number in cue(f"第?({_NUMBER})(<number_suffix>)?").finditer(text):
        # One that follows a part at once may be the next part.
        reach = 2 if cue("<dash>").match(text, max(number.start() - 1, 0)) else 1
        is_touched = not found.isdisjoint(range(number.start() - reach, number.end()))
        if number[2] or is_touched or _may_matter(number[1], parts, lost):
            found.update(range(*number.span()))
    return found


def _like_a_name(text: str, parts: Sequence[Sought]) -> Iterator[tuple[int, int]]:
    """Two characters that are read as two of a name's are, or one that is being spelled."""
    for part in parts:
        name = min(sorted(part.short_forms or part.whole_forms), key=len, default="")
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
    numbers = (number_in(part.value) for part in parts if part.is_number)
    return any(DamerauLevenshtein.distance(digits, n) <= (len(n) > 2) for n in numbers if n != "1")
