"""Replaying many transcripts: finding each one's place, working it out anywhere, and storing it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import bindparam, exists, select
from sqlalchemy.engine import Connection

from menpai.call import editing
from menpai.call.state import CallState
from menpai.call.step import step, summarise
from menpai.io.transcripts import parting
from menpai.io.transcripts.reading import Call, Faint
from menpai.provenance import provenance
from menpai.result import CallResult, Speaker, Turn
from menpai_db import history, records
from menpai_db.database import StaleWriteError, transaction
from menpai_db.records import About, CallRecord
from menpai_db.service import CallService, ConflictError
from menpai_db.tables import actions, calls, turns

Spoken = Sequence[tuple[Speaker | None, str]]

_STORED = select(calls.c.id).where(calls.c.id.in_(bindparam("ids", expanding=True)))
_IN_CALL = turns.c.call_id == bindparam("call")
_WAS_LIVE = select(exists().where(_IN_CALL, turns.c.turn_id.is_not(None)))
_DONE = select(actions.c.kind).where(actions.c.call_id == bindparam("call")).distinct()
_DROP_TURNS = turns.delete().where(_IN_CALL)


class Replayed(NamedTuple):
    result: CallResult
    # Why it is not what the transcript alone would give.
    remark: str | None = None


class Job(NamedTuple):
    record: CallRecord
    turns: Spoken
    faint: Sequence[Faint] = ()

    def run(self) -> CallRecord:
        """It needs no database, so any process can do it."""
        if not self.record.state.turns:
            self.record.worked_with = provenance()
        self._weigh_faint_words()
        for speaker, text in self.turns:
            self.record.add(text, speaker)
            self._weigh_faint_words()
        return self.record

    def _weigh_faint_words(self) -> None:
        """They give no address, but the one that they would have changed is in doubt."""
        record = self.record
        for position, speaker, text in self.faint:
            if position == record.state.turns and record.result["formatted"]:
                heard = summarise(step(record.state, text, speaker)[0], record.call_id)
                is_worse = len(heard["doubts"]) > len(record.result["doubts"])
                if is_worse or heard["formatted"] != record.result["formatted"]:
                    record.become(editing.doubt(record.state))


class Archive(CallService):
    def replay(self, call: Call) -> Replayed:
        """Commit a whole transcript, or none of it."""
        found = self.find(call)
        return self._write(found.run()) if isinstance(found, Job) else found

    def find(self, call: Call) -> Replayed | Job:
        """The result if the call is stored, and otherwise the work that is left."""
        with transaction(self._engine) as connection:
            taken = set(connection.scalars(_STORED, {"ids": list(call.ids)}))
            for call_id in filter(taken.__contains__, call.ids):
                record = records.load(connection, call_id)
                stored = history.turns_between(connection, call_id, 0, record.state.turns)
                if _is_same_call(record, stored, call):
                    return self._as_stored(connection, record, stored, call)
            if not (free := [call_id for call_id in call.ids if call_id not in taken]):
                raise ConflictError(f"different calls are stored as {' and '.join(call.ids)}")
        record = records.new(free[0])
        record.describe(About(call.began_at, call.meta))
        return Job(record, call.turns, call.faint)

    def store(self, call: Call, record: CallRecord) -> Replayed:
        """`record` is what the call's job gave. Another call may have taken its id since."""
        with suppress(StaleWriteError):
            return self._write(record)
        return self.replay(call)

    @cached_property
    def _provenance(self) -> str:
        return provenance()

    def _as_stored(
        self, connection: Connection, record: CallRecord, stored: list[Turn], call: Call
    ) -> Replayed | Job:
        if len(call.turns) < len(stored):
            outcome = history.outcome(connection, record.call_id, len(call.turns) - 1)
            return Replayed({**outcome, "turns": stored[: len(call.turns)]})
        is_news = record.describe(About(call.began_at, call.meta))
        was_said: Spoken = [(turn["speaker"], turn["text"]) for turn in stored]
        later = call.turns[len(stored) :]
        said = call.turns if call.knows_speakers else [*was_said, *later]
        other_speakers = any(old != new for old, new in zip(was_said, said, strict=False))
        done = set(connection.scalars(_DONE, {"call": record.call_id}))
        is_stale = record.worked_with != self._provenance
        remark = None
        if not (done or connection.scalar(_WAS_LIVE, {"call": record.call_id})):
            if other_speakers or is_stale:
                record.become(CallState())
                return Job(record, said, call.faint)
        elif later and "confirm" in done and record.result["status"] == "confirmed":
            remark = f"an agent confirmed it, so its {len(later)} later turns are not applied"
            later = []
        elif other_speakers:
            remark = "it was live, or an agent worked on it, so it keeps its speakers"
        if later or (is_news and not remark):
            return Job(record, later, call.faint if later else ())
        return Replayed({**record.result, "turns": stored}, remark)

    def _write(self, record: CallRecord) -> Replayed:
        kept = record.state.turns - len(record.new_turns)
        with self._writes.transaction() as connection:
            if record.version and not kept:
                connection.execute(_DROP_TURNS, {"call": record.call_id})
            record.save(connection)
            earlier = history.turns_between(connection, record.call_id, 0, kept)
        return Replayed({**record.result, "turns": [*earlier, *record.new_turns]})


def _is_same_call(record: CallRecord, stored: Sequence[Turn], call: Call) -> bool:
    shared = list(zip(stored, call.turns, strict=False))
    if any(turn["text"] != text for turn, (_, text) in shared):
        return False
    if parting.are_apart((record.result["meta"], record.began_at), (call.meta, call.began_at)):
        return False
    # Every call begins with the same greeting, and the same answer to it.
    past_greeting = any(
        turn["speaker"] != "agent" and not parting.is_greeting(turn["text"]) for turn, _ in shared
    )
    return len(stored) == len(call.turns) or (call.identified and past_greeting)
