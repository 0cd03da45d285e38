"""`menpai evaluate`. The arithmetic is checked on fixed predictions, whatever the weights."""

import json
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

from address_models.corpora import read_dialogues, write_dialogues
from address_models.evaluation.report import render
from address_models.evaluation.scores import Outcome, evaluate
from address_models.labels import CALL_LABELS, PARSER_LABELS, TAGGER_LABELS, Span
from address_models.onnx_model import SHIPPED
from address_models.tagger.frames import Frame, Marked
from menpai import models
from menpai_cli.main import app
from tests.menpai_cli.test_report import CHROMIUM

MARKUP = "<script>alert(1)</script>{{7*7}}"
# Each turn's gold spans, and the predicted ones.
TURNS = {
    "杭州市文三路": ([(0, 3, "city"), (3, 6, "road")], [(0, 3, "city"), (3, 5, "road")]),
    "后湖村301": ([(0, 3, "poi")], [(0, 3, "community"), (3, 6, "roomno")]),
    "宁波市": ([(0, 3, "city")], [(0, 3, "city")]),
    MARKUP: ([(0, 8, "poi")], []),
    "瑞丽市市": (None, [(0, 3, "district")]),
}
MARKED = """\
A: {houseno:五栋}吗
C no: 不是{houseno-:五栋}是{houseno:六栋}

C: 找{name:老王}
"""
# The marks and the act that are predicted for each of those turns.
FRAMES = {
    "五栋吗": ([(0, 2, "houseno")], "inform"),
    "不是五栋是六栋": ([(2, 4, "houseno"), (5, 7, "houseno")], "no"),
    "找老王": ([(1, 3, "note")], "hand_over"),
}


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def scores(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def counts(table):
    return {name: (row["gold"], row["predicted"], row["right"]) for name, row in table.items()}


def write_call(path, turns):
    call = {"turns": [{"text": text, "entities": spans} for text, spans in turns.items()]}
    path.write_text(json.dumps(call), "utf-8")
    return path


@pytest.fixture
def calls(tmp_path, monkeypatch):
    def read(turn, _):
        return Frame(turn.text, entities=list(map(Span._make, TURNS[turn.text][1])))

    monkeypatch.setattr(models, "tagger", lambda: SimpleNamespace(read=read))
    return write_call(tmp_path / "calls.jsonl", {text: both[0] for text, both in TURNS.items()})


@pytest.fixture
def marked_calls(tmp_path, monkeypatch):
    """Its tagger notes what it is given, and takes every turn for the caller's unless told."""

    def read(turn, window):
        given.append((turn.speaker, len(window)))
        marks, act = FRAMES[turn.text]
        return Frame(turn.text, [Marked(*m) for m in marks], {act: 1}, turn.speaker or "caller")

    given = []
    monkeypatch.setattr(models, "tagger", lambda: SimpleNamespace(read=read))
    (tmp_path / "marked.txt").write_text(MARKED, "utf-8")
    return SimpleNamespace(path=tmp_path / "marked.txt", given=given)


def test_marked_calls_are_scored_head_by_head(marked_calls):
    found = scores("tagger", marked_calls.path)
    assert found["heads"] == {"marks": 75, "signs": 66.67, "acts": 50, "speakers": 66.67}
    assert counts(found["by_label"]) == {"houseno": (3, 3, 3), "name": (1, 0, 0), "note": (0, 1, 0)}
    printed = " ".join(run("tagger", marked_calls.path).stdout.split())
    assert "marks 75.00 F1 signs 66.67 right acts 50.00 right speakers 66.67 right" in printed


def test_a_turn_is_read_after_its_own_calls_and_again_with_no_speakers(marked_calls):
    run("tagger", marked_calls.path)
    told, untold = [("agent", 0), ("caller", 1), ("caller", 0)], [(None, 0), (None, 1), (None, 0)]
    assert marked_calls.given == told + untold


def test_the_entities_head_leaves_out_labels_that_the_file_never_uses(calls):
    found = scores("tagger", calls)
    assert (found["overall"]["f1"], found["heads"]) == (40, {"entities": 50})


def test_the_report_shows_each_head_and_names_a_calls_labels(marked_calls, tmp_path):
    assert run("tagger", marked_calls.path, "--report", tmp_path / "r.html").exit_code == 0
    words = " ".join(re.sub("<[^>]*>", " ", (tmp_path / "r.html").read_text("utf-8")).split())
    assert re.search(r"marks \S+ F1 75.00 .* acts \S+ 准确率 50.00 说话人 speakers", words)
    assert "联系人 name 备注 note 标签错" in words and "entities" not in words


def test_the_report_has_a_chinese_name_for_every_label():
    labels = {*CALL_LABELS, *TAGGER_LABELS, *PARSER_LABELS}
    missed = [Outcome("字", frozenset([Span(0, 1, label)]), frozenset()) for label in labels]
    page = render(evaluate(missed, None, 0, []), missed, kind="tagger", file="", model="")
    assert len(re.findall("字<small>[一-鿿、]+</small></mark>", page)) == len(labels)


def test_scores_overall_by_label_and_by_length(calls):
    found = scores("tagger", calls)
    assert (found["examples"], found["skipped"], found["by_training"]) == (4, 1, {})
    assert counts(found["by_label"]) == {
        "city": (2, 2, 2),
        "poi": (2, 0, 0),
        "road": (1, 1, 0),
        "community": (0, 1, 0),
        "roomno": (0, 1, 0),
    }
    assert counts(found["by_length"]) == {"2": (0, 1, 0), "3": (4, 4, 2), "8+": (1, 0, 0)}
    assert [tuple(each.values()) for each in found["confusions"]] == [
        ("road", "road", True, 1),
        ("poi", "community", False, 1),
        (None, "roomno", False, 1),
        ("poi", None, False, 1),
    ]


def test_unseen_chunks_are_those_in_no_training_corpus(calls, tmp_path):
    first = write_call(tmp_path / "a.jsonl", {"在杭州市，宁波市": [(1, 4, "city")]})
    second = write_call(tmp_path / "b.jsonl", {"后湖村": [(0, 3, "community")]})
    write_dialogues(tmp_path / "b.tsv", read_dialogues(second))
    found = scores("tagger", calls, "--train", first, "--train", tmp_path / "b.tsv")
    assert counts(found["by_training"]) == {"seen": (2, 2, 1), "unseen": (3, 3, 1)}


def test_labels_that_the_file_lacks_get_a_hint_and_can_be_ignored(calls):
    assert "--ignore community --ignore roomno" in run("tagger", calls).stderr
    done = run("tagger", calls, "--ignore", "roomno", "--ignore", "community")
    assert "4 examples scored, 1 skipped" in done.stdout and not done.stderr
    assert "overall 66.67 40.00 50.00 5 3" in " ".join(done.stdout.split())
    assert "poi" not in scores("tagger", calls, "--ignore", "poi")["by_label"]


def test_the_parser_reads_its_papers_format(tmp_path, monkeypatch):
    parser = SimpleNamespace(parse=lambda _: [Span(0, 2, "province"), Span(2, 4, "district")])
    monkeypatch.setattr(models, "parser", lambda: parser)
    path = tmp_path / "addresses.txt"
    path.write_text("浙 B-prov\r\n江 I-prov\r\n杭 B-city\r\n州 I-city\r\n", "gbk")
    assert scores("parser", path)["overall"]["f1"] == 50


@pytest.mark.parametrize("kind", ["tagger", "parser"])
def test_a_model_file_is_scored_and_another_file_refused(kind, tmp_path):
    spans = [[0, 3, "city"]]
    row = {"text": "杭州市", "chunks": spans, "turns": [{"text": "杭州市", "entities": spans}]}
    (path := tmp_path / "one.jsonl").write_text(json.dumps(row))
    found = scores(kind, path, "--model", SHIPPED / f"{kind}.onnx")
    assert found == scores(kind, path) and found["overall"]["gold"] == 1
    for model in (path, tmp_path / "absent.onnx"):
        done = run(kind, path, "--model", model)
        assert done.exit_code == 1 and model.name in done.stderr


def test_the_report_marks_the_misses_and_keeps_text_as_text(calls, tmp_path):
    assert run("tagger", calls, "--train", calls, "--report", tmp_path / "r.html").exit_code == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.count("<li ") == 3 and "宁波市" not in page and "没见过</td>" in page
    assert '<mark class="differs">文三<small>道路</small></mark>路' in page
    assert "各项输出" not in page and "<svg" in page and "alert(1)&lt;/script&gt;{{7*7}}" in page
    assert not any(outside in page for outside in ("<script", "src=", "href=", "url("))


@pytest.mark.skipif(not CHROMIUM, reason="no chromium on the PATH")
def test_the_report_narrows_to_a_label_and_gives_each_miss_its_line(marked_calls, tmp_path):
    run("tagger", marked_calls.path, "--report", tmp_path / "r.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto((tmp_path / "r.html").as_uri())
        lines = page.locator("li:visible .line")
        assert lines.all_text_contents() == ["第 4 行"]
        missed = [
            Outcome("字", frozenset([Span(0, 1, label)]), frozenset(), line)
            for line, label in enumerate(("road", "subroad", "road"), 7)
        ]
        page.set_content(
            render(evaluate(missed, None, 0, []), missed, kind="parser", file="", model="")
        )
        page.locator("td label", has_text="道路").click()
        assert lines.all_text_contents() == ["第 7 行", "第 9 行"]
        assert page.locator("tr[data-labels]:visible").count() == 1
        page.get_by_label("全部").check()
        assert lines.count() == 3


def test_a_file_with_no_chunks_scores_zero(calls, tmp_path):
    write_call(calls, {MARKUP: []})
    assert scores("tagger", calls, "--report", tmp_path / "r.html")["overall"]["f1"] == 0
    assert "错例" not in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        ({"喂": None}, "no turn has well-formed labels"),
        ({"喂": [(0, 5, "city")]}, "line 1: span 0-5"),
        ({"喂" * 2001: []}, "line 1: a turn has over 2000 characters"),
    ],
)
def test_a_bad_file_gets_a_clear_error(calls, turns, message):
    done = run("tagger", write_call(calls, turns))
    assert done.exit_code == 1 and message in done.stderr and not done.stdout


def test_bad_arguments_are_refused(calls, tmp_path):
    for arguments, message in [
        (["--ignore", "room"], "'room' is not one of"),
        (["--report", calls], "must end in .html"),
        (["--report", tmp_path / "absent" / "r.html"], "there is no folder"),
        (["--train", tmp_path / "absent.tsv"], "absent.tsv: No such file"),
    ]:
        done = run("tagger", calls, *arguments)
        assert done.exit_code and message in done.stderr and not done.stdout
