"""Kill a loaded server at random moments, and compare the database with what clients were told.

    python benchmarks/soak.py

Half of the clients talk to the bot, and half are sidebars that also edit and confirm. Each resends
its unanswered frame after a kill, and its last answered one too. After every kill, and before
anything is resent, whatever was answered must be stored; at the end, each frame exactly once.
"""

import argparse
import asyncio
import random
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from serving import Server, add_database_option, caller_turns, menpai_server, new_call_id
from sqlalchemy import select
from sqlalchemy.engine import Connection

from menpai_cli.client import UNREACHABLE, Frame, PassingError, Socket
from menpai_db.database import open_database, transaction
from menpai_db.tables import actions, addresses, calls, turns


@dataclass
class SoakedCall:
    route: str
    frames: list[Frame]
    id: str = field(default_factory=new_call_id)
    # The result that answered each frame, without its turns.
    told: list[Frame] = field(default_factory=list)

    @property
    def is_over(self) -> bool:
        return len(self.told) == len(self.frames)


def new_call(route: str, rng: random.Random) -> SoakedCall:
    frames: list[Frame] = [
        {"type": "turn", "speaker": "caller", "text": text} for text in caller_turns(rng)
    ]
    if route == "assist":
        frames[-1:] = [{"type": "edit", "field": "roomno", "value": "101室"}, {"type": "confirm"}]
    return SoakedCall(route, [frame | {"id": str(number)} for number, frame in enumerate(frames)])


class Soak:
    def __init__(self, server: Server, clients: int, seed: int) -> None:
        self.server = server
        self.rng = random.Random(seed)
        self.current = [new_call(("chat", "assist")[n % 2], self.rng) for n in range(clients)]
        self.calls = list(self.current)
        self.faults: list[str] = []
        self.counts: Counter[str] = Counter()

    async def load_and_kill(self) -> None:
        answered = self.counts["answers"]
        clients = asyncio.gather(*(self._client(seat) for seat in range(len(self.current))))
        while self.counts["answers"] < answered + len(self.current) and not clients.done():
            await asyncio.sleep(0.01)
        await asyncio.sleep(self.rng.uniform(0, 2))
        self.server.kill()
        await clients

    async def finish(self) -> None:
        await asyncio.gather(*map(self._play, self.current))

    def compare(self, at_the_end: bool) -> None:
        engine = open_database(self.server.db_url)
        with transaction(engine) as connection:
            for call in self.calls:
                self._compare(connection, call, at_the_end)
            unused = addresses.c.id.not_in(
                select(calls.c.address_id).where(calls.c.address_id.is_not(None))
            )
            if connection.execute(select(addresses.c.id).where(unused)).first():
                self.faults.append("an address belongs to no call")
        engine.dispose()

    async def _client(self, seat: int) -> None:
        with suppress(*UNREACHABLE, PassingError):
            while True:
                await self._play(call := self.current[seat])
                self.current[seat] = new_call(call.route, self.rng)
                self.calls.append(self.current[seat])

    async def _play(self, call: SoakedCall) -> None:
        async with self.server.connect(call.route, call.id) as socket:
            if call.told:
                await self._ask(socket, call.frames[len(call.told) - 1])
                self.counts["answered frames sent again"] += 1
            while not call.is_over:
                call.told.append(await self._ask(socket, call.frames[len(call.told)]))
                self.counts["answers"] += 1

    async def _ask(self, socket: Socket, frame: Frame) -> Frame:
        while True:
            with suppress(PassingError):
                answer = await socket.ask(frame)
                return {key: value for key, value in answer["result"].items() if key != "turns"}

    def _compare(self, connection: Connection, call: SoakedCall, at_the_end: bool) -> None:
        spoken = connection.execute(
            select(turns).where(turns.c.call_id == call.id).order_by(turns.c.position)
        ).all()
        done = select(actions.c.action_id).where(actions.c.call_id == call.id)
        stored = [(turn.turn_id, turn.text) for turn in spoken if turn.turn_id]
        stored += [(action_id, None) for action_id in sorted(connection.scalars(done))]
        sent = [(frame["id"], frame.get("text")) for frame in call.frames]
        unanswered = len(stored) - len(call.told)
        self.counts["frames committed but not answered"] += unanswered
        if stored != sent[: len(stored)] or unanswered not in ((0,) if at_the_end else (0, 1)):
            self.faults.append(f"{call.id}: {len(call.told)} answers, but {stored} is stored")
            return
        answers = spoken[1::2] if call.route == "chat" else spoken
        if call.route == "chat" and len(spoken) != 2 * len(stored):
            self.faults.append(f"{call.id}: a turn is stored without the bot's answer")
        if any(turn.outcome != told for turn, told in zip(answers, call.told, strict=False)):
            self.faults.append(f"{call.id}: a turn's outcome is not what was told")
        row = connection.execute(select(calls).where(calls.c.id == call.id)).first()
        if stored and row.version != len(stored):
            self.faults.append(f"{call.id}: {len(stored)} frames made {row.version} changes")
        if call.told and not unanswered and row.result != call.told[-1]:
            self.faults.append(f"{call.id}: the result is not what was told")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    add_database_option(parser)
    options = parser.parse_args()
    with menpai_server(options.db) as server:
        soak = Soak(server, options.clients, options.seed)
        for kill in range(1, options.kills + 1):
            asyncio.run(soak.load_and_kill())
            soak.compare(at_the_end=False)
            print(f"kill {kill}: {soak.counts['answers']} answers so far", file=sys.stderr)
            server.start()
        asyncio.run(soak.finish())
        soak.compare(at_the_end=True)
    totals = {"kills": options.kills, "calls": len(soak.calls), **soak.counts}
    for name, count in (totals | {"faults": len(soak.faults)}).items():
        print(f"{name}: {count}")
    for fault in soak.faults:
        print(fault)
    return int(bool(soak.faults))


if __name__ == "__main__":
    sys.exit(main())
