"""Numbers between speech and writing. Only numbered fields come here, so 文一西路 is safe."""

import re
import unicodedata
from functools import lru_cache

from menpai.language import cue

DEFAULT_SUFFIXES = {
    "village_group": "组",
    "roadno": "号",
    "subroadno": "号",
    "houseno": "栋",
    "cellno": "单元",
    "floorno": "楼",
    "roomno": "室",
}

_SPOKEN_DIGITS = "零幺二三四五六七八九"
_SAME_DIGIT = str.maketrans("〇洞幺要腰妖两拐", "零零一一一一二七")
_TO_ARABIC = str.maketrans("零一二三四五六七八九", "0123456789")
_TO_DIGIT = str.maketrans("一二三四五六七八九", "123456789")
_UNITS = {"十": 10, "百": 100, "千": 1000}
_ONE_FOR_ONE = str.maketrans(
    "零幺一二三四五六七八九０１２３４５６７８９－", "011234567890123456789-"
)
_UNIT = "[一二三四五六七八九]"
_BELOW_100 = f"(?:{_UNIT}?十{_UNIT}?|{_UNIT})"
_BELOW_1000 = f"(?:{_UNIT}百(?:零?{_BELOW_100})?|{_BELOW_100})"
_CARDINAL = re.compile(f"{_UNIT}千(?:零?{_BELOW_1000})?|(?={_UNIT}?[十百]){_BELOW_1000}")
_REPEATED = re.compile("([二三四五])个([零一二三四五六七八九0-9])")
_MISHEARD_SUFFIXES = {
    "houseno": (("(?<=.)[洞动冻]$", "栋"), ("[撞壮状]$", "幢")),
    "cellno": (("[单丹][元员圆园原]$", "单元"),),
}
_LETTERS = str.maketrans("诶欸哎唉必比逼毕币第弟迪滴地帝", "AAAABBBBBDDDDDD")


def to_digits(text: str) -> str:
    """二百零八号 is 208号, 幺五零二 is 1502, and 十二零三 is 1203."""
    text = unicodedata.normalize("NFKC", text).upper().translate(_SAME_DIGIT)
    text = _REPEATED.sub(lambda found: found[2] * int(found[1].translate(_TO_ARABIC)), text)
    text = _CARDINAL.sub(_cardinal, text)
    return cue("(?<=[0-9A-Z])<dash>(?=[0-9A-Z])").sub("-", text.translate(_TO_ARABIC))


def _cardinal(found: re.Match[str]) -> str:
    """Below 10,000. Importing cn2an for this would double the time of `menpai parse`."""
    total, last_unit = 0, 1
    for zero, digit, unit in re.findall("(零?)([1-9]?)([十百千]?)", found[0].translate(_TO_DIGIT)):
        if digit or unit:
            # 一百二 is 120, and 一百零二 is 102.
            last_unit = _UNITS.get(unit) or (1 if zero else last_unit // 10)
            total += int(digit or 1) * last_unit
    return str(total)


def digit_by_digit(text: str) -> str:
    """Each spoken or full-width digit as an ASCII one, and every character in its place."""
    return text.translate(_ONE_FOR_ONE)


@lru_cache(maxsize=4096)
def standard_number(text: str, label: str) -> str:
    """The number in digits or letters, with the usual suffix if it was said with none."""
    text = "".join(text.split())
    for misheard, suffix in _MISHEARD_SUFFIXES.get(label, ()):
        text = re.sub(misheard, suffix, text)
    if label == "houseno":
        text = cue("^<letter_sound>").sub(lambda found: found[0].translate(_LETTERS), text)
    # 8号之一 is written so on the door plate.
    number, joint, extension = text.partition("之")
    number = to_digits(number).removesuffix("#")
    if label == "floorno":
        number = re.sub("(?<=[0-9])F$", "层", number)
    bare = not joint and re.search("[0-9A-Z]$", number)
    return number + joint + extension + (DEFAULT_SUFFIXES[label] if bare else "")


def is_number(text: str, label: str) -> bool:
    """A hamlet shares its field with a group, and 三家村 is a name."""
    if label == "village_group":
        return bool(cue("<numbered_group>").fullmatch(text))
    return label in DEFAULT_SUFFIXES


def is_bare(heard: str, label: str) -> bool:
    """Said with no suffix, so that the one it has is only the usual one."""
    if not is_number(heard, label):
        return False
    return standard_number(heard, label) == to_digits(heard) + DEFAULT_SUFFIXES[label]


def is_well_formed(standard: str) -> bool:
    return bool(cue("<well_formed>").fullmatch(standard))


def bare_number(standard: str) -> str:
    """3 for 3栋 and for 3号楼."""
    return cue("(?:<houseno_suffix>|<roomno_suffix>|单元|[号楼层组队社])$").sub("", standard)


@lru_cache(maxsize=4096)
def label_by_suffix(text: str) -> str | None:
    """The field that a number's suffix settles. 号 settles none."""
    for label in ("houseno", "cellno", "floorno", "roomno", "village_group"):
        if cue(f"第?<number><{label}_suffix>").fullmatch(text):
            return label
    return None


def to_numerals(digits: str) -> str:
    """A number below 100, as it is written in a name: 11 is 十一."""
    tens, units = ("零一二三四五六七八九"[digit] for digit in divmod(int(digits), 10))
    return units if tens == "零" else f"{tens.strip('一')}十{units.strip('零')}"


def to_speech(text: str) -> str:
    """`text` for a synthesiser. Long numbers go digit by digit, with 幺, as on the telephone."""

    def read(found: re.Match[str]) -> str:
        if len(found[0]) > 2 or found[0].startswith("0"):
            return "".join(_SPOKEN_DIGITS[int(digit)] for digit in found[0])
        return to_numerals(found[0])

    return re.sub("[0-9]+", read, re.sub("(?<=[0-9])-(?=[0-9])", "杠", text))
