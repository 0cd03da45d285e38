"""The compiled form of a places file, and taking up a changed file."""

import os

import pytest

import menpai
from menpai.gazetteer import compiling
from menpai.gazetteer.listed import listed, shelf
from menpai.gazetteer.watching import Watch

PLACES = "名称,区划,别名\n翠竹苑,杭州市余杭区,\n,杭州市余杭区,梦想新地\n"


@pytest.fixture
def file(configure, tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "LEAST_CACHED_BYTES", 0)
    configure("places: places.csv", places=PLACES)
    yield tmp_path / "places.csv"
    configure("{}")
    listed()


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache" / "menpai" / "places"


def districts_at_start(name="翠竹苑"):
    shelf.cache_clear()
    return [entry.place.name for entry in listed().entries(name)]


def test_a_second_start_does_not_read_the_rows(file, cache, monkeypatch):
    assert districts_at_start() == ["余杭区"]
    monkeypatch.setattr(compiling, "_entries", None)
    assert districts_at_start() == ["余杭区"]
    assert {path.stat().st_mode & 0o077 for path in (cache, *cache.iterdir())} == {0}


def test_a_change_that_keeps_the_size_and_the_time_is_seen(file, cache):
    districts_at_start()
    before = file.stat()
    file.write_text(PLACES.replace("余杭", "滨江"), "utf-8")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert districts_at_start() == ["滨江区"]
    assert len(list(cache.glob("*.sqlite"))) == 1


@pytest.mark.parametrize("kept", [0, 10, 9000])
def test_a_damaged_cache_is_made_again(file, cache, kept):
    districts_at_start()
    shelf.cache_clear()
    [compiled] = cache.glob("*.sqlite")
    compiled.write_bytes(compiled.read_bytes()[:kept])
    assert districts_at_start() == ["余杭区"]


def test_it_works_with_no_room_for_a_cache(file, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    assert districts_at_start() == ["余杭区"]


def test_a_bad_file_leaves_nothing_in_the_cache(file, cache):
    file.write_text(PLACES + "青禾路,火星区,\n", "utf-8")
    with pytest.raises(menpai.InputError, match="line 4"):
        listed()
    assert [path for path in cache.iterdir() if path.suffix != ".lock"] == []


def test_a_changed_file_is_taken_up_once_it_stands_still(file):
    def districts():
        texts = "杭州翠竹苑3栋201", "杭州梦想新地文一西路8号"
        return [result["address"]["district"] for result in menpai.parse_many(texts)]

    watch = Watch()
    assert districts() == ["余杭区", "余杭区"]
    file.write_text("名称,区划\n翠竹苑,杭州市滨江区\n", "utf-8")
    watch.look()
    assert districts() == ["余杭区", "余杭区"]
    watch.look()
    assert districts() == ["滨江区", None]


@pytest.mark.parametrize("spoil", [os.remove, lambda file: file.write_text("名称,区划\n路,\n")])
def test_a_spoiled_file_is_reported_once_and_the_old_list_stays(file, caplog, spoil):
    watch, before = Watch(), listed()
    spoil(file)
    for _ in range(4):
        watch.look()
    assert listed() is before
    assert len(caplog.messages) == 1 and "places.csv" in caplog.text
    file.write_text(PLACES.replace("翠竹苑", "桂语山居"), "utf-8")
    watch.look(), watch.look()
    assert listed().has("桂语山居")
