"""A server's resident memory with 500 calls open, and over 5,000 calls.

    python benchmarks/server_memory.py

An open call has a caller's socket, a sidebar's socket and three turns. Memory counts as flat if it
grows by under 5% from the first fifth of the calls, which fills the engine's caches, to the last.
"""

import argparse
import asyncio
import random
import resource
import sys
from contextlib import AsyncExitStack

from serving import (
    Server,
    add_database_option,
    caller_turns,
    menpai_server,
    new_call_id,
    put_calls,
)

MOST_MEGABYTES = 2000
MOST_GROWTH = 1.05
CALLERS, STAGES = 50, 5


async def with_open_calls(server: Server, count: int, rng: random.Random) -> float:
    async with AsyncExitStack() as sockets:
        for _ in range(count):
            call_id = new_call_id()
            sidebar = await sockets.enter_async_context(server.connect("assist", call_id))
            caller = await sockets.enter_async_context(server.connect("chat", call_id))
            for number, text in enumerate(caller_turns(rng)[:3]):
                await caller.ask({"type": "turn", "id": number, "text": text})
                await sidebar.answer()
        return server.megabytes()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--open", type=int, default=500, help="calls open at once")
    parser.add_argument("--calls", type=int, default=5000, help="calls one after another")
    add_database_option(parser)
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    rng, stage, sizes = random.Random(0), options.calls // STAGES, []
    with menpai_server(options.db) as server:
        print(f"at the start: {server.megabytes():.0f} MB")
        crowded = asyncio.run(with_open_calls(server, options.open, rng))
        print(f"with {options.open} calls open: {crowded:.0f} MB (at most {MOST_MEGABYTES})")
        for done in range(1, STAGES + 1):
            asyncio.run(put_calls(server, [caller_turns(rng) for _ in range(stage)], CALLERS))
            sizes.append(server.megabytes())
            print(f"after {done * stage} more calls: {sizes[-1]:.0f} MB")
    growth = sizes[-1] / sizes[0]
    print(f"growth: {growth:.3f} (at most {MOST_GROWTH})")
    return int(crowded > MOST_MEGABYTES or growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
