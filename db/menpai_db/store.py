"""The one way that a call is written: load it, change it in memory, and commit if still fresh."""

import random
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy.engine import Connection

from menpai.limits import check_id
from menpai.result import CallResult, Turn
from menpai_db import records
from menpai_db.database import Access, StaleWriteError, WriteQueue, default_url, open_database
from menpai_db.followers import FOLLOWERS
from menpai_db.pupil import Pupil
from menpai_db.records import CallRecord

_TRIES = 12
_BACK_OFF_SECONDS = 0.005


class Update(NamedTuple):
    """A call, with its turns from `first_turn` on. `changed` is false if nothing was stored."""

    result: CallResult
    first_turn: int
    version: int
    changed: bool = False

    @classmethod
    def of(cls, record: CallRecord, last_turns: Sequence[Turn] = ()) -> "Update":
        result: CallResult = {**record.result, "turns": list(last_turns)}
        return cls(result, record.state.turns - len(last_turns), record.version)

    @property
    def turn_count(self) -> int:
        return self.first_turn + len(self.result["turns"])


class CallStore:
    def __init__(self, url: str | None = None, access: Access = "create") -> None:
        self.url = url or default_url()
        self.engine = open_database(self.url, access)
        self.writes = WriteQueue(self.engine)
        self.followers = list(FOLLOWERS)
        self._pupil: Pupil | None = None

    def learn_from_edits(self) -> None:
        """From now on, this process's list of places has what agents type on any server."""
        self._pupil = self._pupil or Pupil(self.engine)
        self.catch_up()

    def catch_up(self) -> int | None:
        """The revision of what agents have typed, or None if it is not learned from."""
        return self._pupil.catch_up() if self._pupil else None

    def close(self) -> None:
        if self._pupil:
            self._pupil.rest()
        self.engine.dispose()

    def _save(self, record: CallRecord, said: Sequence[Turn] = ()) -> Update:
        """The engine has done its work by now, so the write holds its lock briefly."""
        with self.writes.transaction() as connection:
            self._commit(connection, record)
        return Update.of(record, [*said, *record.new_turns])._replace(changed=True)

    def _commit(self, connection: Connection, record: CallRecord, is_live: bool = True) -> None:
        change = record.save(connection, is_live)
        for follower in self.followers:
            follower(connection, change)


def load(connection: Connection, call_id: str) -> CallRecord:
    check_id(call_id, "the call's id")
    return records.load(connection, call_id)


def until_fresh(attempt: Callable[[], Update]) -> Update:
    for tries in range(1, _TRIES):
        try:
            return attempt()
        except StaleWriteError:
            time.sleep(random.uniform(0, tries * _BACK_OFF_SECONDS))
    return attempt()
