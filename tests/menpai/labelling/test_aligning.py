import pytest
from hypothesis import given
from hypothesis import strategies as st

from address_models.labels import ADDRESS_LABELS
from address_models.marked import MarkedCall, read_call, read_calls, written
from address_models.tagger.context import Said
from address_models.tagger.frames import Frame, Marked
from menpai import InputError
from menpai.labelling.aligning import aligned, label_call
from menpai.labelling.parts import sought_parts

HOME = "湖南省长沙市岳麓区枫林三路208号保利心语3栋2单元1502"


def turns_of(lines):
    return read_call([("", line) for line in lines.split("/")], 2000)


def as_frame(turn):
    """A tagger that is sure of these marks, and that all else is outside."""

    def chances(labels):
        inside = {at for m in turn.marks if labels(m.label) for at in range(m.start, m.end)}
        return [float(at in inside) for at in range(len(turn.text))]

    marks = [Marked(*mark) for mark in turn.marks]
    in_address, in_a_mark = chances(ADDRESS_LABELS.__contains__), chances(bool)
    return Frame(turn.text, marks, in_address=in_address, in_a_mark=in_a_mark)


def labelled(tagged, address=HOME):
    said = [Said(turn.text, turn.speaker) for turn in tagged]
    return aligned(said, list(map(as_frame, tagged)), sought_parts(address))


def unmarked(turns):
    return [turn._replace(marks=(), unknown=()) for turn in turns]


def lines_of(call):
    return "/".join(written(MarkedCall(call.turns, None), "").strip().split("\n")[1:])


@pytest.mark.parametrize(
    ("address", "lines"),
    [
        (HOME, "A: 系{city:长沙}{district:岳麓}{road:枫林三路}{roadno:二百零八号}"),
        (HOME, "A: {road:风林3路}{roadno:两百零八号}{poi:宝利新宇}"),
        (HOME, "A: {poi:保利心语}{houseno:三幢}{cellno:二单元}{roomno:幺五零二}"),
        (HOME, "A: {poi:保利心语}{houseno:三}杠{cellno:二}杠{roomno:1502}"),
        (HOME, "A: {poi:保利}/?: 嗯/A: {poi+:心语}{houseno:三栋}"),
        ("广州市天河区石牌村朝阳大街11巷4号", "A: {subroad:十一巷}{subroadno:四号}"),
        ("广州市天河区石牌村朝阳大街21巷4号", "A: {subroad:廿一巷}{subroadno:四号}"),
        ("中山市横栏镇茂辉工业区益辉二路6号", "A: {devzone:茂辉工业区}{road:益辉二路}"),
        ("佛山市顺德区碧桂园西苑7街16号", "A: {subroad:七街}{subroadno:十六号}"),
        ("重庆市武隆区芙蓉中路60号附5号", "A: {road:芙蓉中路}{roadno:六十号附五号}"),
    ],
)
def test_it_marks_what_the_tagger_does_not_hear(address, lines):
    call = labelled(unmarked(turns := turns_of(lines)), address)
    assert [turn.marks for turn in call.turns] == [turn.marks for turn in turns]
    assert call.new == sum(len(turn.marks) for turn in turns)


@pytest.mark.parametrize(
    "lines",
    [
        "A: {houseno:三栋}{?:四单元}{roomno:一五零二}",
        "A: 唔系{?:一五零三}喎",
        "A: {?:人民南路五号}",
        "A: 电话{?:13800138000}",
        "A: {?:长沙}燃气你好",
        "A: {?:长沙}{city:长沙}{district:岳麓区}",
        "A: {?:枫}树的{?:枫}",
        "A: 一共七十六块",
    ],
)
def test_what_may_deserve_another_mark_is_unknown_and_a_price_is_outside(lines):
    whole = "A: 枫林三路208号保利心语3栋2单元1502/?: 好/?: 好/?: 好/?: 好/"
    call = labelled(unmarked(turns_of(whole + lines)))
    assert call.lost == 0 and lines_of(call).endswith(f"/{lines}")


def test_while_a_number_is_lost_no_number_is_outside():
    call = labelled(turns_of("A: 枫林三路208号保利心语3栋2单元/A: 一共七十六块"))
    assert (call.parts, call.lost) == (6, 1) and "{?:七十六}" in lines_of(call)


@pytest.mark.parametrize(
    ("tagged", "lines"),
    [
        ("A: 我{poi:喺保利心语}", "A: 我{?:喺}{poi:保利心语}"),
        ("A: 保{poi:利心语}{houseno:三栋}", "A: {poi:保利心语}{houseno:三栋}"),
        ("A: {roadno:幺五零二}", "A: {roomno:幺五零二}"),
        ("A: {other:枫林三路208号}", "A: {road:枫林三路}{roadno:208号}"),
        ("A: {road:保利心语}", "A: {poi:保利心语}"),
        ("A: {town:保利心语}/A: {poi:保利心语}", "A: {poi:保利心语}/A: {poi:保利心语}"),
        ("A: 就系{houseno-:三栋}", "A: 就系{houseno:三栋}"),
    ],
)
def test_it_mends_the_taggers_faults(tagged, lines):
    assert lines_of(labelled(turns_of(tagged))) == lines


@pytest.mark.parametrize(
    ("tagged", "lines"),
    [
        ("A: {poi:新保利心语}", "A: {?:新保利心语}"),
        ("A: {houseno:十三栋}", "A: {?:十三栋}"),
        ("A: {community:保利心语}", "A: {?:保利心语}"),
        ("A: 联系{name:覃志勇}", "A: 联系{?:覃志勇}"),
        ("A: 不是{poi-:宝利心语}", "A: 不是{poi?:宝利心语}"),
        ("A: {poi:宝利心语}改{poi:保利心语}", "A: {poi?:宝利心语}改{poi:保利心语}"),
    ],
)
def test_it_does_not_overrule_the_tagger_where_the_address_cannot_tell(tagged, lines):
    assert lines_of(labelled(turns_of(tagged))) == lines


def test_an_address_that_is_another_calls_is_refused():
    with pytest.raises(InputError, match="next to nothing"):
        label_call([("caller", "长沙岳麓区桐梓坡路九号五栋二单元三零一")], HOME)


_WORDS = st.sampled_from(["保利心语", "三栋", "1502", "长沙", *"{}：=#?，二杠 \n\u2028\x85😀啊"])
_TURNS = st.tuples(st.sampled_from(["agent", "caller", None]), st.lists(_WORDS).map("".join))


@given(st.lists(_TURNS, max_size=3))
def test_whatever_is_said_is_read_back_as_it_was_labelled(turns):
    call = label_call([("caller", "枫林三路二百零八号"), *turns], HOME)
    lines = written(marked := MarkedCall(call.turns, HOME), "a\nC: b").strip().split("\n")
    assert list(read_calls([("", line) for line in lines], 2000)) == [marked]
