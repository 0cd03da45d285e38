import subprocess
import sys

import pytest
from hypothesis import given

import menpai
from menpai.call.state import CallState
from menpai.call.step import step, summarise
from menpai.gazetteer.table import gazetteer
from tests.menpai.talk import assert_sound, storable
from tests.running import ADDRESS, CALL


def test_a_field_says_where_it_came_from():
    call = menpai.Call("c1")
    call.hear("你好")
    result = call.hear("在余航区")
    assert result["call_id"] == "c1"
    district = result["fields"]["district"]
    assert (district["heard"], district["turn"], district["source"]) == ("余航区", 1, "corrected")
    assert district["verified"] and not district["confirmed"]
    assert result["fields"]["city"]["source"] == "inferred"
    assert result["question"]["field"] == "district"
    assert result["question"]["hotwords"] == ["余杭区"]
    assert result["turns"][1] == {
        "speaker": "caller",
        "bot": False,
        "text": "在余航区",
        "entities": [{"label": "district", "start": 1, "end": 4, "text": "余航区"}],
    }


def test_a_tie_lists_its_candidates():
    result = menpai.parse("朝阳区人民路8号")
    assert sorted(result["fields"]["city"]["alternatives"]) == ["北京市", "长春市"]


def test_it_asks_for_what_is_missing_and_then_reads_back():
    call = menpai.Call()
    asked = [call.hear(text)["question"] for text in ("长沙", "岳麓区", "枫林三路", "二百零八号")]
    assert [question["field"] for question in asked] == ["district", "road", "roadno", "address"]
    assert "208号" in asked[-1]["text"] and "二零八号" in asked[-1]["speech"]


def test_a_yes_confirms_every_field():
    call = menpai.Call()
    result = [call.hear(text) for text in CALL][-1]
    assert (result["formatted"], result["status"]) == (ADDRESS, "confirmed")
    assert all(field["confirmed"] for field in result["fields"].values())


def test_divisions_that_the_parser_ran_into_a_name_are_written_once():
    result = menpai.parse("潘若溪 13800000112转3057 河北唐山路北区建设北路104号")
    assert result["formatted"].count("唐山") == 1


def test_parse_many_equals_parse():
    addresses = [ADDRESS, "", "郫县红光大道99号"]
    assert menpai.parse_many(iter(addresses)) == [menpai.parse(text) for text in addresses]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: menpai.parse("路" * 201), "limit is 200"),
        (lambda: menpai.parse(None), "must be text"),
        (lambda: menpai.parse("杭州\ud800"), r"U\+D800"),
        (lambda: menpai.parse_many("杭州"), "use parse"),
        (lambda: menpai.Call().hear("路" * 2001), "limit is 2000"),
        (lambda: menpai.Call().hear("杭州", speaker="客服"), "speaker"),
        (lambda: step(CallState(turns=2000), "杭州", "caller"), "2000 turns"),
    ],
)
def test_refusals_name_the_cause(attempt, cause):
    with pytest.raises(menpai.InputError, match=cause):
        attempt()


@given(storable)
def test_any_text_parses_with_true_offsets(text):
    result = menpai.parse(text)
    assert_sound(result)
    assert all(text[chunk["start"] : chunk["end"]] == chunk["text"] for chunk in result["chunks"])


def test_a_long_call_keeps_bounded_evidence_and_what_was_confirmed():
    state = CallState()
    for text in CALL:
        state, _ = step(state, text, "caller")
    for first in range(0, 200, 50):
        state, _ = step(
            state, "，".join(f"{n}栋" for n in range(first, first + 50)) + "对吗", "agent"
        )
    assert len(state.gathered.mentions) <= 150
    assert summarise(state, None)["formatted"] == ADDRESS


def test_every_code_extends_its_provinces():
    coded = [division for division in gazetteer().divisions if division.code]
    assert len({division.code for division in coded}) == len(coded) > 40_000
    assert all(division.code[:2] == division.path[0].code[:2] for division in coded)


def test_the_engine_imports_no_framework():
    code = (
        "import sys, menpai; menpai.Call().hear('杭州文三路');"
        "print([m for m in ('torch', 'paddle', 'rasa', 'tensorflow') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
