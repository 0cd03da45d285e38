"""How replay grows in time and memory with an archive, and a turn's cost with its call.

    python benchmarks/replay.py [--calls 1000 10000] [--workers 1]

Each size runs as a command of its own, start-up included, on a new SQLite database. Memory is the
peak of the largest process.
"""

import argparse
import json
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import MENPAI, Usage, compare_sizes, measure

from menpai.call.state import CallState
from menpai.call.step import summarise, warm_up
from menpai.result import Speaker
from menpai_db.records import CallRecord

DISTRICTS = ("长沙岳麓区", "杭州市余杭区", "成都武侯区", "广州市天河区", "济南历下区", "西安雁塔区")
NAMES = "青禾枫林桂语翠竹金鼎泉景湖滨玫瑰烟雨秀水"
# Calls whose early and late turns are timed, and the turns on either side that count with each.
LONG_CALLS, AROUND = 5, 5


def pieces(rng: random.Random) -> tuple[str, str, str]:
    """Seldom the same twice, so that no cache flatters the larger size."""
    road, estate = ("".join(rng.sample(NAMES, 2)) for _ in range(2))
    room = f"{rng.randint(1, 30)}栋{rng.randint(1, 4)}单元{rng.randint(1, 28)}0{rng.randint(1, 4)}"
    return rng.choice(DISTRICTS), f"{road}路{rng.randint(1, 999)}号", f"{estate}花园{room}"


def dialogue(rng: random.Random) -> list[tuple[Speaker, str]]:
    district, road, home = pieces(rng)
    return [
        ("agent", "您好，请问送到哪里？"),
        ("caller", f"我在{district}"),
        ("agent", "哪条路，多少号？"),
        ("caller", f"嗯，{road}"),
        ("agent", "小区和房间号呢？"),
        ("caller", home),
    ]


def call_lines(count: int) -> Iterator[str]:
    rng = random.Random(0)
    for number in range(count):
        turns = [{"speaker": speaker, "text": text} for speaker, text in dialogue(rng)]
        yield json.dumps({"call_id": f"c{number}", "turns": turns}, ensure_ascii=False) + "\n"


def replay(count: int, workers: int) -> Usage:
    with TemporaryDirectory() as folder:
        with (source := Path(folder, "calls.jsonl")).open("w", encoding="utf-8") as file:
            file.writelines(call_lines(count))
        database = f"sqlite:///{folder}/calls.db"
        return measure(MENPAI, "replay", source, "--db", database, "--workers", workers)


def late_turn() -> None:
    """The caller gives one address after another, so the evidence keeps growing."""
    warm_up()
    rng, early, late = random.Random(0), list[float](), list[float]()
    for _ in range(LONG_CALLS):
        record = CallRecord("long", CallState(), summarise(CallState(), "long"))
        seconds = []
        for speaker, text in (turn for _ in range(35) for turn in dialogue(rng)):
            began = time.process_time()
            record.add(text, speaker)
            seconds.append(time.process_time() - began)
        # Twelve turns are two whole dialogues, so both means cover the same kinds of turn.
        early += seconds[9 - AROUND - 1 : 10 + AROUND]
        late += seconds[199 - AROUND - 1 : 200 + AROUND]
    at_10, at_200 = (1000 * statistics.mean(times) for times in (early, late))
    print(f"turn 10: {at_10:.1f} ms, turn 200: {at_200:.1f} ms, ratio {at_200 / at_10:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, nargs=2, default=[1000, 10_000])
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    # A child's peak starts from its parent's, so the models are loaded here only afterwards.
    compare_sizes("replay", options.calls, lambda count: replay(count, options.workers))
    late_turn()


if __name__ == "__main__":
    main()
