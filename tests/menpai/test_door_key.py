"""Spellings of one door share a key, and two doors never do."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import menpai
from menpai.numbers import to_numerals, to_speech

ESTATE = "杭州市余杭区文一西路969号翠竹苑"


def key(text):
    return menpai.parse(text)["door_key"]


@pytest.mark.parametrize(
    "spellings",
    [
        [
            ESTATE + door
            for door in ("3幢301", "3栋301室", "三号楼301房", "03栋3楼0301", "3座3层01室")
        ],
        [ESTATE + door for door in ("5-2-301", "5号楼2门301", "五栋二单元三零一")],
        [f"{ESTATE}3栋301", f"{ESTATE}小区3栋301", f"{ESTATE}3栋301 张三 13800001234 放门口"],
        [f"{ESTATE}二期3栋301", f"{ESTATE}2期3栋301"],
        [
            "余杭区文一西路969号",
            "浙江杭州余杭五常街道文一西路九百六十九号",
            "餘杭區文一西路９６９號",
        ],
        ["余杭区文一西路969号", "杭州余杭区余杭经济开发区文一西路969号"],
        ["浙江桐庐县塘源村2组8号", "桐庐县分水镇塘源村二组8号"],
        ["郫县红光大道99号", "成都市郫都区红光大道99号"],
        ["杭州市下城区体育场路5号", "杭州市拱墅区体育场路5号"],
        ["成都高新区天府三街199号", "成都市高新技术产业开发区天府三街199号"],
        ["上海浦东新区张杨路500弄12号301室", "上海浦东新区张杨路500弄12号楼301"],
        ["深圳南山区蔚蓝海岸D栋17A", "深圳南山区蔚蓝海岸d座17楼A室"],
        ["北京朝阳区建国路88号5号楼地下一层", "北京朝阳区建国路88号5号楼B1层"],
        ["杭州西湖区文三路90号301室", "杭州西湖区文三路90号301室澄星科技有限公司"],
    ],
)
def test_spellings_of_one_door_share_a_key(spellings):
    keys = {text: key(text) for text in spellings}
    assert all(keys.values())
    assert len(set(keys.values())) == 1, keys


@pytest.mark.parametrize(
    "doors",
    [
        [
            ESTATE + door
            for door in ("", "3栋301", "3单元301", "3栋4楼301", "3栋1单元301", "3栋301铺")
        ],
        [
            ESTATE + door
            for door in ("1栋11单元101", "11栋1单元101", "1栋1单元1101", "1栋1单元101A")
        ],
        [
            ESTATE + door
            for door in ("3栋3楼东户", "3栋4楼东户", "3栋3楼西户", "3栋3楼1号", "3栋31号")
        ],
        [
            ESTATE + door
            for door in ("一期3栋301", "二期3栋301", "3栋301", "3栋A座301", "3栋B座301")
        ],
        [f"杭州余杭区文一西路969号{block}" for block in ("3号楼", "3号厂房", "3号仓库", "3舍")],
        [
            f"南京玄武区中山路{plate}"
            for plate in ("18号", "18号附2号", "18-2号", "182号", "18号之二")
        ],
        [f"沈阳铁西区兴华北街34号{door}" for door in ("2-7-2", "2栋7单元2室", "2-7-3", "27-2")],
        [f"桐庐县{town}青禾路8号" for town in ("分水镇", "富春江镇", "")],
        [f"深圳宝安区{town}工业路8号" for town in ("西乡街道", "沙井街道")],
        [f"深圳宝安区{town}教师公寓3栋301" for town in ("西乡街道", "沙井街道")],
        [
            f"深圳龙岗区坂田街道{village}2巷15号805"
            for village in ("杨美村", "马安堂社区", "岗头社区")
        ],
        [f"深圳宝安区{town}金海路8号" for town in ("西乡街道", "沙井街道")],
        [f"杭州余杭区{town}统建楼3栋301" for town in ("五常街道", "仓前街道")],
        [f"杭州余杭区{town}第三工业区3栋301" for town in ("五常街道", "仓前街道")],
        [
            f"杭州西湖区文三路{plate}"
            for plate in ("90号", "90号甲", "90号-1", "90号1栋", "(东)90号")
        ],
        [ESTATE + door for door in ("3栋301", "老3栋301", "新3栋301", "3栋南301", "3栋北301")],
        [f"杭州西湖区文三路90号{door}" for door in ("1栋", "1栋夹层", "1栋2楼", "1-2楼")],
        [f"东莞{town}振安路120号" for town in ("长安镇", "虎门镇", "南城街道", "东城街道")],
        [f"{city}鼓楼区中山路18号" for city in ("南京", "福州", "徐州")],
        [f"郑州{zone}科学大道100号" for zone in ("高新区", "经开区", "郑东新区")],
        [f"杭州西湖区文三路90号{shop}" for shop in ("全家便利店", "好再来餐厅")],
    ],
)
def test_two_doors_have_two_keys(doors):
    keys = {text: key(text) for text in doors}
    assert all(keys.values()), keys
    assert len(set(keys.values())) == len(doors), keys


@pytest.mark.parametrize(
    "text",
    [
        "",
        "杭州市余杭区文一西路",
        "朝阳区人民路8号",
        "云南宣威倘塘镇松林村二组",
        "杭州市西湖区全家便利店",
        "杭州市西湖区文三路100号对面的全家便利店",
        "杭州市西湖区XX路8号",
        f"{ESTATE}3栋301室对面",
        f"{ESTATE}3栋3楼左边",
        "杭州市西湖区文三路90号 杭州市西湖区学院路77号",
    ],
)
def test_what_is_no_one_door_has_no_key(text):
    assert key(text) is None


DISTRICTS = [
    ("浙江省杭州市余杭区", "杭州余杭区", "余杭区五常街道"),
    ("成都市郫都区", "四川郫县", "成都郫都区郫筒街道"),
]
# Few values, so that two doors often differ in one of them, or only in where a digit stands.
SMALL = st.sampled_from([1, 2, 11, 12])
DOORS = st.tuples(
    st.sampled_from(DISTRICTS), st.sampled_from(["青禾路", "栖霞街"]), SMALL,
    st.sampled_from(["云岭雅苑", "翠屏花园"]), SMALL, SMALL, SMALL, SMALL,
)  # fmt: skip


def spell(data, door):
    def any_of(*ways):
        return data.draw(st.sampled_from(ways))

    def number(value):
        return any_of(str(value), to_numerals(str(value)))

    districts, road, plate, estate, block, stair, floor, flat = door
    room = f"{floor}{flat:02}"
    return (
        f"{any_of(*districts)}{road}{number(plate)}号{estate}"
        f"{number(block)}{any_of('栋', '幢', '号楼')}{number(stair)}单元"
        f"{any_of('', f'{number(floor)}楼', f'{number(floor)}层')}"
        f"{any_of(room, f'{room}室', f'{room}房', f'{to_speech(room)}室')}"
    )


@settings(max_examples=60)
@given(DOORS, st.data())
def test_any_two_spellings_of_a_door_share_a_key(door, data):
    assert key(spell(data, door)) == key(spell(data, door)) is not None


@settings(max_examples=80)
@given(DOORS, DOORS, st.sets(st.integers(0, 7), min_size=1, max_size=2), st.data())
def test_doors_that_differ_anywhere_never_share_a_key(door, other, changed, data):
    near = tuple(other[at] if at in changed else part for at, part in enumerate(door))
    assert (key(spell(data, door)) == key(spell(data, near))) == (door == near)
