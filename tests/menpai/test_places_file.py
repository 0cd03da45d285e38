import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from menpai import InputError
from menpai.gazetteer.places_file import read_places

EXAMPLE = Path(__file__).parents[2] / "examples" / "places.csv"
YUHANG = "浙江省杭州市余杭区"
WUCHANG = f"{YUHANG}五常街道"
TWO = [("文一西路", "road", YUHANG, ()), ("翠竹苑", "poi", WUCHANG, ("翠竹小区", "翠竹家园"))]


def entries(path):
    merged = {}
    for entry in read_places(path):
        merged.setdefault((entry.name, entry.label, entry.place.full_name), []).extend(
            entry.aliases
        )
    return [(*key, tuple(aliases)) for key, aliases in merged.items()]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("places") / "places.csv"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return entries(path)

    return read


def test_the_example():
    assert entries(EXAMPLE) == [
        ("文一西路", "road", YUHANG, ()),
        ("文一西路", "road", "浙江省杭州市西湖区", ()),
        ("青禾路", "road", "湖南省长沙市岳麓区", ()),
        ("翠竹苑", "poi", WUCHANG, ("翠竹小区", "翠竹家园")),
        ("枫林村", "community", "湖南省长沙市望城区", ()),
        ("余杭区", "division", YUHANG, ("未来科技城",)),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        'name,division,aliases\n文一西路,杭州余杭,\n翠竹苑,余杭区五常街道,"翠竹小区,翠竹家园"\n',
        "省;市;区县;街道;名称;别名1;别名2\n浙江;杭州;余杭;;文一西路;;\n;杭州;;五常;翠竹苑;翠竹小区;翠竹家园",
        "名称,区划代码,别名\n文一西路,330110000000,无\n翠竹苑,330110005,翠竹小区 翠竹家园\n",
        "所属区县,道路名称,小区名称,别名\n余杭区,文一西路,,\n余杭区/五常街道办事处,,翠竹苑,翠竹小区；翠竹家园",
        "地名表\n\n序号\t名称（必填）\t区划\t别名\r\n1\t文一 西路\t餘杭區\t-\r\n\t\t\t\r\n"
        "2\t翠竹苑\t杭州五常街道\t翠竹小区\r\n3\t翠竹苑\t杭州五常街道\t翠竹家园\r\n合计\t3\t\t\r\n",
    ],
)
def test_layouts_give_one_result(read, text, encoding):
    assert read(text, encoding) == TWO


def test_a_workbook_with_merged_cells_and_several_sheets(tmp_path):
    with Workbook(path := tmp_path / "places.xlsx") as book:
        book.add_worksheet("说明").write("A1", "名称")
        roads = book.add_worksheet("道路")
        roads.write_row("A1", ["区划代码", "道路"])
        roads.merge_range("A2:A3", 330110, None)
        roads.write_column("B2", ["文一西路", "青禾路"])
        estates = book.add_worksheet("小区")
        estates.write_row("A1", ["区划", "小区"])
        estates.write_row("A2", ["杭州五常街道", "翠竹新村"])
    assert entries(path) == [
        ("文一西路", "road", YUHANG, ()),
        ("青禾路", "road", YUHANG, ()),
        ("翠竹新村", "poi", WUCHANG, ()),
    ]


@pytest.mark.parametrize(
    ("name", "kind", "label"),
    [
        ("天府大道北段", "", "road"),
        ("枫林社区", "", "community"),
        ("曹杨二村", "", "poi"),
        ("万达金街", "商场", "poi"),
        ("青禾里", "Road", "road"),
    ],
)
def test_the_kind_is_stated_or_judged_by_the_ending(read, name, kind, label):
    assert read(f"名称,区划,类型\n{name},余杭区,{kind}") == [(name, label, YUHANG, ())]


@pytest.mark.parametrize(
    ("written", "code", "full_name"),
    [
        ("北京市北京市市辖区朝阳区", "", "北京市朝阳区"),
        ("重庆市县奉节县", "", "重庆市奉节县"),
        ("湖北省省直辖县级行政区划仙桃市", "", "湖北省仙桃市"),
        ("东莞", "", "广东省东莞市"),
        ("杭州西湖", "", "浙江省杭州市西湖区"),
        ("富阳市", "", "浙江省杭州市富阳区"),
        ("余杭区乔司街道", "", "浙江省杭州市临平区乔司街道"),
        ("朝阳区", "220104", "吉林省长春市朝阳区"),
        ("杭州市", "330110005", WUCHANG),
    ],
)
def test_divisions_as_lists_write_them(read, written, code, full_name):
    assert read(f"名称,区划,代码\n青禾路,{written},{code}")[0][2] == full_name


@pytest.mark.parametrize(
    ("row", "alias"),
    [(",余杭区,,甲城", "甲城"), ("余杭区,杭州市,,乙城", "乙城"), ("余杭,,区划,丙城", "丙城")],
)
def test_a_division_takes_an_alias(read, row, alias):
    assert read(f"名称,区划,类型,别名\n{row}") == [("余杭区", "division", YUHANG, (alias,))]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("青禾路,杭州市海淀区", "no division is called 杭州市海淀区"),
        ("青禾路,杭州市余航区", "no division is called 杭州市余航区"),
        ("青禾路,朝阳区", "may be 北京市朝阳区, 吉林省长春市朝阳区"),
        ("青禾路,杭州市江干区", "may be 浙江省杭州市上城区, 浙江省杭州市钱塘区"),
        ("青禾路,杭州市", "needs a district or a town"),
        ("青禾路,", "has no division"),
        ("青禾路,,999999", "has the code 999999"),
        ("青禾路,,3.3011E+11", "has the code 3.3011E"),
        ("青禾路,西湖区,330110", f"the code 330110 is {YUHANG}"),
        ("青禾路,余杭区,,河流", "no kind is called 河流"),
        (",余杭区", "neither a name nor an alias"),
        (",余杭区,,道路,青禾大道", "and no name"),
        ("青禾路,余杭区,,,青禾大道,青禾街", "more cells than the header"),
        ("路,余杭区", "at least two characters"),
        (f"{'路' * 201},余杭区", "the limit is 200"),
    ],
)
def test_a_bad_row_is_named(read, row, cause):
    with pytest.raises(InputError, match=f"places.csv, line 3: .*{cause}"):
        read(f"名称,区划,代码,类型,别名\n,余杭区,,,丁城\n{row}\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("表\n名称,备注\n青禾路,新修", "line 2: the header has no column of divisions"),
        ("叫法,区县\n青禾路,余杭区", "line 1: the header has no column of names"),
        ("青禾路,余杭区", "no header"),
        (
            "道路,小区,区县,别名\n青禾路,翠竹苑,余杭区,翠苑",
            "line 2: 翠苑 may be an alias of either",
        ),
    ],
)
def test_a_header_that_will_not_do(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@given(
    st.lists(st.sampled_from([*',,,\n\n"、\0 路', "青禾路", "余杭区", "吉林", "330110", "区划"]))
)
def test_any_rows_are_read_or_refused(read, pieces):
    try:
        found = read("名称,区划,类型,别名,代码\n" + "".join(pieces))
    except InputError as error:
        assert "places.csv" in str(error)
    else:
        assert all(name and place.startswith(YUHANG) for name, _, place, _ in found)


def test_the_settings_name_the_file_and_only_then_are_tables_imported(tmp_path):
    (tmp_path / "places.csv").write_bytes(EXAMPLE.read_bytes())
    (settings := tmp_path / "menpai.yaml").write_text("places: places.csv")
    program = (
        "import sys, menpai_cli.main; from menpai.gazetteer.listed import listed;"
        "print(len(listed().entries('文一西路')), 'menpai.io.tables.reading' in sys.modules)"
    )
    for name, printed in (("", "0 False"), (str(settings), "2 True")):
        env = {**os.environ, "MENPAI_CONFIG": name}
        done = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True)
        assert done.stdout.decode().strip() == printed


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ('出现次数,坐席录入\n翠竹苑,余杭区,"1,234",2.0', (1234, 2, None, None)),
        ("次数,所在道路,门牌号\n翠竹苑,余杭区,１２,文一西路,969", (12, 0, "文一西路", "969号")),
        ("道路,门牌号码\n翠竹苑,余杭区,文一西路,九百六十九号", (None, 0, "文一西路", "969号")),
        ("出现次数,坐席录入\n翠竹苑,余杭区,1.260,2.00E+00", (1260, 2, None, None)),
        # The first release passed over these columns, whatever they held.
        ("count,门牌号\n翠竹苑,余杭区,很多,1-99号", (None, 0, None, None)),
    ],
)
def test_counts_and_an_estates_road(tmp_path, text, facts):
    (path := tmp_path / "places.csv").write_text(f"小区,区划,{text}", "utf-8")
    assert [e[4:] for e in read_places(path) if e.label == "poi"] == [facts]


def test_only_a_counted_row_may_stand_under_a_city(read):
    assert read("名称,区划,出现次数\n青禾路,杭州市,3") == [("青禾路", "road", "浙江省杭州市", ())]
    with pytest.raises(InputError, match="needs a district"):
        read("名称,区划,出现次数\n青禾路,浙江省,3")
