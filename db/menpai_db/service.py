"""The one way to a stored call: load it, step it and commit."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy.engine import Connection

from menpai.call.step import bot_line
from menpai.limits import MOST_TURNS, InputError, check_id
from menpai.result import CallResult, Speaker
from menpai_db import records
from menpai_db.database import StaleWriteError, default_url, open_database, transaction
from menpai_db.records import CallRecord

_TRIES = 5
# A caller's turn is stored together with the bot's answer.
_EXCHANGE = 2


class ConflictError(InputError):
    """An id that is already stored with other text."""


class CallService:
    def __init__(self, url: str | None = None) -> None:
        self._engine = open_database(url or default_url())

    def close(self) -> None:
        self._engine.dispose()

    def result(self, call_id: str) -> CallResult:
        """The call so far. One that is unknown has no turns, and asking does not store it."""
        with transaction(self._engine) as connection:
            record = _load(connection, call_id)
            return records.result_after(connection, record, len(record.turns))

    def converse(self, call_id: str, turn_id: str, text: str) -> CallResult:
        """Commit a caller's turn and the bot's answer, which is the result's last turn.

        The same `turn_id` again gets the first result, and changes nothing.
        """

        def add(record: CallRecord) -> int:
            if count := _answered(record, turn_id, text):
                return count
            record.add(text, "caller", turn_id)
            record.add(bot_line(record.state), "agent")
            return len(record.turns)

        return self._commit(call_id, add)

    def answered(self, call_id: str, turn_id: str, text: str) -> CallResult | None:
        """What `converse` returned for this turn, if it has been committed."""
        with transaction(self._engine) as connection:
            record = _load(connection, call_id)
            count = _answered(record, turn_id, text)
            return records.result_after(connection, record, count) if count else None

    def replay(self, call_id: str, turns: Sequence[tuple[Speaker | None, str]]) -> CallResult:
        """Commit a whole transcript, or none of it. Turns that are already stored are skipped."""
        if len(turns) > MOST_TURNS:
            raise InputError(f"the call has {len(turns)} turns, and the limit is {MOST_TURNS}")

        def add(record: CallRecord) -> int:
            for number, (speaker, text) in enumerate(turns, 1):
                if number > len(record.turns):
                    try:
                        record.add(text, speaker)
                    except InputError as error:
                        raise InputError(f"turn {number}: {error}") from error
                elif (stored := record.turns[number - 1])["text"] != text or (
                    stored["speaker"] != speaker
                ):
                    raise ConflictError(
                        f"a different call is stored as {call_id!r} (turn {number} differs); "
                        "give this one another call_id"
                    )
            return len(turns)

        return self._commit(call_id, add)

    def _commit(self, call_id: str, add: Callable[[CallRecord], int]) -> CallResult:
        """`add` adds the turns that are new, and returns how many the result is to cover."""

        def attempt() -> CallResult:
            with transaction(self._engine) as connection:
                record = _load(connection, call_id)
                count = add(record)
                records.save(connection, record)
                return records.result_after(connection, record, count)

        for _ in range(_TRIES - 1):
            with suppress(StaleWriteError):
                return attempt()
        return attempt()


def _load(connection: Connection, call_id: str) -> CallRecord:
    check_id(call_id, "the call's id")
    return records.load(connection, call_id)


def _answered(record: CallRecord, turn_id: str, text: str) -> int | None:
    """How many turns the call had once this one was answered."""
    check_id(turn_id, "the turn's id")
    if turn_id not in record.turn_ids:
        return None
    position = record.turn_ids.index(turn_id)
    if record.turns[position]["text"] != text:
        raise ConflictError(f"turn {turn_id!r} was already sent with other text; use a new id")
    return position + _EXCHANGE
