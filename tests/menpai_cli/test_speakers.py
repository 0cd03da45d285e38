import pytest

from menpai import InputError
from menpai.io.transcripts.calls import Utterance
from menpai.io.transcripts.speakers import key_of, roles

ASKS, TELLS, NEITHER = "您好，请问您的地址是哪里？", "我家在青禾路18号", "喂"


def found(said, agents=()):
    return list(roles([Utterance(text, who) for who, text in said.items()], agents).values())


@pytest.mark.parametrize("label", [1, 1.0, "1", "1.0", "spk1", "说话人 １", "SPEAKER_01"])
def test_a_number_is_the_same_however_it_is_written(label):
    assert key_of(label) == "1"


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ({0: ASKS, 1: TELLS}, ["agent", "caller"]),
        ({0: TELLS, 1: ASKS}, ["caller", "agent"]),
        ({0: "李女士，还是送青禾路18号吧？", 1: "对"}, ["agent", "caller"]),
        ({0: ASKS, 1: TELLS, 2: "您稍等，给您登记"}, ["agent", "caller", "agent"]),
        ({0: ASKS, 1: TELLS, 2: NEITHER}, ["agent", "caller", "caller"]),
        ({0: NEITHER, 1: NEITHER}, [None, None]),
        ({0: ASKS}, [None]),
        ({"客户经理": TELLS, " Ｃaller ": ASKS}, ["agent", "caller"]),
        ({"小王": NEITHER, "客户": NEITHER}, ["agent", "caller"]),
    ],
)
def test_the_agent_is_worked_out(said, expected):
    assert found(said) == expected


def test_the_user_overrules():
    assert found({"spk0": ASKS, "spk1": TELLS}, ["1"]) == ["caller", "agent"]
    assert found({"坐席": ASKS, "客户": TELLS}, ["1"]) == ["agent", "caller"]
    with pytest.raises(InputError, match="names none of its speakers, who are 1, 2"):
        found({1: ASKS, 2: TELLS}, ["0"])
