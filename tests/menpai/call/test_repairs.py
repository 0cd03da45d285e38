import pytest

from menpai.call.repairs import respelled, ways_to_fit, with_digits, with_piece


@pytest.mark.parametrize(
    ("value", "new", "old", "where", "expected"),
    [
        pytest.param("1502室", "7", "", "最后一位", "1507室", id="the last"),
        pytest.param("1502室", "18", "", "头两位", "1802室", id="the first two"),
        pytest.param("1502室", "7", "", "后头", "1507室", id="后头 is no 头"),
        pytest.param("1809室", "1", "", "倒数第二位", "1819室", id="counted from the end"),
        pytest.param("4360号", "9", "", "第三位", "4390号", id="counted from the start"),
        pytest.param("326号", "5", "", "中间", "356号", id="the middle"),
        pytest.param("1326号", "5", "", "中间", None, id="four digits have no middle"),
        pytest.param("1326号", "5", "2", "中间", "1356号", id="unless the old one is named"),
        pytest.param("708室", "1", "0", "", "718室", id="by the digit that was denied"),
        pytest.param("707室", "1", "7", "", None, id="which may stand twice"),
        pytest.param("23B", "26", "", "", "26B", id="all the digits, beside a letter"),
        pytest.param("1104室", "04", "", "", "1104室", id="a piece that only stresses"),
        pytest.param("12号", "5", "", "第三位", None, id="a place past the end"),
        pytest.param("东户", "5", "", "", None, id="no digits at all"),
    ],
)
def test_digits(value, new, old, where, expected):
    assert with_digits(value, new, old, where) == expected


@pytest.mark.parametrize(
    ("value", "new", "old", "expected"),
    [
        pytest.param("人民南路", "北路", "南路", "人民北路", id="what was denied"),
        pytest.param("湖滨家园", "花园", "", "湖滨花园", id="what is most like it"),
        pytest.param("黄埔大道中", "西", "", "黄埔大道西", id="one direction for another"),
        pytest.param("D座", "B", "", "B座", id="a letter"),
        pytest.param("1栋", "E", "", "E栋", id="a letter that was heard as a digit"),
        pytest.param("湖滨家园", "大厦", "", None, id="nothing like it"),
    ],
)
def test_pieces(value, new, old, expected):
    assert with_piece(value, new, old) == expected


@pytest.mark.parametrize(
    ("name", "character", "wrong", "expected"),
    [
        pytest.param("红林花园", "宏", "", "宏林花园", id="by sound"),
        pytest.param("蓝湖苑", "南", "", "南湖苑", id="through an accent"),
        pytest.param("嘉和家园", "佳", "", "佳和家园", id="the ending is the last resort"),
        pytest.param("鸢都家园", "佳", "", "鸢都佳园", id="but it is one"),
        pytest.param("宏达小区", "宏", "", "宏达小区", id="it was right already"),
        pytest.param("长湖路", "昌", "湖", "昌湖路", id="sound outranks a denial"),
        pytest.param("湘府路", "文", "", None, id="no character fits"),
    ],
)
def test_spellings(name, character, wrong, expected):
    tried = (respelled(name, character, fits) for fits in ways_to_fit(character, wrong))
    assert next(filter(None, tried), None) == expected
