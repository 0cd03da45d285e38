"""Fixed forms that both models cut wrongly, and whose wording leaves no doubt."""

from address_models.labels import Span
from menpai.gazetteer.listed import listed
from menpai.gazetteer.zones import find_zones
from menpai.language import cue
from menpai.spans import overlap

_NO_MORE = "(?![0-9A-Za-z单楼层栋幢座]|<numeral>|<dash>)"
_ALONE = "(?<![0-9A-Za-z-])(?<!<numeral>)"
_INDOORS = "(?<=[栋幢座楼舍寓元梯门层])"
_AFTER_A_NAME = "(?<=[号学院厦场店区园苑])"
_DOOR_NEXT = r"(?=第?<numeral>|\W|$)"
_PIECE = "(?:[0-9]{1,3}|[A-Z][0-9]?)"
# A pattern's groups are named for their labels, with _2 after one that comes twice.
# Of two forms that overlap, the earlier stands.
_FORMS = (
    f"{_ALONE}(?P<roadno>(?:<ordinal>)?<numeral>+(?:-[0-9]+)?号(?:<sub_number>|院))",
    "(?<=[路街道巷])(?P<roadno>[0-9]+号(?:-[0-9]{1,2}|<ordinal>))(?=<pause>|$)",
    "(?<=[栋幢座楼元])(?P<floorno>[首顶底夹]层|顶楼)",
    # In Guangzhou and Hong Kong, 地下 is the ground floor.
    "(?:(?<=[号栋幢座])|(?<=之.))(?P<floorno>地下室?)(?=<pause>|$)",
    f"(?<=[号栋幢座厦]){_ALONE}(?P<floorno>(?:1-[2-9]|2-3|3-4|4-5|5-6)[楼层])(?=<pause>|$)",
    f"{_INDOORS}(?P<roomno>[0-9]{{1,2}}[A-EG-Z][0-9]{{2}}[室房]?)(?=<pause>|$)",
    "(?P<floorno>(?:地下|负|[Bb](?=[1-5][层Ff]))<numeral>+[层楼Ff])",
    f"{_ALONE}(?P<floorno>[0-9]{{1,3}}[Ff])(?![A-Za-z座栋幢区室])",
    # A wing, as in 东楼 and 南3楼. 万达广场西3楼 may be a floor, and stays as it was written.
    "(?<=[号学院厦场店])(?P<houseno>[东西南北]<numeral>{0,2}楼)",
    f"{_AFTER_A_NAME}(?P<houseno><side><numeral>{{1,2}}[栋幢舍])",
    f"{_ALONE}(?P<houseno><numeral>{{1,3}}(?:舍|号公寓|楼(?=<stair>)))",
    f"(?<=[栋幢座楼号])(?P<cellno><numeral>{{1,2}}(?:梯|门(?=<numeral>))|<cellno_form>){_DOOR_NEXT}",
    f"{_INDOORS}(?P<roomno><roomno_form>)(?![口外对旁])",
    r"(?:(?<=[元层])|(?<=[^号]楼))(?P<roomno><side>门|[左右]手边?)(?=\W|$)",
    f"{_INDOORS}(?P<roomno>[0-9]{{1,4}}[A-EG-Z][室房]?|[A-Z][0-9]{{3,4}}[室房]?)(?=<pause>|$)",
    r"(?<=[号楼层座厦])(?P<roomno>([1-9])[0-9]{2,3}-\2[0-9]{2,3}[室房])",
    # In Chongqing and Sichuan, 3栋12-5 is door 5 on floor 12.
    f"(?:(?<=[栋幢座元])|(?<=号楼))(?P<roomno><numeral>{{1,2}}<dash><numeral>{{1,2}}{_NO_MORE}[室号]?)",
    f"(?<![路街道巷弄栋幢座楼元]){_ALONE}(?P<houseno>{_PIECE})-(?P<cellno>[0-9]{{1,2}})"
    f"-(?P<floorno>[0-9]{{1,2}})-(?P<roomno>[0-9]{{1,4}}{_NO_MORE}[室号]?)",
    # 2-7-2 is a stair, a floor and a door in 沈阳, and a block, a floor and a door in 重庆.
    f"(?<![路街道巷弄]){_ALONE}(?P<roomno>{_PIECE}-[0-9]{{1,2}}-[0-9]{{1,2}}{_NO_MORE}[室号]?)",
    f"(?<=[路街道巷])(?P<roadno>[0-9]+-[0-9]{{1,2}}-[0-9]{{1,2}}{_NO_MORE}号?)",
    "(?:(?<=[^新农][村])|(?<=社区)|(?<=嘎查))(?![^组社队庄]{0,4}<no_hamlet>|村?委|民)"
    "(?:(?P<village_group>(?!第?<numeral>+<village_group_suffix>)(?:<hamlet>|<named_group>(?<!<numeral>.)))"
    f"{_DOOR_NEXT}(?!<numeral>+[期区栋幢座路街巷单]|<numeral>+号楼))?"
    "(?P<village_group_2>第?<numeral>+<village_group_suffix>(?![区团]))?",
    f"{_ALONE}(?P<village_group><numeral>+委)(?P<village_group_2><numeral>+组)?(?![员会托])",
    "(?<=团)(?P<village_group><numeral>+连)",
)


def find_fixed_forms(text: str) -> list[Span]:
    """No two of them overlap."""
    # After a door plate, a zone's name is that of one of its estates.
    spans = [Span(a, b, "devzone") for a, b in find_zones(text) if not text[:a].endswith("号")]
    for pattern in _FORMS:
        for found in cue(pattern).finditer(text):
            groups = (name for name, words in found.groupdict().items() if words)
            forms = [Span(*found.span(name), name.removesuffix("_2")) for name in groups]
            if not any(overlap(form, earlier) for form in forms for earlier in spans):
                spans += forms
    for name in map(Span._make, listed().find(text)):
        # 文三路 is no road of its own in 文三路小学.
        if not any(overlap(name, form) for form in spans) and not cue(
            "<name_ending>|<road_suffix>|[一-龥]{1,2}<estate_suffix>"
            if name.label != "road"
            else "<name_ending>|<road_section>"
        ).match(text, name.end):
            spans.append(name)
    return sorted(spans)


def road_end(text: str, end: int) -> int:
    """Where a road's name that was cut at `end` really ends: 黄埔大道西 is not 黄埔大道."""
    direction = cue("<road_section>|(?<=大道)[东西南北中](?=<pause>|<numeral>+(?:号|$)|$)").match(
        text, end
    )
    return direction.end() if direction else end
