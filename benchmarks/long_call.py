"""What turn 200 of a call costs against turn 10, on the assist socket and in replay.

    python benchmarks/long_call.py

A call repeats ten turns, the tenth of which changes the door number. So the two turns do the same
work, and differ only in what came before them. In the plain call the other nine are small talk
after the address; in the restless one they give a whole new address each time. Replay commits a
call at once, so there a turn's cost is its step and its share of that write.
"""

import argparse
import asyncio
import random
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from statistics import median

from serving import Server, add_database_option, caller_turns, menpai_server, new_call_id

from menpai.call.step import warm_up
from menpai.result import Speaker
from menpai_db import records
from menpai_db.database import open_database, transaction

EARLY, LATE, TARGET = 10, 200, 2
SMALL_TALK = ["大概什么时候能送到", "下午家里有人", "师傅来之前先打个电话"]

Spoken = list[tuple[Speaker, str]]


def long_call(rng: random.Random, restless: bool) -> Spoken:
    turns: Spoken = []
    while len(turns) < LATE:
        said = caller_turns(rng)[:3] if restless or not turns else SMALL_TALK
        for text in said:
            turns += [("agent", "好的，您接着说"), ("caller", text)]
        turns += [("agent", "我记一下"), ("caller", "麻烦你了"), ("agent", "门牌号是多少")]
        turns.append(("caller", f"不对，门牌号是{rng.randint(1, 999)}号"))
    return turns


async def on_the_socket(server: Server, turns: Spoken) -> list[float]:
    times = []
    async with server.connect("assist", new_call_id()) as socket:
        for number, (speaker, text) in enumerate(turns):
            began = time.perf_counter()
            await socket.ask({"type": "turn", "id": number, "speaker": speaker, "text": text})
            times.append(time.perf_counter() - began)
    return times


def in_replay(db_url: str, turns: Spoken) -> list[float]:
    engine, times = open_database(db_url), []
    with closing(engine.connect()) as connection:
        record = records.load(connection, new_call_id())
    for speaker, text in turns:
        began = time.process_time()
        record.add(text, speaker)
        times.append(time.process_time() - began)
    began = time.process_time()
    with transaction(engine) as connection:
        record.save(connection)
    share = (time.process_time() - began) / len(turns)
    engine.dispose()
    return [seconds + share for seconds in times]


def ratio(name: str, play: Callable[[Spoken], list[float]], calls: list[Spoken]) -> float:
    times = list(map(play, calls))
    early, late = (1000 * median(call[turn - 1] for call in times) for turn in (EARLY, LATE))
    print(f"{name}: turn {EARLY} {early:.1f} ms, turn {LATE} {late:.1f} ms, x{late / early:.2f}")
    return late / early


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=25, help="of each kind; medians are reported")
    add_database_option(parser)
    options = parser.parse_args()
    rng, ratios = random.Random(0), []
    warm_up()
    with menpai_server(options.db) as server:
        for kind in "plain", "restless":
            calls = [long_call(rng, kind == "restless") for _ in range(options.calls)]
            ratios += [
                ratio(f"assist, {kind}", lambda c: asyncio.run(on_the_socket(server, c)), calls),
                ratio(f"replay, {kind}", partial(in_replay, server.db_url), calls),
            ]
    print(f"at most x{TARGET} is wanted")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
