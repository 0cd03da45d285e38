"""The one way to a stored call: load it, step it and commit. Any thread may use a service."""

import random
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from typing import NamedTuple

from sqlalchemy.engine import Connection

from menpai.call import editing
from menpai.call.state import CallState
from menpai.call.step import bot_line
from menpai.configuration import Purpose
from menpai.limits import LONGEST_TURN, InputError, check_id, check_text
from menpai.result import CallResult, Turn, Voice, is_same_voice
from menpai_db import finding, history, listing, records, upkeep
from menpai_db.database import (
    Access,
    StaleWriteError,
    WriteQueue,
    default_url,
    open_database,
    transaction,
)
from menpai_db.listing import Cursor, StoredCall
from menpai_db.records import About, Action, CallRecord, Start

MOST_ACTIONS = 2000
_TRIES = 12
_BACK_OFF_SECONDS = 0.005
_NOTHING = About()


class ConflictError(InputError):
    """An id that is already stored with other content."""


class Update(NamedTuple):
    """A call, with its turns from `first_turn` on. `changed` is false if nothing was stored."""

    result: CallResult
    first_turn: int
    version: int
    changed: bool = False

    @property
    def turn_count(self) -> int:
        return self.first_turn + len(self.result["turns"])


def _run_here(_call_id: str, work: Callable[[], CallRecord], /) -> CallRecord:
    return work()


class CallService:
    def __init__(self, url: str | None = None, access: Access = "create") -> None:
        self._engine = open_database(url or default_url(), access)
        self._writes = WriteQueue(self._engine)
        # A server puts other processes here, so a turn's work is a function that pickles.
        self.run_turn = _run_here

    def close(self) -> None:
        self._engine.dispose()

    def result(self, call_id: str) -> CallResult:
        """The call so far. One that is unknown has no turns, and asking does not store it."""
        return self.view(call_id).result

    def view(self, call_id: str, first_turn: int = 0) -> Update:
        with transaction(self._engine) as connection:
            record = _load(connection, call_id)
            return _update(record, _stored_turns(connection, record, first_turn))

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
        found = listing.stored_calls(self._engine, since, until, statuses, verdicts, after, batch)
        return islice(found, limit)

    def versions(self, call_ids: list[str]) -> dict[str, int]:
        """Of those calls that are stored."""
        return listing.versions(self._engine, call_ids)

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
            with transaction(self._engine) as connection:
                record = _load(connection, call_id)
                if earlier := _answered(connection, record, turn_id, text, alternatives):
                    return Update(earlier, 0, record.version)
                said = _stored_turns(connection, record)
            record.describe(about)
            work = partial(_with_exchange, record, text, turn_id, alternatives)
            return self._save(self.run_turn(call_id, work), said)

        return _until_fresh(attempt)

    def answered(self, call_id: str, turn_id: str, text: str) -> CallResult | None:
        """What `converse` returned for this turn, if it has been committed."""
        with transaction(self._engine) as connection:
            return _answered(connection, _load(connection, call_id), turn_id, text)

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
            with transaction(self._engine) as connection:
                record = _load(connection, call_id)
                if _sent_before(connection, record, turn_id, text, speaker, alternatives):
                    return _update(record)
            record.describe(about)
            work = partial(_with_turn, record, text, speaker, turn_id, alternatives)
            return self._save(self.run_turn(call_id, work))

        return _until_fresh(attempt)

    def work_on(self, call_id: str, work: Callable[[CallRecord], None]) -> Update:
        """Commit the turns that `work` adds, if any. It runs again if the call was written to."""

        def attempt() -> Update:
            with transaction(self._engine) as connection:
                record = _load(connection, call_id)
            work(record)
            return self._save(record) if record.new_turns else _update(record)

        return _until_fresh(attempt)

    def preview(
        self, call_id: str, text: str, speaker: Voice | None, alternatives: Sequence[str] = ()
    ) -> CallResult:
        """What the call would be after this turn, which is the result's only one."""
        with transaction(self._engine) as connection:
            record = _load(connection, call_id)
        work = partial(_with_turn, record, text, speaker, None, alternatives)
        record = self.run_turn(call_id, work)
        return _update(record, record.new_turns).result

    def edit(self, call_id: str, action_id: str, field: str, value: str | None) -> Update:
        check_text(field, "the field", LONGEST_TURN)
        check_text(value or "", "the value", LONGEST_TURN)
        action = Action("edit", field, value)
        return self._act(call_id, action_id, action, lambda c: editing.edit(c.state, field, value))

    def confirm(self, call_id: str, action_id: str, formatted: str | None = None) -> Update:
        """`formatted` is the address that the agent saw, which must still be the call's."""

        def confirmed(record: CallRecord) -> CallState:
            if formatted not in (None, record.result["formatted"]):
                raise ConflictError("the address has changed since it was shown; look at it again")
            return editing.confirm(record.state)

        return self._act(call_id, action_id, Action("confirm"), confirmed)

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

        update = self._act(call_id, action_id, start.action, started, by_bot)
        if update.changed or not by_bot:
            return update
        with transaction(self._engine) as connection:
            if earlier := history.bots_answer(connection, call_id, 0):
                return Update(earlier, 0, update.version)
        raise ConflictError(f"{action_id!r} was already sent without the bot; use a new id")

    def twins(self, call_ids: Collection[str]) -> dict[str, list[str]]:
        return finding.twins(self._engine, call_ids)

    def with_phones(self, numbers: Collection[str]) -> dict[str, list[str]]:
        return finding.with_phones(self._engine, numbers)

    def count_idle_since(self, moment: datetime) -> int:
        return upkeep.count_idle_since(self._engine, moment)

    def erase(self, call_id: str) -> int:
        """Returns the number of calls erased. Follow it with `purge`."""
        check_id(call_id, "the call's id")
        return upkeep.erase_call(self._writes, call_id)

    def erase_idle_since(self, moment: datetime) -> int:
        return upkeep.erase_idle_since(self._writes, moment)

    def purge(self) -> None:
        upkeep.purge(self._engine)

    def check(self) -> None:
        """Raises StorageError unless a turn could be stored now."""
        upkeep.probe(self._writes)

    def _act(
        self,
        call_id: str,
        action_id: str,
        action: Action,
        apply: Callable[[CallRecord], CallState],
        by_bot: bool = False,
    ) -> Update:
        check_id(action_id, "the id")

        def attempt() -> Update:
            with transaction(self._engine) as connection:
                done = history.done_action(connection, call_id, action_id)
                record = _load(connection, call_id)
                if done == action:
                    return _update(record)
                if done:
                    raise ConflictError(f"{action_id!r} was already used otherwise; use a new id")
                if history.action_count(connection, call_id) >= MOST_ACTIONS:
                    raise InputError(f"the call has reached the limit of {MOST_ACTIONS} edits")
            record.act(action_id, action, apply(record))
            if by_bot:
                record.add(bot_line(record.state), "bot")
            return self._save(record)

        check_id(call_id, "the call's id")
        return _until_fresh(attempt)

    def _save(self, record: CallRecord, said: Sequence[Turn] = ()) -> Update:
        """The engine has done its work by now, so the write holds its lock briefly."""
        with self._writes.transaction() as connection:
            record.save(connection)
        return _update(record, [*said, *record.new_turns])._replace(changed=True)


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


def _until_fresh(attempt: Callable[[], Update]) -> Update:
    for tries in range(1, _TRIES):
        try:
            return attempt()
        except StaleWriteError:
            time.sleep(random.uniform(0, tries * _BACK_OFF_SECONDS))
    return attempt()


def _load(connection: Connection, call_id: str) -> CallRecord:
    check_id(call_id, "the call's id")
    return records.load(connection, call_id)


def _stored_turns(connection: Connection, record: CallRecord, first: int = 0) -> list[Turn]:
    return history.turns_between(connection, record.call_id, first, record.state.turns)


def _update(record: CallRecord, last_turns: Sequence[Turn] = ()) -> Update:
    result: CallResult = {**record.result, "turns": list(last_turns)}
    return Update(result, record.state.turns - len(last_turns), record.version)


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
