"""The names that a division goes by, besides its official one."""

import re

_PEOPLES = (
    "蒙古|维吾尔|哈萨克|柯尔克孜|塔吉克|锡伯|达斡尔|鄂温克|鄂伦春|朝鲜|土家|布依|哈尼|傈僳|拉祜|纳西|景颇|"
    "仫佬|毛南|仡佬|布朗|撒拉|普米|独龙|裕固|保安|东乡|[回藏苗彝壮满侗瑶白傣黎佤畲水土羌怒各]"
)
_AUTONOMOUS = re.compile(rf"(..+?)(?:(?:{_PEOPLES})族?)*(?:自治([区州县旗])|(?<=族)([乡镇区]))")
_ORDINARY = re.compile("(..+?)(特别行政区|地区|新区|林区|街道|苏木|[省市盟区县旗镇乡])")
TOWN_SUFFIX = re.compile(f"(?:(?:{_PEOPLES})族?)*(?<=族)[乡镇区]|街道|苏木|[镇乡区]")

# Counties become districts and towns become 街道, and people keep the word that they knew.
_SUFFIXES = {
    "province": ("省",),
    "city": ("市", "地区"),
    "district": ("区", "县", "市"),
    "town": ("镇", "乡", "街道"),
}


def stem(name: str) -> str:
    """The name without its suffix or peoples: 延边朝鲜族自治州 is 延边, and 滑县 stays."""
    autonomous = ("族" in name or "自治" in name) and _AUTONOMOUS.fullmatch(name)
    found = autonomous or _ORDINARY.fullmatch(name)
    return found[1] if found else name


def shortened(name: str) -> list[str]:
    """Regular short forms that keep a suffix: 延边州, 广西自治区, 三江县."""
    found = ("族" in name or "自治" in name) and _AUTONOMOUS.fullmatch(name)
    if not found:
        return []
    if found[3]:
        return [found[1] + found[3]]
    return [f"{found[1]}自治{found[2]}", found[1] + found[2].replace("区", "省")]


def with_other_suffixes(name: str, level: str) -> list[str]:
    """富阳市 for 富阳区, and 武康镇 for 武康街道."""
    short = stem(name)
    return [] if short == name else [short + suffix for suffix in _SUFFIXES[level]]
