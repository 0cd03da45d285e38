"""Replaying many transcripts: finding each one's place, working it out anywhere, and storing it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import bindparam, exists, select
from sqlalchemy.engine import Connection

from menpai.call import editing
from menpai.call.state import CallState
from menpai.call.step import step, summarise
from menpai.io.transcripts import parting
from menpai.io.transcripts.reading import Faint, TranscribedCall
from menpai.provenance import provenance
from menpai.result import CallResult, Turn, Voice, is_same_voice, voice_of
from menpai_db import history, records
from menpai_db.database import StaleWriteError, transaction
from menpai_db.records import About, CallRecord, Start
from menpai_db.service import CallService, ConflictError
from menpai_db.tables import actions, calls, turns

Spoken = Sequence[tuple[Voice | None, str]]

_STORED = select(calls.c.id).where(calls.c.id.in_(bindparam("ids", expanding=True)))
_IN_CALL = turns.c.call_id == bindparam("call")
_WAS_LIVE = select(exists().where(_IN_CALL, turns.c.turn_id.is_not(None)))
_DROP_TURNS = turns.delete().where(_IN_CALL)
_DROP_ACTIONS = actions.delete().where(actions.c.call_id == bindparam("call"))


class Replayed(NamedTuple):
    result: CallResult
    # Why it is not what the transcript alone would give.
    remark: str | None = None


class Job(NamedTuple):
    record: CallRecord
    turns: Spoken
    faint: Sequence[Faint]
    # By a turn's position in the call.
    alternatives: Mapping[int, Sequence[str]]

    def run(self) -> CallRecord:
        """It needs no database, so any process can do it."""
        if not self.record.state.turns:
            self.record.worked_with = provenance()
        self._weigh_faint_words()
        for speaker, text in self.turns:
            alternatives = self.alternatives.get(self.record.state.turns, ())
            self.record.add(text, speaker, alternatives=alternatives)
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
                    record.become(editing.doubt(record.state, "unapplied"))


class _Telling(NamedTuple):
    """All that a call's stored turns were worked out from."""

    turns: Spoken
    alternatives: Mapping[int, Sequence[str]]
    start: Start

    @classmethod
    def of(cls, stored: Sequence[Turn], start: Start) -> "_Telling":
        rivals = {at: t["alternatives"] for at, t in enumerate(stored) if "alternatives" in t}
        return cls([(voice_of(turn), turn["text"]) for turn in stored], rivals, start)

    def overruled_by(self, call: TranscribedCall) -> "_Telling":
        """What the transcript does not state stays as it is stored."""
        said = [
            old if is_same_voice(old[0], new[0]) or not call.knows_speakers else new
            for old, new in zip(self.turns, call.turns, strict=False)
        ]
        rivals = {at: list(texts) for at, texts in call.alternatives.items() if at < len(said)}
        region = self.start.region if call.region is None else call.region
        start = Start(None, region, call.purpose or self.start.purpose)
        return _Telling(said, {**self.alternatives, **rivals}, start)


class Archive(CallService):
    def replay(self, call: TranscribedCall) -> Replayed:
        """Commit a whole transcript, or none of it."""
        found = self.find(call)
        return self._write(found.run()) if isinstance(found, Job) else found

    def find(self, call: TranscribedCall) -> Replayed | Job:
        """The result if the call is stored, and otherwise the work that is left."""
        with transaction(self.engine) as connection:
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
        _begin(record, Start(None, call.region, call.purpose))
        return Job(record, call.turns, call.faint, call.alternatives)

    def store(self, call: TranscribedCall, record: CallRecord) -> Replayed:
        """`record` is what the call's job gave. Another call may have taken its id since."""
        with suppress(StaleWriteError):
            return self._write(record)
        return self.replay(call)

    @cached_property
    def _provenance(self) -> str:
        return provenance()

    def _as_stored(
        self, connection: Connection, record: CallRecord, stored: list[Turn], call: TranscribedCall
    ) -> Replayed | Job:
        if len(call.turns) < len(stored):
            outcome = history.outcome(connection, record.call_id, len(call.turns) - 1)
            return Replayed({**outcome, "turns": stored[: len(call.turns)]})
        is_news = record.describe(About(call.began_at, call.meta))
        later = call.turns[len(stored) :]
        acted = history.done_actions(connection, record.call_id)
        done = {action.kind for action in acted if action.kind != "start" or action.value}
        starts = (Start(None, a.region, a.purpose) for a in acted if a.kind == "start")
        was = _Telling.of(stored, next((start for start in starts if start.is_given), Start()))
        now = was.overruled_by(call)
        remark = None
        if not (done or connection.scalar(_WAS_LIVE, {"call": record.call_id})):
            if now != was or record.worked_with != self._provenance:
                _begin(record, now.start)
                alternatives = {**now.alternatives, **call.alternatives}
                return Job(record, [*now.turns, *later], call.faint, alternatives)
        elif later and "confirm" in done and record.result["status"] == "confirmed":
            remark = f"an agent confirmed it, so its {len(later)} later turns are not applied"
            later = []
        elif now != was:
            kept = "speakers" if now.turns != was.turns else "alternatives, region and purpose"
            remark = f"it was live, or an agent worked on it, so it keeps its {kept}"
        if later or (is_news and not remark):
            return Job(record, later, call.faint if later else (), call.alternatives)
        return Replayed({**record.result, "turns": stored}, remark)

    def _write(self, record: CallRecord) -> Replayed:
        kept = record.state.turns - len(record.new_turns)
        with self.writes.transaction() as connection:
            if record.version and not kept:
                connection.execute(_DROP_TURNS, {"call": record.call_id})
            if record.version and record.new_actions:
                connection.execute(_DROP_ACTIONS, {"call": record.call_id})
            self._commit(connection, record, is_live=False)
            earlier = history.turns_between(connection, record.call_id, 0, kept)
        return Replayed({**record.result, "turns": [*earlier, *record.new_turns]})


def _begin(record: CallRecord, start: Start) -> None:
    if start.is_given:
        record.act("replay-start", start.action, start.applied_to(CallState()))
    else:
        record.become(CallState())


def _is_same_call(record: CallRecord, stored: Sequence[Turn], call: TranscribedCall) -> bool:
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
