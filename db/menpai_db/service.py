"""The one way to a stored call: load it, step it and commit. Any thread may use a service."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import islice

from sqlalchemy.engine import Connection

from menpai.call.state import CallState
from menpai.call.step import bot_line
from menpai.configuration import Purpose
from menpai.limits import LONGEST_TURN, ConflictError, check_id, check_text
from menpai.result import CallResult, Turn, Voice, is_same_voice
from menpai_db import finding, history, listing, upkeep
from menpai_db.database import Access, transaction
from menpai_db.desk import Desk
from menpai_db.listing import Cursor, StoredCall
from menpai_db.pupil import having_caught_up
from menpai_db.records import About, CallRecord, Start
from menpai_db.store import Update, load, until_fresh

__all__ = ["CallService", "ConflictError", "Update"]

_NOTHING = About()


def _run_here(_call_id: str, work: Callable[[], CallRecord], /) -> CallRecord:
    return work()


class CallService(Desk):
    def __init__(self, url: str | None = None, access: Access = "create") -> None:
        super().__init__(url, access)
        # A server puts other processes here, so a turn's work is a function that pickles.
        self.run_turn = _run_here

    def result(self, call_id: str) -> CallResult:
        """The call so far. One that is unknown has no turns, and asking does not store it."""
        return self.view(call_id).result

    def view(self, call_id: str, first_turn: int = 0) -> Update:
        with transaction(self.engine) as connection:
            record = load(connection, call_id)
            return Update.of(record, _stored_turns(connection, record, first_turn))

    def results(
        self,
        since: datetime | None = None,
        until: datetime | None = None,
        statuses: Collection[str] = (),
        verdicts: Collection[str] = (),
        after: Cursor | None = None,
        limit: int | None = None,
    ) -> Iterator[StoredCall]:
        """The calls that began from `since` and before `until`, oldest first, in flat memory.

        Those of a verdict leave out the cancelled, unless `statuses` asks for them.
        `after` is the `cursor` of the last call already read. A time with no zone is in UTC.
        """
        batch = min(limit or listing.BATCH, listing.BATCH)
        found = listing.stored_calls(self.engine, since, until, statuses, verdicts, after, batch)
        return islice(found, limit)

    def versions(self, call_ids: list[str]) -> dict[str, int]:
        """Of those calls that are stored."""
        return listing.versions(self.engine, call_ids)

    def converse(self, call_id: str, turn_id: str, text: str) -> CallResult:
        """Commit a caller's turn and the bot's answer, which is the result's last turn.

        The same `turn_id` again gets the first result, and changes nothing.
        """
        return self.exchange(call_id, turn_id, text).result

    def exchange(
        self,
        call_id: str,
        turn_id: str,
        text: str,
        about: About = _NOTHING,
        alternatives: Sequence[str] = (),
    ) -> Update:
        """As `converse`, and it tells whether the turn was new."""

        def attempt() -> Update:
            with transaction(self.engine) as connection:
                record = load(connection, call_id)
                if earlier := _answered(connection, record, turn_id, text, alternatives):
                    return Update(earlier, 0, record.version)
                said = _stored_turns(connection, record)
            record.describe(about)
            work = partial(_with_exchange, record, text, turn_id, alternatives)
            return self._save(self._run(call_id, work), said)

        return until_fresh(attempt)

    def answered(self, call_id: str, turn_id: str, text: str) -> CallResult | None:
        """What `converse` returned for this turn, if it has been committed."""
        with transaction(self.engine) as connection:
            return _answered(connection, load(connection, call_id), turn_id, text)

    def hear(
        self,
        call_id: str,
        turn_id: str,
        text: str,
        speaker: Voice | None,
        about: About = _NOTHING,
        alternatives: Sequence[str] = (),
    ) -> Update:
        """Commit one turn, which no bot answers. The update holds that turn if it is new."""

        def attempt() -> Update:
            with transaction(self.engine) as connection:
                record = load(connection, call_id)
                if _sent_before(connection, record, turn_id, text, speaker, alternatives):
                    return Update.of(record)
            record.describe(about)
            work = partial(_with_turn, record, text, speaker, turn_id, alternatives)
            return self._save(self._run(call_id, work))

        return until_fresh(attempt)

    def work_on(self, call_id: str, work: Callable[[CallRecord], None]) -> Update:
        """Commit the turns that `work` adds, if any. It runs again if the call was written to."""

        def attempt() -> Update:
            with transaction(self.engine) as connection:
                record = load(connection, call_id)
            self.catch_up()
            work(record)
            return self._save(record) if record.new_turns else Update.of(record)

        return until_fresh(attempt)

    def preview(
        self, call_id: str, text: str, speaker: Voice | None, alternatives: Sequence[str] = ()
    ) -> CallResult:
        """What the call would be after this turn, which is the result's only one."""
        with transaction(self.engine) as connection:
            record = load(connection, call_id)
        work = partial(_with_turn, record, text, speaker, None, alternatives)
        record = self._run(call_id, work)
        return Update.of(record, record.new_turns).result

    def start(
        self,
        call_id: str,
        action_id: str,
        address: str | None,
        by_bot: bool = False,
        about: About = _NOTHING,
        region: tuple[str, ...] | None = None,
        purpose: Purpose | None = None,
    ) -> Update:
        """Begin with an address on file, a region or a purpose. A bot then has the first turn."""
        check_text(address or "", "the address", LONGEST_TURN)
        start = Start(address, region, purpose)

        def started(record: CallRecord) -> CallState:
            record.describe(about)
            return start.applied_to(record.state)

        update = self._act(call_id, action_id, start.action, started, by_bot=by_bot)
        if update.changed or not by_bot:
            return update
        with transaction(self.engine) as connection:
            if earlier := history.bots_answer(connection, call_id, 0):
                return Update(earlier, 0, update.version)
        raise ConflictError(f"{action_id!r} was already sent without the bot; use a new id")

    def same_door(self, call_id: str, limit: int = 100) -> list[StoredCall]:
        """The other calls to this call's door, newest first."""
        with transaction(self.engine) as connection:
            key = load(connection, call_id).result["door_key"]
        return listing.at_door(self.engine, key, call_id, limit) if key else []

    def twins(self, call_ids: Collection[str]) -> dict[str, list[str]]:
        return finding.twins(self.engine, call_ids)

    def with_phones(self, numbers: Collection[str]) -> dict[str, list[str]]:
        return finding.with_phones(self.engine, numbers)

    def count_idle_since(self, moment: datetime) -> int:
        return upkeep.count_idle_since(self.engine, moment)

    def erase(self, call_id: str) -> int:
        """Returns the number of calls erased. Follow it with `purge`."""
        check_id(call_id, "the call's id")
        return upkeep.erase_call(self.writes, call_id)

    def erase_idle_since(self, moment: datetime) -> int:
        return upkeep.erase_idle_since(self.writes, moment)

    def purge(self) -> None:
        upkeep.purge(self.engine)

    def check(self) -> None:
        """Raises StorageError unless a turn could be stored now."""
        upkeep.probe(self.writes)

    def _run(self, call_id: str, work: Callable[[], CallRecord]) -> CallRecord:
        if (revision := self.catch_up()) is not None:
            work = partial(having_caught_up, os.getpid(), self.url, revision, work)
        return self.run_turn(call_id, work)


def _with_turn(
    record: CallRecord,
    text: str,
    speaker: Voice | None,
    turn_id: str | None = None,
    alternatives: Sequence[str] = (),
) -> CallRecord:
    record.add(text, speaker, turn_id, alternatives)
    return record


def _with_exchange(
    record: CallRecord, text: str, turn_id: str, alternatives: Sequence[str]
) -> CallRecord:
    record.add(text, "caller", turn_id, alternatives)
    return _with_turn(record, bot_line(record.state), "bot")


def _stored_turns(connection: Connection, record: CallRecord, first: int = 0) -> list[Turn]:
    return history.turns_between(connection, record.call_id, first, record.state.turns)


def _sent_before(
    connection: Connection,
    record: CallRecord,
    turn_id: str,
    text: str,
    speaker: Voice | None,
    alternatives: Sequence[str],
) -> history.SentTurn | None:
    check_id(turn_id, "the turn's id")
    if not (sent := history.sent_turn(connection, record, turn_id)):
        return None
    differences = {
        "other text": sent.text != text,
        "another speaker": not is_same_voice(sent.speaker, speaker),
        "other alternatives": list(sent.alternatives) != list(alternatives),
    }
    if other := next(filter(differences.get, differences), None):
        raise ConflictError(f"turn {turn_id!r} was already sent with {other}; use a new id")
    return sent


def _answered(
    connection: Connection,
    record: CallRecord,
    turn_id: str,
    text: str,
    alternatives: Sequence[str] = (),
) -> CallResult | None:
    if not (sent := _sent_before(connection, record, turn_id, text, "caller", alternatives)):
        return None
    if result := history.bots_answer(connection, record.call_id, sent.position + 1):
        return result
    raise ConflictError(f"turn {turn_id!r} was already sent without the bot; use a new id")
