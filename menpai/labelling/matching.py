"""Every stretch of a speaker's words that could be a part of the address, by sound or by number."""

from collections.abc import Iterator
from typing import NamedTuple

from menpai.characters import read_alike, sound_alike, sounds
from menpai.gazetteer.table import LEVELS
from menpai.labelling.parts import Sought, number_in
from menpai.labelling.voices import Voice
from menpai.language import cue
from menpai.numbers import label_by_suffix, standard_number, to_digits

# How much each thing that agrees tells, on the scale of `weighing`.
_SAME, _READ_ALIKE, _BY_ACCENT, _SHORTENED = 2.0, 1.2, 0.7, -0.3
_DIGIT, _ITS_OWN_SUFFIX, _ANY_SUFFIX, _MISHEARD_SUFFIX = 1.5, 2.5, 1.2, -0.5
_INNER_SUFFIX = 1.0
# 十七号 is sooner a day than a floor, and 四零四门口 is the door of 四零四.
_UNLIKELY = {("floorno", "号"), ("floorno", "门"), ("roomno", "门"), ("roadno", "门")}
# 一千二百三十四号楼 is so much longer than 1234栋.
_LONGER_IF_SPOKEN = 5
_AS_DIGIT = {each: to_digits(each)[0] for each in "零〇洞一幺要腰妖二两三四五六七拐八九十廿卅"}


class Match(NamedTuple):
    start: int
    end: int
    part: Sought
    likeness: float
    # It has its suffix, so where it ends is plain.
    is_whole: bool
    # It is more than a homophone.
    is_exact: bool = True


def matches(voice: Voice, part: Sought) -> Iterator[Match]:
    if part.is_number:
        yield from _numbers(voice, part)
    for form in sorted(part.whole_forms | part.short_forms):
        is_whole = form in part.whole_forms
        for start in sounding_like(voice.text, form):
            end = start + len(form)
            said = voice.text[start:end]
            if is_whole and part.label in LEVELS and not _is_its_suffix(said[-1], form, part):
                continue
            likeness = sum(map(_likeness, said, form)) + (0 if is_whole else _SHORTENED)
            yield Match(start, end, part, likeness, is_whole, said == form)


def _is_its_suffix(said: str, form: str, division: Sought) -> bool:
    """Whether a sound may be the division's own suffix: 杭州是 for 杭州市."""
    return said == form[-1] or (form == division.value and read_alike(said, form[-1]))


def sounding_like(text: str, name: str) -> Iterator[int]:
    """The start of each stretch that sounds like `name`."""
    opening = sounds(name[0])
    for start, character in enumerate(text):
        if not opening.isdisjoint(sounds(character)) and sound_alike(
            text[start : start + len(name)], name
        ):
            yield start


def _likeness(heard: str, written: str) -> float:
    if heard == written or to_digits(heard) == to_digits(written):
        return _SAME
    return _READ_ALIKE if read_alike(heard, written) else _BY_ACCENT


def _numbers(voice: Voice, part: Sought) -> Iterator[Match]:
    text, wanted = voice.text, number_in(part.value)
    longest = len(part.value) + _LONGER_IF_SPOKEN
    for start in (at for at in range(len(text)) if _may_open(text[at : at + 2], wanted[0])):
        for end in range(start + 1, min(start + longest, len(text)) + 1):
            standard = standard_number(said := text[start:end], part.label)
            suffix = _suffix(said, standard, part) if number_in(standard) == wanted else None
            # After a pause, 好 and 是 are words of their own.
            if suffix is not None and not (suffix == _MISHEARD_SUFFIX and voice.is_break(end - 1)):
                yield Match(start, end, part, _DIGIT * len(wanted) + suffix, suffix > 0)


def _may_open(words: str, first: str) -> bool:
    """A quick test that every reading of a number passes, given its first character."""
    if (
        words[0] == "第"
        or words[1:] == "个"
        or first in (words[0].upper(), _AS_DIGIT.get(words[0]))
    ):
        return True
    return not first.isdigit() and (
        sound_alike(words[0], first) or bool(cue("<letter_sound>").match(words))
    )


def _suffix(said: str, standard: str, part: Sought) -> float | None:
    """How much the number's suffix tells, or None if it is another field's."""
    if to_digits(said).removeprefix("第") == number_in(standard):
        # A form such as 18号附2 has its suffix inside it.
        return _INNER_SUFFIX if cue("[0-9][一-鿿]").search(number_in(standard)) else 0
    if not standard.endswith(said[-1]):
        return _MISHEARD_SUFFIX
    if (label := label_by_suffix(standard)) is None:
        is_unlikely = (part.label, said[-1]) in _UNLIKELY and not part.value.endswith(said[-1])
        return None if is_unlikely else _ANY_SUFFIX
    return _ITS_OWN_SUFFIX if label == part.label or standard == part.value else None
