"""Whatever a file holds, a reader gives calls, addresses or a message, and never a traceback."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from address_models.decoding import decode
from menpai import InputError
from menpai.io.address_lists import read_addresses
from menpai.io.files import File
from menpai.io.transcripts.calls import Fault
from menpai.io.transcripts.reading import Choices, calls_in
from menpai.limits import check_id
from tests.menpai_cli.commands import EXAMPLES, TRANSCRIPTS, workbook

SAMPLES = [path.read_text("utf-8") for path in [*TRANSCRIPTS, *sorted(EXAMPLES.glob("*.jsonl"))]]
SAMPLES.append((EXAMPLES / "orders.csv").read_text("utf-8"))
DOCUMENTS = [json.loads(path.read_bytes()) for path in TRANSCRIPTS if path.suffix == ".json"]
# Each takes a process.
WORKBOOKS = 15
PIECES = [
    *'\n\r\t\0 ",:：;|[]{}()<>-.\\\ufeff\u2028²٣', "-->", "00:00:01,5", "2026-13-45 9:1", "1e999",
    "客户：", "<v ", "通话ID", "内容", "地址", "null", "\\ud800", "9" * 5000, "\n---\n", "WEBVTT\n",
]  # fmt: skip
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*PIECES, 10**400]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


def read_both_ways(file):
    """Returns how many calls, addresses and messages came of it."""
    count = 0
    try:
        for call in calls_in(file, Choices()):
            count += 1
            if not isinstance(call, Fault):
                for call_id in call.ids:
                    check_id(call_id, "the id")
                assert {speaker for speaker, _ in call.turns} <= {"agent", "caller", None}
    except InputError as error:
        assert str(error).startswith(file.name)
        count += 1
    with suppress(InputError):
        assert all(isinstance(entry.text, str) for entry in read_addresses(file).entries())
    return count


def spliced(data, whole, pieces):
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(whole)))
        end = start + data.draw(st.sampled_from([0, 0, 1, 3, 20, len(whole)]))
        whole = whole[:start] + data.draw(pieces) + whole[end:]
    return whole


def replaced(data, value):
    if not (value and isinstance(value, dict | list) and data.draw(st.integers(0, 5))):
        return data.draw(VALUES)
    key = data.draw(st.sampled_from(list(value if isinstance(value, dict) else range(len(value)))))
    value = value.copy()
    value[key] = replaced(data, value[key])
    return value


@given(st.data(), st.sampled_from(SAMPLES), st.sampled_from(["a", "a.csv", "a.json"]))
def test_damaged_text(data, sample, name):
    assert read_both_ways(File(name, spliced(data, sample, st.sampled_from(PIECES))))


@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=30).map("".join)
    | st.binary().map(decode)
)
def test_any_text(text):
    assert read_both_ways(File("a.csv", text or "?"))


@given(st.data(), st.sampled_from(DOCUMENTS))
def test_a_document_with_any_value_in_any_place(data, document):
    assert read_both_ways(File("a.json", json.dumps(replaced(data, document))))


def with_sheet(book, change):
    with (
        zipfile.ZipFile(io.BytesIO(book)) as old,
        zipfile.ZipFile(made := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return made.getvalue()


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    rows = [
        ["通话ID", "角色", "时间", "内容", "地址"],
        ["a", 0, 1.5, "你好", "杭州"],
        ["", 1, 2, "长沙", True],
    ]
    return workbook(tmp_path_factory.mktemp("book") / "a.xlsx", ["A2:A3"], 表=rows).read_bytes()


@settings(max_examples=WORKBOOKS)
@given(data=st.data())
def test_a_damaged_workbook(book, data):
    damaged = b"PK\x03\x04" + spliced(data, book[4:], st.binary(max_size=4))
    assert read_both_ways(File("a.xlsx", workbook=damaged))


@settings(max_examples=WORKBOOKS)
@given(data=st.data())
def test_a_workbook_with_a_damaged_sheet(book, data):
    pieces = st.sampled_from(
        [b"", b"9", b"99999999999", b"Z", b"ZZZ", b"-", b'"', b"<", b"\xff", b" "]
    )
    damaged = with_sheet(book, lambda part: spliced(data, part, pieces))
    assert read_both_ways(File("a.xlsx", workbook=damaged))


def test_a_cell_whose_place_is_damaged_does_not_end_the_process(book):
    damaged = with_sheet(book, lambda part: part.replace(b'r="B2"', b'r="ZZZB999999"'))
    with pytest.raises(InputError, match="a sheet is damaged"):
        read_addresses(File("a.xlsx", workbook=damaged))
