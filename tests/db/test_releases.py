"""What each release stored opens whole, and its calls go on."""

import json
import shutil
from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import JSON, MetaData, create_engine, event
from sqlalchemy.pool import NullPool

from menpai.call.assemble import assemble
from menpai.call.state import load
from menpai.call.step import summarise
from menpai_db.archive import Archive
from menpai_db.review import quality, queue
from menpai_db.tables import metadata
from tests.db.make_release_fixture import RELEASES, gist, send

JSON_COLUMNS = {
    c.name for table in metadata.tables.values() for c in table.c if isinstance(c.type, JSON)
}
OVER = "confirmed", "cancelled"
# An address no longer ends a hand-over; a person does.
CHANGED = {"handed over": {"status": "handed_over"}}


@pytest.fixture(params=sorted(RELEASES.glob("*.sqlite")), ids=lambda path: path.stem)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    return list(map(json.loads, release.with_suffix(".jsonl").read_text("utf-8").splitlines()))


@pytest.fixture
def stored(release, db_url, tmp_path):
    """Puts a copy at `db_url`, not yet migrated, and gives its rows."""
    copy = f"sqlite:///{shutil.copy(release, tmp_path / 'calls.db')}"
    tables = contents(copy)
    if db_url != copy:
        load_into_server(db_url, tables)
    return contents(db_url)


@pytest.fixture
def service(stored, db_url):
    with closing(Archive(db_url)) as service:
        yield service


def connected(url):
    return create_engine(url, future=True, poolclass=NullPool).begin()


def tables_of(connection):
    found = MetaData()

    @event.listens_for(found, "column_reflect")
    def read_json(_inspector, _table, column):
        # MySQL keeps these as text.
        if column["name"] in JSON_COLUMNS:
            column["type"] = JSON()

    found.reflect(connection)
    return found.sorted_tables


def contents(url):
    with connected(url) as connection:
        return {
            table.name: [
                dict(row._mapping)
                for row in connection.execute(table.select().order_by(*table.primary_key))
            ]
            for table in tables_of(connection)
        }


def load_into_server(url, tables):
    config = Config()
    config.set_main_option("script_location", "menpai_db:migrations")
    with connected(url) as connection:
        if connection.dialect.name == "mysql":
            # The first release could store no Chinese in a database with another.
            connection.exec_driver_sql("ALTER DATABASE CHARACTER SET utf8mb4")
        config.attributes["connection"] = connection
        command.upgrade(config, tables.pop("alembic_version")[0]["version_num"])
        for table in tables_of(connection):
            if table.name in tables:
                connection.execute(table.insert(), tables[table.name])
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("SELECT setval('addresses_id_seq', max(id)) FROM addresses")


def as_far_as(old, new):
    """`new` without the keys that `old` lacks, since a later version may add some."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def test_a_database_is_kept():
    assert list(RELEASES.glob("*.sqlite"))


def test_every_row_and_result_is_still_there(stored, service, db_url, expected):
    del stored["alembic_version"]
    for call in stored["calls"]:
        del call["state"]
    assert as_far_as(stored, contents(db_url)) == stored
    assert {call.call_id for call in service.results()} == {call["call_id"] for call in expected}
    for call in expected:
        assert as_far_as(call["result"], service.result(call["call_id"])) == call["result"]


def test_each_state_holds_the_call_that_was_stored(stored, service, db_url):
    states = {call["id"]: load(call["state"]) for call in contents(db_url)["calls"]}
    for call in stored["calls"]:
        state, before = states[call["id"]], call["result"]
        result = summarise(state, call["id"])
        assert as_far_as(before, result) | {"question": None} == before | {"question": None}
        assert assemble(state.gathered, state.edits).gist() == state.address.gist()
        turns = [turn["text"] for turn in stored["turns"] if turn["call_id"] == call["id"]]
        assert state.turns == len(turns) and state.window[-1].text == turns[-1]


def test_stored_results_gain_their_doubts_and_the_bots_lines_their_mark(service):
    on_file, half_way = service.result("bot, on file"), service.result("bot, half way")
    assert on_file["verdict"] == "confirm" and on_file["doubts"]
    assert service.result("bot, in doubt")["missing"] == ["city"]
    assert [turn["bot"] for turn in half_way["turns"]] == [False, True, False, True]
    assert not any(turn["bot"] for turn in service.result("replayed")["turns"])


def test_stored_calls_gain_their_doors_keys_and_none_is_waited_for(service, db_url):
    tables = contents(db_url)
    keys = {row["id"]: row["door_key"] for row in tables["addresses"]}
    for call in tables["calls"]:
        result = summarise(load(call["state"]), call["id"])
        for key in "ended", "was_confirmed", "door_key":
            assert call["result"][key] == result[key]
        assert (call["ended"], call["live_at"]) == (call["status"] in OVER, None)
        assert call["door_key"] == result["door_key"]
        assert not call["door_key"] or keys[call["address_id"]] == call["door_key"]
    assert any(keys.values())


def test_no_state_is_an_object_which_the_first_release_would_take_for_its_own(service, db_url):
    assert all(isinstance(call["state"], list) for call in contents(db_url)["calls"])


def test_a_request_sent_again_changes_nothing(service, db_url, expected):
    before = contents(db_url)
    for call in expected:
        for request in call["requests"]:
            if request[0] != "replay":
                send(service, call["call_id"], request)
    assert contents(db_url) == before


def test_a_replayed_call_is_worked_out_again_in_its_own_row(service, db_url, expected):
    (call,) = (call for call in expected if call["requests"][0][0] == "replay")
    before = service.versions([call["call_id"]])[call["call_id"]]
    for _ in range(2):
        send(service, call["call_id"], call["requests"][0])
    assert service.versions([call["call_id"]]) == {call["call_id"]: before + 1}
    assert service.result(call["call_id"])["formatted"] == call["result"]["formatted"]
    assert len(contents(db_url)["calls"]) == len(expected)


def test_each_call_goes_on(service, expected):
    for call in expected:
        send(service, call["call_id"], call["next"])
    reached = {call["call_id"]: gist(service.result(call["call_id"])) for call in expected}
    assert reached == {c["call_id"]: c["after"] | CHANGED.get(c["call_id"], {}) for c in expected}


def test_an_address_keeps_its_order(service, expected):
    for call in expected:
        result = service.result(call["call_id"])
        for key in "address", "fields":
            assert list(result[key]) == list(call["result"][key])


def test_every_stored_result_has_meta(service, db_url):
    tables = contents(db_url)
    results = [call["result"] for call in tables["calls"]] + [t["outcome"] for t in tables["turns"]]
    assert all(isinstance(result["meta"], dict) for result in results)


def test_stored_calls_are_in_the_review_queue_and_its_counts(service, db_url, expected):
    results = {call["call_id"]: call["result"] for call in expected}
    waiting = {call.call_id for call in queue.page(service.engine, queue.Filter(), 500)[0]}
    assert "bot, in doubt" in waiting
    assert waiting == {
        call_id
        for call_id, result in results.items()
        if result["verdict"] in ("confirm", "incomplete")
        and result["status"] in ("open", "handed_over")
    }
    total = quality.measure(service.engine, queue.Scope()).total
    assert (total.calls, total.handed_over) == (len(expected), 1)
    for call_id in results:
        service.erase(call_id)
    assert contents(db_url)["review_counts"] == []


def test_the_review_entries_are_those_that_the_calls_would_get_today(service, db_url, expected):
    def entries():
        # A later model may come to another verdict.
        same = "call_id", "agent", "checked", "corrected", "said"
        return [{key: row[key] for key in same} for row in contents(db_url)["review_calls"]]

    migrated = entries()
    for call in expected:
        service.erase(call["call_id"])
        for request in call["requests"]:
            send(service, call["call_id"], request)
    assert entries() == migrated
