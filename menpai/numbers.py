"""Numbers between speech and writing. Only numbered fields come here, so 文一西路 is safe."""

import re
import unicodedata

from address_models.caches import brief_cache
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
_SAME_DIGIT = str.maketrans("〇洞幺要腰妖两拐", "零零一一一一二七") | {
    ord("廿"): "二十",
    ord("卅"): "三十",
}
CAPITALS = str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千")
_TO_ARABIC = str.maketrans("零一二三四五六七八九", "0123456789")
_TO_DIGIT = str.maketrans("一二三四五六七八九", "123456789")
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_ONE_FOR_ONE = str.maketrans(
    "零幺一二三四五六七八九０１２３４５６７８９－", "011234567890123456789-"
)
_UNIT = "[一二三四五六七八九]"
_BELOW_100 = f"(?:{_UNIT}?十{_UNIT}?|{_UNIT})"
_BELOW_1000 = f"(?:{_UNIT}百(?:零?{_BELOW_100})?|{_BELOW_100})"
_THOUSANDS = f"{_UNIT}千(?:零?{_BELOW_1000})?"
_CARDINAL = re.compile(
    f"{_UNIT}万(?:{_THOUSANDS}|零{_BELOW_1000})|{_THOUSANDS}|(?={_UNIT}?[十百]){_BELOW_1000}"
)
_REPEATED = re.compile("([二三四五2-5])个([零一二三四五六七八九0-9])")
_HALF_CONVERTED = re.compile("[0-9](?=[十百千])|(?<=[十百千])[0-9]+|(?<=[百千]零)[0-9]+")
# 十五十六楼 is two floors, or a slip of the tongue, and so is 三四楼.
_TWO_NUMBERS = re.compile(
    f"^({_UNIT}?十{_UNIT}?)({_UNIT}?十{_UNIT}?)(?!{_UNIT})|^([一两二三四五六七八])({_UNIT})(?=[楼层])"
)
_MISHEARD_SUFFIXES = {
    "roadno": (("好$", "号"), ("[付副]", "附"), ("龙$", "弄")),
    "subroadno": (("好$", "号"), ("[付副]", "附")),
    "houseno": (
        ("(?<=.)[洞动冻]$", "栋"),
        ("[撞壮状]$", "幢"),
        ("(?<=.)[做坐]$", "座"),
        ("[搂漏]$", "楼"),
    ),
    "cellno": (("[单丹][元员圆园原]$", "单元"), ("(?:门儿|们)$", "门"), ("(?<=.)单$", "单元")),
    "floorno": (("漏$", "楼"), ("曾$", "层"), ("^付", "负")),
    "roomno": (("(?<=<numeral>)[事式市是]$", "室"), ("^[付副]", "附")),
    "village_group": (("(?<=<numeral>)祖$", "组"),),
}
_LETTERS = str.maketrans("诶欸哎唉必比逼毕币第弟迪滴地帝", "AAAABBBBBDDDDDD")
_LETTER = "(?:^|(?<=<numeral>))(?!第<numeral>)<letter_sound>(?=<numeral>|<number_suffix>$|$)"
# A name's own numerals stay: 李四屯, 三教楼, 文昌12舍.
_NAME_FIRST = {
    "houseno": r"(?!<side>|<ordinal>|[第新老内腰妖要拐洞廿卅])(?!<numeral>)[一-鿿]+?(?=<number>|$)"
    r"|第?<numeral>+[^\W号栋幢座楼0-9A-Z]{1,3}(?<!<numeral>)楼$",
    "village_group": "(?!第?<numeral>+(?:<village_group_suffix>|区|$))"
    ".+?(?=第?<numeral>+<village_group_suffix>$|$)",
}
# Roads that are named after a date. Any other number in a road's name is a cardinal.
_DATES = {
    "81": "八一",
    "51": "五一",
    "54": "五四",
    "71": "七一",
    "61": "六一",
    "38": "三八",
    "27": "二七",
}


def to_digits(text: str) -> str:
    """The text with spoken numbers in digits: 208号 for 二百零八号, 1502 for 幺五零二."""
    text = unicodedata.normalize("NFKC", text).upper().translate(CAPITALS)
    text = re.sub("(?<=[0-9A-Z])一(?=[0-9A-Z])", "-", text).translate(_SAME_DIGIT)
    text = _REPEATED.sub(lambda found: found[2] * int(found[1].translate(_TO_ARABIC)), text)
    text = _CARDINAL.sub(_cardinal, _HALF_CONVERTED.sub(_spelled, text))
    return cue("(?<=[0-9A-Z])<dash>(?=[0-9A-Z])").sub("-", text.translate(_TO_ARABIC))


def is_one_number(numerals: str) -> bool:
    """Whether the numerals make one number, as 一百三十六 do and 十八三 do not."""
    spelled = _HALF_CONVERTED.sub(_spelled, numerals.translate(_SAME_DIGIT))
    return bool(_CARDINAL.fullmatch(spelled))


def _spelled(found: re.Match[str]) -> str:
    if len(found[0]) > 3:
        return found[0]
    hundreds, rest = divmod(int(found[0]), 100)
    gap = "零" if rest and (found[0][0] == "0" or (hundreds and rest < 10)) else ""
    head = f"{to_numerals(str(hundreds))}百" if hundreds else ""
    return head + gap + (to_numerals(str(rest)) if rest else "")


def _cardinal(found: re.Match[str]) -> str:
    """Below 100,000. Importing cn2an would double the time of `menpai parse`."""
    total, last_unit = 0, 1
    for zero, digit, unit in re.findall(
        "(零?)([1-9]?)([十百千万]?)", found[0].translate(_TO_DIGIT)
    ):
        if digit or unit:
            # 一百二 is 120, and 一百零二 is 102.
            last_unit = _UNITS.get(unit) or (1 if zero else last_unit // 10)
            total += int(digit or 1) * last_unit
    return str(total)


def closed_up(text: str) -> str:
    """Without its spaces. One between two numbers in digits is a dash: 3 502 is not 3502."""
    return "".join(re.sub(r"(?<=[0-9])\s+(?=[0-9])", "-", text).split())


def digit_by_digit(text: str) -> str:
    """Each spoken or full-width digit as an ASCII one, and every character in its place."""
    return text.translate(_ONE_FOR_ONE)


@brief_cache(4096)
def standard_number(text: str, label: str) -> str:
    """The number in digits or letters, with the usual suffix if it was said with none."""
    text = closed_up(text)
    for misheard, suffix in _MISHEARD_SUFFIXES.get(label, ()):
        text = cue(misheard).sub(suffix, text)
    if label in ("houseno", "cellno", "floorno", "roomno"):
        text = cue(_LETTER).sub(lambda found: found[0].translate(_LETTERS), text)
    if label in ("houseno", "cellno", "floorno"):
        text = _TWO_NUMBERS.sub(lambda found: "、".join(filter(None, found.groups())), text)
    named = label in _NAME_FIRST and cue(_NAME_FIRST[label]).match(text)
    name = named[0] if named else ""
    # 8号之一 is written so on the door plate, and 门洞 has no zero.
    number, *rest = re.split("(之|门洞)", text[len(name) :], maxsplit=1)
    number = to_digits(number).removesuffix("#")
    if label == "floorno":
        number = re.sub("(?<=[0-9])F$", "层", number)
    return name + number + ("".join(rest) or _unsaid_suffix(number, label))


def _unsaid_suffix(number: str, label: str) -> str:
    """What the numbers of 2-7-2 count differs from city to city, so it gets none."""
    if label == "roomno" and cue("<side>").fullmatch(number):
        return "户"
    is_letter = label in ("houseno", "cellno") and cue("<side>|<ordinal>").fullmatch(number)
    is_bare = is_letter or re.search("(?<!号-)(?<!号-[0-9])[0-9A-Z]$", number)
    return DEFAULT_SUFFIXES[label] if is_bare and number.count("-") < 2 else ""


@brief_cache(4096)
def is_well_formed(standard: str, label: str = "roadno") -> bool:
    return bool(cue(f"<{label}_value>").fullmatch(standard))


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


def bare_number(standard: str) -> str:
    """The value without its suffix: 3 for 3号楼. One with no number (东户) stays whole."""
    suffixes = "<houseno_suffix>|<cellno_suffix>|<roomno_suffix>|<village_group_suffix>|[号楼层门]"
    return cue(f"(?:(?<=[0-9A-Z])|(?<=<ordinal>))(?:{suffixes})$").sub("", standard)


@brief_cache(4096)
def label_by_suffix(text: str) -> str | None:
    """The field that a number's wording settles. 号 and 门 settle none."""
    for label in ("houseno", "cellno", "floorno", "roomno", "village_group"):
        if cue(f"第?<number><{label}_suffix>|<{label}_form>").fullmatch(text):
            return label
    return None


def spelled_road(name: str) -> str:
    """Recognisers write 81路 for 八一路, and 文1西路 for 文一西路. 6号大街 and 104国道 stay."""

    def spelled(found: re.Match[str]) -> str:
        if found.start():
            return to_numerals(found[0]) if len(found[0]) == 1 else found[0]
        return _DATES.get(found[0], found[0])

    number = "(?<![0-9A-Za-z])[1-9][0-9]?(?=(?:<side>?(?:路|大?街|大道)|[纬经马环]路)$)"
    return cue(number).sub(spelled, name)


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
