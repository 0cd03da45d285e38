"""The names that a division goes by, besides its official one."""

import re

_PEOPLES = (
    "蒙古|维吾尔|哈萨克|柯尔克孜|塔吉克|锡伯|达斡尔|鄂温克|鄂伦春|朝鲜|土家|布依|哈尼|傈僳|拉祜|纳西|景颇|"
    "仫佬|毛南|仡佬|布朗|撒拉|普米|独龙|裕固|保安|东乡|[回藏苗彝壮满侗瑶白傣黎佤畲水土羌怒各]"
)
_AUTONOMOUS = re.compile(rf"(..+?)(?:(?:{_PEOPLES})族?)*(?:自治([区州县旗])|(?<=族)([乡镇区]))")
_ORDINARY = re.compile(
    "(..+?)(特别行政区|地区|新区|林区|街道办事处|街道办?|镇?办事处|苏木|[省市盟区县旗镇乡])"
)
TOWN_SUFFIXES = (
    re.compile(f"(?:(?:{_PEOPLES})族?)*(?<=族)[乡镇区]|街道|苏木|[镇乡区]"),
    # With nothing after it, a 办事处 is the office itself.
    re.compile("(?:街道|镇)?办事处(?=.)|街道办(?![公事])"),
)

# Counties become districts and towns become 街道, and people keep the word that they knew.
_SUFFIXES = {
    "province": ("省",),
    "city": ("市", "地区"),
    "district": ("区", "县", "市"),
    "town": ("镇", "乡", "街道", "街道办", "街道办事处", "办事处", "镇办事处"),
}


_BANNER = re.compile("(.).+?([左右])翼?([前中后]?旗)")
_FAMILIAR = {
    "内蒙古自治区": "内蒙", "呼和浩特市": "呼市", "哈尔滨市": "哈市", "乌鲁木齐市": "乌市",
    "齐齐哈尔市": "齐市", "锡林郭勒盟": "锡盟", "阿拉善盟": "阿盟", "巴彦淖尔市": "巴盟",
    "乌兰察布市": "乌盟", "呼伦贝尔市": "呼盟", "巴音郭楞蒙古自治州": "巴州",
    "博尔塔拉蒙古自治州": "博州", "克孜勒苏柯尔克孜自治州": "克州",
    "西双版纳傣族自治州": "版纳 版纳州", "湘西土家族苗族自治州": "湘西自治州",
    "香港特别行政区": "香港特区", "澳门特别行政区": "澳门特区",
    "前郭尔罗斯蒙古族自治县": "前郭 前郭县", "喀喇沁左翼蒙古族自治县": "喀左 喀左县",
    "塔什库尔干塔吉克自治县": "塔县", "莫力达瓦达斡尔族自治旗": "莫旗", "达拉特旗": "达旗",
    "准格尔旗": "准旗", "伊金霍洛旗": "伊旗", "达尔罕茂明安联合旗": "达茂旗", "克什克腾旗": "克旗",
    "阿鲁科尔沁旗": "阿旗", "东乌珠穆沁旗": "东乌旗", "西乌珠穆沁旗": "西乌旗", "昆都仑区": "昆区",
    "沙依巴克区": "沙区", "水磨沟区": "水区", "托克托县": "托县", "和林格尔县": "和林县",
    "阜新蒙古族自治县": "阜蒙县", "杜尔伯特蒙古族自治县": "杜蒙县", "浦东新区": "浦东区",
    "滨海新区": "滨海区", "神农架林区": "神农架区",
}  # fmt: skip


def familiar(name: str) -> list[str]:
    """What locals call it: 呼市, 版纳, 科右前旗."""
    banner = name[-1] == "旗" and _BANNER.fullmatch(name)
    return ["".join(banner.groups())] if banner else _FAMILIAR.get(name, "").split()


def stem(name: str) -> str:
    """The name without its suffix or peoples: 延边朝鲜族自治州 is 延边, and 滑县 stays."""
    if len(name) > 2 and name[-1] in "镇乡" and "族" not in name:
        return name[:-1]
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
    """The name with each other suffix of its level: 富阳市 for 富阳区."""
    short = stem(name)
    return [] if short == name else [short + suffix for suffix in _SUFFIXES[level]]
