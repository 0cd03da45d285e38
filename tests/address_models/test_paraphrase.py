"""Paraphrase, against a real HTTP server on loopback."""

import json
import socket
import threading
import time
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from address_models.corpora import CorpusError, read_dialogues
from address_models.generation.endpoint import LONGEST_WAIT_SECONDS, Endpoint, EndpointError
from address_models.generation.paraphrase import MOST_FAILURES_IN_A_ROW, Paraphraser
from address_models.generation.rewrites import fault, realigned
from address_models.generation.similarity import mean_similarities
from address_models.generation.templates import Template
from address_models.labels import Span
from tests.address_models.turns import call, marks, tagged

KEY = "sk-not-a-real-key"
TEMPLATE = Template("您在哪个区？", "我在{district}")
GOOD = [["哪个区呢？", "{district}"], ["请问是哪个区", "是{district}"], ["区呢", "在{district}啊"]]
NEW = [Template(*each) for each in GOOD]
SILENCE, HANG_UP = object(), object()


class Raw(NamedTuple):
    status: int
    body: str = ""
    headers: tuple = ()


class Handler(BaseHTTPRequestHandler):
    """Gives the server's replies in turn, and then the last one again."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.path, self.headers["Authorization"], body))
        reply = self.server.replies[min(len(self.server.asked), len(self.server.replies)) - 1]
        if reply is SILENCE:
            self.server.done.wait()
        if reply in (SILENCE, HANG_UP):
            return
        if callable(reply):
            reply = reply(json.loads(body["messages"][0]["content"].splitlines()[-1]))
        if not isinstance(reply, Raw):
            content = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
            reply = Raw(200, json.dumps({"choices": [{"message": {"content": content}}]}))
        self.send_response(reply.status)
        for header in reply.headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between retries, noted instead of slept."""
    noted = []
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    clock = SimpleNamespace(sleep=noted.append, time=time.time)
    monkeypatch.setattr("urllib3.util.retry.time", clock)
    monkeypatch.setattr("address_models.generation.endpoint.time", clock)
    return noted


@pytest.fixture
def llm():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.done = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


def paraphraser(llm, *replies, cache=None, seed=1, timeout=30):
    llm.replies, llm.asked = replies, []
    return Paraphraser(Endpoint(llm.url, "small", KEY, timeout), seed, cache)


def distinct(count):
    return [Template("喂" * (index + 1), "我在{district}") for index in range(count)]


@pytest.mark.parametrize(
    "wrapping", ["%s", "好的：\n```json\n%s\n```", '{"results": %s}', "<think>[嗯]</think>%s"]
)
def test_a_template_gets_three_rewrites(llm, wrapping):
    writer = paraphraser(llm, wrapping % json.dumps([*GOOD, ["第四个", "{district}"]]))
    assert writer.templates(iter([TEMPLATE])) == NEW
    ((path, authorization, body),) = llm.asked
    assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert (body["model"], body["seed"]) == ("small", 1)
    assert json.loads(body["messages"][0]["content"].splitlines()[-1]) == list(TEMPLATE)
    assert "sentence level: asked for 3 rewrites of 1, kept 3\n  mean similarity" in writer.report()


def test_a_dialogue_keeps_its_labels_and_a_bad_rewrite_is_counted(llm):
    dialogue = [
        tagged("地址{是}？"),
        tagged("吉林吉林8号", (0, 2, "province"), (2, 4, "city"), (4, 6, "roadno")),
    ]
    good, altered = ["您住哪儿", "嗯{吉林}的{吉林}，{8号}"], ["您住哪儿", "{吉林}{吉林}{9号}"]
    writer = paraphraser(llm, [good, altered])
    spans = (Span(1, 3, "province"), Span(4, 6, "city"), Span(7, 9, "roadno"))
    assert writer.dialogues(iter([dialogue])) == [
        [tagged("您住哪儿"), tagged("嗯吉林的吉林，8号", *spans)]
    ]
    assert "asked for 2 rewrites of 1, kept 1\n  dropped: entity altered 1\n" in writer.report()


def test_a_rewrite_keeps_signs_and_acts_unless_a_mark_is_on_no_entity():
    (denial,), (spelling,) = call("C no: 不是{road-:宏林路}"), call("C: 在{road:宏林路}{char:宏}伟")
    new = realigned(denial._replace(spans=(Span(2, 5, "road"),)), "哪里是{宏林路}啊")
    assert (marks(new), new.speaker, new.acts) == (
        [("宏林路", "road", "denied")],
        "caller",
        ("no",),
    )
    assert realigned(spelling._replace(spans=(Span(1, 4, "road"),)), "{宏林路}宏伟").marks is None


@pytest.mark.parametrize(
    ("rewrite", "cause"),
    [
        (["说一下地址", "是{杭州市}的{文三路}{8号}，等3天了"], None),
        (["地址呢", "{杭州市}{文三路}"], "entity lost"),
        (["地址呢", "杭州市{文三路}{8号}"], "entity lost"),
        (["{杭州市}哪里", "{文三路}{8号}"], "entity added"),
        (["地址呢", "{杭州}{文三路}{8号}"], "entity altered"),
        (["地址呢", "{{杭州市}}{文三路}{8号}"], "entity altered"),
        (["地址呢", "{杭州市}{文三路}{8号}楼"], "entity extended"),
        (["地址呢", "{杭州市}西{文三路}{8号}"], "entity extended"),
        (["地址呢", "{杭州市}{文三路}{8号}，{8号}"], "entity duplicated"),
        (["杭州哪里", "{杭州市}{文三路}{8号}"], "entity duplicated"),
        (["地址呢", "{杭州市}{文三路}{8号}{roomno}"], "entity added"),
        (["地址呢", "{文三路}{8号}，{杭州市}"], "entities reordered"),
        (["地址呢", "{杭州市}{文三路}1{8号}"], "number added"),
        (["地址呢", "{杭州市}{文三路}{8号}的五楼"], "number added"),
        (["在哪里", "{杭州市}，{文三路}{8号}。等了3天！"], "unchanged"),
        (["{杭州市}{文三路}{8号}"], "other number of sentences"),
        (["", "{杭州市}{文三路}{8号}"], "other number of sentences"),
    ],
)
def test_why_a_rewrite_is_dropped(rewrite, cause):
    assert fault(["在哪里？", "{杭州市}{文三路}{8号}，等了3天"], rewrite) == cause


def test_only_new_templates_come_back(llm):
    writer = paraphraser(llm, [GOOD[0], GOOD[1], GOOD[1]], [])
    assert writer.templates([TEMPLATE, NEW[0]]) == [NEW[1]]
    assert "rewrites of 2, kept 1\n  dropped: not given 3, already known 2" in writer.report()


@pytest.mark.parametrize(
    "reply",
    [
        "抱歉，我不能回答",
        '[["哪个区", "{district}"], ["哪',
        [1, 2, 3],
        Raw(200, "<html>"),
        Raw(200, '{"choices": []}'),
        Raw(200, '{"choices": [{"message": {"content": null}}]}'),
    ],
)
def test_a_malformed_reply_is_counted_and_skipped(llm, reply):
    writer = paraphraser(llm, reply, GOOD)
    assert writer.templates(distinct(2)) == NEW
    assert "dropped: malformed reply 3\n" in writer.report()


@pytest.mark.parametrize("failure", [[SILENCE] * 2, [HANG_UP] * 2, [Raw(500)] * 6, [Raw(400)]])
def test_a_request_that_keeps_failing_is_counted_and_skipped(llm, failure):
    writer = paraphraser(llm, *failure, GOOD, timeout=0.5)
    assert writer.templates(distinct(2)) == NEW
    assert "dropped: request failed 3\n" in writer.report()


def test_a_rate_limit_is_waited_out_within_bounds(llm, waits):
    limits = [Raw(429, headers=[("Retry-After", wait)]) for wait in ("7", "86400", "soon")]
    assert paraphraser(llm, *limits, Raw(503), GOOD).templates([TEMPLATE]) == NEW
    assert waits == [7, LONGEST_WAIT_SECONDS, 4, 8]


def test_only_failures_in_a_row_stop_the_run(llm):
    nearly = ["嗯"] * (MOST_FAILURES_IN_A_ROW - 1)
    writer = paraphraser(llm, *nearly, GOOD, *nearly, Raw(400, "no credit"))
    with pytest.raises(EndpointError, match=r"in a row failed.*400: no credit"):
        writer.templates(distinct(20))
    assert len(llm.asked) == 2 * MOST_FAILURES_IN_A_ROW


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Raw(401, f"wrong key {KEY}"), "refused the key"),
        (Raw(404, f"nothing here for {KEY}"), "model's name, 'small'"),
        (Raw(400, "Model Not Exist"), "model's name, 'small'"),
        (Raw(429, '{"error": {"code": "insufficient_quota"}}'), "out of credit"),
        (Raw(429, '{"error": {"code": "1113", "message": "余额不足"}}'), "out of credit"),
        (Raw(402, "Payment Required"), "out of credit"),
        (Raw(307, headers=[("Location", "/elsewhere")]), "check the URL"),
    ],
)
def test_a_refusal_stops_the_run_at_once_and_hides_the_key(llm, reply, message):
    with pytest.raises(EndpointError, match=message) as caught:
        paraphraser(llm, reply).templates(distinct(2))
    assert len(llm.asked) == 1 and KEY not in "".join(traceback.format_exception(caught.value))


def test_an_unreachable_server_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        endpoint = Endpoint(f"http://127.0.0.1:{deaf.getsockname()[1]}/v1?key={KEY}", "small")
        with pytest.raises(EndpointError, match=r"can't reach 127\.0\.0\.1.*refused") as caught:
            Paraphraser(endpoint, 1, None).templates([TEMPLATE])
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("ending", ["/", "/chat/completions"])
def test_the_url_may_be_given_in_full_and_the_key_left_out(llm, ending):
    llm.replies = ["好"]
    assert Endpoint(llm.url + ending, "small").complete("喂", 1) == "好"
    assert llm.asked[0][:2] == ("/v1/chat/completions", None)


def test_bad_settings_are_refused(llm):
    for url, key, timeout, message in [
        (llm.url.removeprefix("http://"), KEY, 1, "http://"),
        ("", KEY, 1, "http://"),
        (llm.url, f"{KEY}\n密", 1, "the key holds"),
        (llm.url, KEY, 0, "time-out"),
    ]:
        with pytest.raises(EndpointError, match=message):
            Endpoint(url, "small", key, timeout)


def test_a_stopped_run_goes_on_from_its_cache(llm, tmp_path):
    cache = tmp_path / "new" / "replies.jsonl"
    with pytest.raises(EndpointError):
        paraphraser(llm, GOOD[:1], Raw(401), cache=cache).templates(distinct(2))
    cache.write_bytes(cache.read_bytes() + '\n{"request":"0","reply":"哪'.encode()[:-1])
    assert paraphraser(llm, GOOD[1:], cache=cache).templates(distinct(2)) == NEW
    assert len(llm.asked) == 1
    assert paraphraser(llm, Raw(401), cache=cache).templates(distinct(2)) == NEW
    assert paraphraser(llm, [], cache=cache, seed=2).templates(distinct(2)) == []
    assert KEY.encode() not in cache.read_bytes()


def cut_off(content):
    choice = {"message": {"content": content}, "finish_reason": "length"}
    return Raw(200, json.dumps({"choices": [choice]}))


@pytest.mark.parametrize("reply", ["", " \n", "嗯", cut_off(None), cut_off(json.dumps(GOOD[:1]))])
def test_a_reply_that_is_empty_cut_off_or_unreadable_is_asked_for_again(llm, tmp_path, reply):
    cache = tmp_path / "replies.jsonl"
    assert paraphraser(llm, reply, cache=cache).templates([TEMPLATE]) == []
    assert cache.read_bytes() == b""
    assert paraphraser(llm, GOOD, cache=cache).templates([TEMPLATE]) == NEW


def test_an_empty_reply_in_an_earlier_runs_cache_is_asked_for_again(llm, tmp_path):
    paraphraser(llm, GOOD, cache=(cache := tmp_path / "replies.jsonl")).templates([TEMPLATE])
    cache.write_text(json.dumps(json.loads(cache.read_bytes()) | {"reply": ""}))
    assert paraphraser(llm, GOOD, cache=cache).templates([TEMPLATE]) == NEW


def test_another_file_is_not_taken_for_a_cache(llm, tmp_path):
    (path := tmp_path / "calls.jsonl").write_text('{"turns": []}\n')
    with pytest.raises(CorpusError, match="line 1: not a cache"):
        paraphraser(llm, GOOD, cache=path)
    assert path.read_text() == '{"turns": []}\n'


def test_the_command_paraphrases_at_both_levels_and_asks_only_once(
    llm, command, address_corpus, tmp_path, monkeypatch
):
    def generate():
        counts = ["--count", 5, "--llm-templates", 3, "--llm-dialogues", 2]
        options = ["--addresses", address_corpus, "--llm-url", llm.url, "--llm-model", "small"]
        return command("generate", "--out", out, *counts, *options), read_dialogues(out)

    out = tmp_path / "out.jsonl"
    monkeypatch.setenv("MENPAI_LLM_KEY", KEY)
    llm.replies = [lambda sentences: [[f"哎哟，{each}" for each in sentences]]]
    done, dialogues = generate()
    assert "9 rewrites of 3, kept 3" in done.stdout and "4 rewrites of 2, kept 2" in done.stdout
    assert "7 dialogues" in done.stdout and done.stdout.count("Jaro-Winkler") == 2
    for old, new in zip(dialogues[0], dialogues[5], strict=True):
        assert new.text.startswith("哎哟，") and labelled(new) == labelled(old)
    assert generate()[1] == dialogues
    assert [key for _, key, _ in llm.asked] == [f"Bearer {KEY}"] * 5


def labelled(turn):
    return [(turn.text[start:end], label) for start, end, label in turn.spans]


def test_the_five_measures():
    means = mean_similarities([("我在杭州", "我在苏州")])
    assert list(means.values()) == pytest.approx([3 / 4, 3 / 4, 5 / 6, 13 / 15, 3 / 5])
