"""What recognisers and keyboards write, put right before anything reads it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from menpai.language import cue
from menpai.numbers import CAPITALS, is_one_number, to_digits

_TAG = r"<\|[\w/ -]{0,24}\|>|<unk>|[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe0e\ufe0f\ufeff]"
# SenseVoice puts these around an utterance, for the mood and for sounds.
_MOOD = "[😊😔😡😰🤢😮🎼👏😀😭🤧😷❓]"
_EMOJI = re.compile("[\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff\u20e3\U0001f000-\U0001faff]")
_DIGIT = "[0-9０-９零〇一二三四五六七八九幺]"
_MOBILE = f"(?<!{_DIGIT})[1１一幺] ?[3-9三四五六七八九](?: ?{_DIGIT}){{9}}(?! ?[0-9])"
_SUFFIX = "(?:号|[栋幢座室弄组楼层]|单元)"
_CAPITAL = "[壹贰叁肆伍陆柒捌玖拾佰仟]"
# A recogniser that sets words apart leaves at least this many, of about this length at most.
_FEWEST_WORDS, _LONGEST_WORDS = 4, 2.6


class Cleaned(NamedTuple):
    """`starts` and `ends` hold, for each character of `text`, where it came from."""

    text: str
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    # An emoji stood among the words, perhaps in the place of one.
    had_emoji: bool = False

    def given(self, start: int, end: int) -> tuple[int, int]:
        """A stretch of `text`, as offsets into the text as it was given."""
        if start < end:
            return self.starts[start], self.ends[end - 1]
        offset = self.ends[start - 1] if start else 0
        return offset, offset


def clean(text: str) -> Cleaned:
    """Without tags, emoji or the spaces inside words, and with numbers in one script."""
    cleaned = Cleaned(text, tuple(range(len(text))), tuple(range(1, len(text) + 1)))
    cleaned = _replaced(cleaned, re.compile(_TAG), _nothing)
    cleaned = _replaced(cleaned, re.compile(rf"^\s*{_MOOD}+|{_MOOD}+(?=[\s。.！？]*$)"), _nothing)
    cleaned = cleaned._replace(had_emoji=bool(_EMOJI.search(cleaned.text)))
    cleaned = _replaced(cleaned, _EMOJI, _nothing)
    if " " in cleaned.text:
        cleaned = _closed_up(cleaned)
    for pattern, rewrite in _REWRITES:
        cleaned = _replaced(cleaned, cue(pattern), rewrite)
    return cleaned


def _closed_up(cleaned: Cleaned) -> Cleaned:
    """A space between two numbers stays, unless they are one: 一百 三十 六, 幺 五 零 二."""
    words = cleaned.text.split()
    is_cut = len(words) >= _FEWEST_WORDS and any(map(cue("(?!<numeral>)[一-鿿]").fullmatch, words))
    is_cut &= len("".join(words)) <= _LONGEST_WORDS * len(words)
    cleaned = _replaced(cleaned, re.compile(_MOBILE), lambda found: found[0].replace(" ", ""))
    cleaned = _replaced(cleaned, cue("(?<!<numeral>)<numeral>+(?: <numeral>+)+"), _one_number)
    cleaned = _replaced(
        cleaned,
        cue(f"(?:(?<=<numeral>)|(?<=[A-Z])) (?={_SUFFIX}(?!码))|(?<=号) (?=楼(?![一-鿿]))"),
        _nothing,
    )
    between_words = "(?<=[一-鿿0-9A-Z])(?:(?<!<numeral>) | (?!<numeral>))(?=[一-鿿0-9A-Z])"
    if is_cut:
        cleaned = _replaced(cleaned, cue(between_words), _nothing)
    return cleaned


def _one_number(found: re.Match[str]) -> str:
    first, *others = pieces = found[0].split(" ")
    # 3 2 1 may be a block, a stair and a door.
    is_typed = found[0].isascii() and "0" not in pieces and len(pieces) < _FEWEST_WORDS
    if not is_typed and all(cue(_DIGIT).fullmatch(piece) for piece in pieces):
        return "".join(pieces)
    numbers = [first]
    for piece in others:
        if is_one_number(numbers[-1] + piece):
            numbers[-1] += piece
        else:
            numbers.append(piece)
    return " ".join(numbers)


def _nothing(_: re.Match[str]) -> str:
    return ""


_REWRITES: tuple[tuple[str, Callable[[re.Match[str]], str]], ...] = (
    ("(?<=[0-9])(?:一|[—–－―_]+|-{2,})(?=[0-9])", lambda _: "-"),
    (
        f"{_CAPITAL}(?:{_CAPITAL}|零)+(?={_SUFFIX}|$)|(?<=[路街道巷号栋幢元]){_CAPITAL}(?={_SUFFIX})",
        lambda found: found[0].translate(CAPITALS),
    ),
    # 3百46 and 幺603.
    (
        "(?<![0-9])(?:[1-9][百千]|[一二两三四五六七八九][百千](?=零?[0-9]))(?:零?[0-9]|[十百])*(?=号|[栋幢室弄]|$)"
        "|(?<!<numeral>)幺[0-9]+|(?<![0-9])[0-9]{1,3}幺[0-9]*(?!<numeral>)",
        lambda found: to_digits(found[0]),
    ),
)


def _replaced(
    cleaned: Cleaned, pattern: re.Pattern[str], rewrite: Callable[[re.Match[str]], str]
) -> Cleaned:
    if not pattern.search(cleaned.text):
        return cleaned
    text, starts, ends, done = "", list[int](), list[int](), 0
    for found in pattern.finditer(cleaned.text):
        new = rewrite(found)
        sources = [(index, index) for index in range(done, found.start())]
        sources += _sources(found, new)
        text += cleaned.text[done : found.start()] + new
        starts += [cleaned.starts[first] for first, _ in sources]
        ends += [cleaned.ends[last] for _, last in sources]
        done = found.end()
    return cleaned._replace(
        text=text + cleaned.text[done:],
        starts=(*starts, *cleaned.starts[done:]),
        ends=(*ends, *cleaned.ends[done:]),
    )


def _sources(found: re.Match[str], new: str) -> list[tuple[int, int]]:
    """For each new character, the first and the last old one that it stands for."""
    if new.replace(" ", "") != found[0].replace(" ", ""):
        one_for_one = [(index, index) for index in range(*found.span())]
        whole = [(found.start(), found.end() - 1)] * len(new)
        return one_for_one if len(new) == len(one_for_one) else whole
    old = iter(range(*found.span()))
    kept = (next(index for index in old if found.string[index] == character) for character in new)
    return [(index, index) for index in kept]
