"""Replaying many transcripts: finding each one's place, working it out anywhere, and storing it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import bindparam, exists, select
from sqlalchemy.engine import Connection

from menpai.call.state import CallState
from menpai.call.step import summarise
from menpai.result import CallResult, Speaker, Turn
from menpai_db import history, records
from menpai_db.database import StaleWriteError, transaction
from menpai_db.records import CallRecord
from menpai_db.service import CallService, ConflictError
from menpai_db.tables import calls, turns

Spoken = Sequence[tuple[Speaker | None, str]]

_STORED = select(calls.c.id).where(calls.c.id.in_(bindparam("ids", expanding=True)))
_IN_CALL = turns.c.call_id == bindparam("call")
_WAS_LIVE = select(exists().where(_IN_CALL, turns.c.turn_id.is_not(None)))
_DROP_TURNS = turns.delete().where(_IN_CALL)


class Recorded(NamedTuple):
    """A transcript, with the ids that it may be stored under, the best first."""

    ids: Sequence[str]
    turns: Spoken
    # Its id is stated, and not a file's name, so a transcript that begins alike is this call.
    identified: bool = False
    # Its speakers are stated, and not guessed, so they overrule those that are stored.
    knows_speakers: bool = True


class Job(NamedTuple):
    record: CallRecord
    turns: Spoken

    def run(self) -> CallRecord:
        """It needs no database, so any process can do it."""
        for speaker, text in self.turns:
            self.record.add(text, speaker)
        return self.record


class Archive(CallService):
    def find(self, call: Recorded) -> CallResult | Job:
        """The result if the call is stored, and otherwise the work that is left."""
        with transaction(self._engine) as connection:
            taken = set(connection.scalars(_STORED, {"ids": list(call.ids)}))
            for call_id in filter(taken.__contains__, call.ids):
                if found := _as_stored(connection, records.load(connection, call_id), call):
                    return found
        if not (free := [call_id for call_id in call.ids if call_id not in taken]):
            raise ConflictError(f"different calls are stored as {' and '.join(call.ids)}")
        return Job(CallRecord(free[0], CallState(), summarise(CallState(), free[0])), call.turns)

    def store(self, call: Recorded, record: CallRecord) -> CallResult:
        """`record` is what the call's job gave. Another call may have taken its id since."""
        with suppress(StaleWriteError):
            return self._write(record)
        found = self.find(call)
        return self._write(found.run()) if isinstance(found, Job) else found

    def _write(self, record: CallRecord) -> CallResult:
        kept = record.state.turns - len(record.new_turns)
        with self._writes.transaction() as connection:
            if record.version and not kept:
                connection.execute(_DROP_TURNS, {"call": record.call_id})
            record.save(connection)
            earlier = history.turns_between(connection, record.call_id, 0, kept)
        return {**record.result, "turns": [*earlier, *record.new_turns]}


def _as_stored(
    connection: Connection, record: CallRecord, call: Recorded
) -> CallResult | Job | None:
    """None if the stored call is a different one."""
    stored = history.turns_between(connection, record.call_id, 0, record.state.turns)
    if not _is_same_call(stored, call):
        return None
    pairs = zip(stored, call.turns, strict=False)
    if call.knows_speakers and any(turn["speaker"] != speaker for turn, (speaker, _) in pairs):
        if len(call.turns) < len(stored) or _was_live(connection, record.call_id):
            return None
        record.state = CallState()
        return Job(record, call.turns)
    if len(call.turns) > len(stored):
        return Job(record, call.turns[len(stored) :])
    if len(call.turns) < len(stored):
        record.result = history.outcome(connection, record.call_id, len(call.turns) - 1)
    return {**record.result, "turns": stored[: len(call.turns)]}


def _is_same_call(stored: Sequence[Turn], call: Recorded) -> bool:
    shared = list(zip(stored, call.turns, strict=False))
    if any(turn["text"] != text for turn, (_, text) in shared):
        return False
    # Every call begins with the same greeting.
    past_greeting = any(turn["speaker"] != "agent" for turn, _ in shared)
    return len(stored) == len(call.turns) or (call.identified and past_greeting)


def _was_live(connection: Connection, call_id: str) -> bool:
    """What came over a socket, or was edited or confirmed, is never worked out again."""
    spoken = connection.scalar(_WAS_LIVE, {"call": call_id})
    return bool(spoken or history.action_count(connection, call_id))
