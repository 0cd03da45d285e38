"""Nothing of a written address vanishes, and nothing false passes."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

import menpai


def one_of(words):
    return st.sampled_from(words.split("|"))


PLACES = one_of("杭州市西湖区|北京朝阳区|沈阳铁西区|成都高新区|河北固安县宫村镇|东莞长安镇")
ROADS = one_of("青禾路{}号|望湖大道{}号附{}号|栖霞街{}-{}号|松涛路{}弄{}号|青禾村{}组{}号")
NAMES = one_of("|云岭雅苑|恒远大厦|澄星科技有限公司|翠屏花园{}期")
DOORS = one_of(
    "|{}栋{}单元{}室|{}-{}-{}|{}-{}-{}-{}|{}楼{}门{}|{}幢{}B|{}号楼{}层东户|{}栋{}一{}|{} {} {}"
    "|{}/{}|{}栋{}、{}室|{}#{}"
)
EXTRA = one_of(
    "陶思远|13800001234|[4417]|放门口|(永辉超市对面)|红色{}件|邮编310012|备注：{}点以后送"
    "|空调不制冷|0571-88881234"
)
EXTRAS = st.lists(EXTRA, max_size=3, unique=True)
NUMBER = st.integers(1, 30) | st.integers(101, 999)
NUMBERS = st.lists(NUMBER, min_size=10, max_size=10, unique=True)
WORDS = "青禾|望湖|栖霞|松涛|云岭|恒远|澄星|翠屏|陶思远|永辉|空调|红色|门口|东户"


@settings(max_examples=300)
@given(PLACES, ROADS, NAMES, DOORS, EXTRAS, st.sampled_from([" ", "，", "\n"]), NUMBERS)
def test_nothing_vanishes(place, road, name, door, extras, gap, numbers):
    text = gap.join([place + road + name + door, *extras]).format(*numbers)
    result = menpai.parse(text)
    kept = [result[key] or "" for key in ("formatted", "name", "phone", "note")]
    kept = " ".join([*kept, *result["other_addresses"]])
    said, held = (set(re.findall(rf"\d+|{WORDS}", words)) for words in (text, kept))
    assert said <= held or result["verdict"] != "accept", kept


FALSE = one_of(
    "XX路XX号|青禾路xx号|某某路8号|青禾路8号11栋***|青禾路8号云岭雅苑*栋301|青禾路0号|青禾路几号"
    "|青禾路8号3栋000室|青\ufffd路8号|青禾路8号锟斤拷|青??路8号|青禾路8号\ue000|青🏠路8号"
    "|青禾路8号🏠|青禾路😀8号|那个村|我们村|我们村5组|那个小区3栋301"
)


@settings(max_examples=200)
@given(PLACES, FALSE, st.sampled_from(["", " 陶思远 13800001234", "，放门口"]))
def test_nothing_false_passes(place, detail, extra):
    assert menpai.parse(place + detail + extra)["verdict"] != "accept"


@given(
    st.sampled_from(["北京", "上海", "天津", "重庆"]),
    st.sampled_from(["", "市", " ", "市，"]),
    one_of("石家庄市长安区|苏州昆山市|成都武侯区|河北省廊坊市三河市|义乌市|合肥高新区"),
)
def test_a_conflict_with_a_municipality_never_passes(municipality, joint, place):
    assert menpai.parse(f"{municipality}{joint}{place}青禾路8号")["verdict"] != "accept"
