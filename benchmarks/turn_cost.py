"""The CPU time of `Call.hear`: for an ordinary turn, late in a call, and for a very long turn.

    python benchmarks/turn_cost.py

It uses the public API alone, so it runs against any release that is on the path.
"""

import json
import time
from pathlib import Path
from statistics import mean, median

import menpai

CALLS = Path(__file__).with_name("calls") / "everyday-tuning-a.jsonl"
SAMPLE, LATE, SPAN = 60, 2000, 40
TALK = [("agent", "好的，还有别的事吗"), ("caller", "师傅来之前先打个电话")]
ADDRESS = "长沙岳麓区枫林三路二百零八号桂语山居六栋一单元幺五零二"


def milliseconds(call: menpai.Call, speaker: str, text: str) -> float:
    began = time.process_time()
    call.hear(text, "agent" if speaker == "agent" else "caller")
    return 1000 * (time.process_time() - began)


def main() -> None:
    menpai.Call().hear(ADDRESS)
    times = []
    for line in CALLS.read_text("utf-8").splitlines()[:SAMPLE]:
        call = menpai.Call()
        times += [milliseconds(call, **turn) for turn in json.loads(line)["turns"]]
    print(f"a turn of an everyday call: {mean(times):.1f} ms")

    call = menpai.Call()
    call.hear(ADDRESS)
    times = [milliseconds(call, *TALK[number % 2]) for number in range(LATE - 1)]
    early, late = median(times[:SPAN]), median(times[-SPAN:])
    print(f"turn {LATE} against the first ones: x{late / early:.2f}")

    short, long = (milliseconds(menpai.Call(), "caller", "一号" * n) for n in (100, 1000))
    print(f"ten times the text, all of it numbers: x{long / short:.1f}")


if __name__ == "__main__":
    main()
