"""Store a database made by this version, and what it holds, for later versions to open.

    python -m tests.db.make_release_fixture

Run it last before a release. Once a version is released, its two files never change.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from menpai_db.archive import Archive
from tests.running import replay

RELEASES = Path(__file__).with_name("releases")

GIVEN = ["我在长沙岳麓区", "嗯枫林三路二百零八号", "桂语山居六栋一单元幺五零二"]
ASIDE = "今天下雨"
ON_FILE = "浙江省杭州市余杭区文一西路969号翠竹苑3栋2单元1201室"
TRANSCRIPT = [
    ["agent", "您好，请问地址是哪里"],
    ["caller", "成都郫县红光大道九十九号"],
    ["agent", "电话留一下"],
    ["caller", "幺三八幺二三四五六七八"],
]


def to_the_bot(*texts):
    return [["converse", f"t{number}", text] for number, text in enumerate(texts)]


def heard(*texts):
    return [["hear", f"t{number}", text, "caller"] for number, text in enumerate(texts)]


def says(text):
    return ["converse", "next", text]


# For each call: the status that it is stored with, its requests, and the one that it goes on with.
CALLS = {
    "bot, half way": ("open", to_the_bot(*GIVEN[:2]), says(GIVEN[2])),
    "bot, read back": ("open", to_the_bot(*GIVEN), says("对的")),
    "bot, confirmed": ("confirmed", to_the_bot(*GIVEN, "对的"), says("不对，是二百一十号")),
    "bot, refused": ("open", to_the_bot(*GIVEN, "不对"), says("是七栋")),
    "bot, in doubt": ("open", to_the_bot("朝阳区建国路八十八号"), says("北京的")),
    "bot, two failed tries": ("open", to_the_bot(GIVEN[0], ASIDE, ASIDE), says(ASIDE)),
    "bot, cancelled": ("cancelled", to_the_bot(GIVEN[0], "算了"), says("再见")),
    "bot, on file": ("open", [["start", "s", ON_FILE, True]], says("对的")),
    "handed over": (
        "handed_over",
        to_the_bot(*GIVEN[:2], "转人工"),
        ["hear", "next", GIVEN[2], "caller"],
    ),
    "工单/edited": (
        "open",
        [*heard(*GIVEN), ["edit", "e1", "roadno", "9号"], ["edit", "e2", "name", "王小明"]],
        ["edit", "next", "roadno", None],
    ),
    "confirmed by the agent": (
        "confirmed",
        [*heard(*GIVEN), ["edit", "e1", "roomno", "101室"], ["confirm", "c"]],
        ["hear", "next", "麻烦你了", "caller"],
    ),
    "replayed": (
        "open",
        [["replay", TRANSCRIPT]],
        ["replay", [*TRANSCRIPT, ["caller", "锦绣花园三栋二零一"]]],
    ),
}


def send(service, call_id, request):
    kind, *arguments = request
    if kind == "replay":
        replay(service, call_id, [tuple(turn) for turn in arguments[0]])
    else:
        getattr(service, kind)(call_id, *arguments)


def gist(result):
    """What any later engine must agree on. Its wording and its confidence may change."""
    kept = {key: result[key] for key in ("status", "formatted", "name", "phone")}
    return kept | {"turns": len(result["turns"])}


def main():
    with tempfile.TemporaryDirectory() as folder:
        made, expected = Path(folder, "calls.db"), {}
        with closing(Archive(f"sqlite:///{made}")) as service:
            for call_id, (status, requests, _) in CALLS.items():
                for request in requests:
                    send(service, call_id, request)
                result = service.result(call_id)
                assert result["status"] == status, f"{call_id} is {result['status']}"
                expected[call_id] = {"requests": requests, "result": result}
            kept = Path(folder, "kept.db")
            with closing(sqlite3.connect(made)) as database:
                database.execute("VACUUM INTO ?", (str(kept),))
            for call_id, (*_, following) in CALLS.items():
                send(service, call_id, following)
                after = gist(service.result(call_id))
                expected[call_id] |= {"next": following, "after": after}
                print(call_id, gist(expected[call_id]["result"]), after, sep="\n    ")
        RELEASES.mkdir(exist_ok=True)
        shutil.copy(kept, RELEASES / f"{version('menpai')}.sqlite")
    lines = [json.dumps({"call_id": key, **expected[key]}, ensure_ascii=False) for key in expected]
    (RELEASES / f"{version('menpai')}.jsonl").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
