"""Learning from agents' edits as they come."""

from contextlib import closing
from itertools import count

import pytest

from menpai.gazetteer.listed import listed
from menpai_db import pupil
from menpai_db.service import CallService
from tests.running import eventually, rows

SAID = "武汉洪山区宝利心语3栋201"
IDS = count()


@pytest.fixture
def other(service, db_url):
    """A second server, which learns from what is done on the first."""
    with closing(CallService(db_url)) as other:
        other.learn_from_edits()
        yield other


def estate(service):
    return service.converse(f"next-{next(IDS)}", "1", SAID)["address"]["poi"]


def teach(service, call_id):
    service.converse(call_id, "1", SAID)
    service.edit(call_id, "e", "poi", "保利心语")


def test_the_next_call_is_right_until_every_call_that_taught_it_is_erased(service, other, db_url):
    teach(service, "a"), teach(service, "b")
    assert estate(other) == "保利心语"
    service.erase("a")
    assert estate(other) == "保利心语"
    service.erase("b")
    assert estate(other) == "宝利心语"
    assert rows(db_url, "SELECT * FROM lessons") == []


def test_an_edit_that_is_taken_back_or_replaced_teaches_no_longer(service, other):
    teach(service, "a")
    assert estate(other) == "保利心语"
    service.undo("a", "u", "e")
    assert estate(other) == "宝利心语"
    service.edit("a", "e2", "poi", "保丽心语")
    assert estate(other) == "保丽心语"


def test_a_name_teaches_once_its_district_is_known(service, other):
    service.converse("a", "1", "宝利心语3栋201")
    service.edit("a", "e", "poi", "保利心语")
    assert estate(other) == "宝利心语"
    service.converse("a", "2", "武汉市洪山区")
    assert estate(other) == "保利心语"


def test_one_edit_never_makes_an_address_accepted_elsewhere(service, other):
    teach(service, "a")
    assert other.converse("b", "1", "武汉保利心语3栋201")["verdict"] == "confirm"


def test_typing_a_name_does_not_vouch_for_where_the_list_guesses_it_is(service, other):
    teach(service, "a")
    other.converse("b", "1", "武汉桂语山居3栋201")
    result = other.edit("b", "e", "poi", "保利心语").result
    assert (result["address"]["district"], result["verdict"]) == ("洪山区", "confirm")
    assert result["fields"]["district"]["source"] == "inferred"
    assert other.confirm("b", "c").result["verdict"] == "accept"


def test_what_one_call_alone_taught_is_no_hotword(service, other):
    for call_id, hotwords in ("a", []), ("b", ["保利心语"]):
        teach(service, call_id)
        assert other.preview("c", "武汉洪山区", "caller")["question"]["hotwords"] == hotwords


def test_a_service_that_was_closed_before_a_fork_goes_on_learning(service, other):
    teach(service, "a")
    other.catch_up()
    other.close()
    assert estate(other) == "保利心语"


def test_nothing_is_learned_unless_it_is_asked_for(service):
    teach(service, "a")
    assert estate(service) == "宝利心语"


def test_an_idle_server_forgets_what_was_erased(service, db_url, monkeypatch):
    monkeypatch.setattr(pupil, "SWEEP_SECONDS", 0.05)
    teach(service, "a")
    service.learn_from_edits()
    assert listed().has("保利心语")
    service.erase("a")
    eventually(lambda: not listed().has("保利心语"))
