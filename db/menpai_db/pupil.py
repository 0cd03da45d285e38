"""Keeping one process's list of places in step with what agents have typed, on any server."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.engine import Connection, Engine

from address_models.caches import SWEEP_SECONDS
from menpai.gazetteer.listed import shelf
from menpai.gazetteer.taught import Taught
from menpai_db.database import StorageError, open_database, transaction
from menpai_db.lessons import as_entry
from menpai_db.tables import lesson_clock, lessons

Outcome = TypeVar("Outcome")

_CLOCK = select(lesson_clock.c.revision, lesson_clock.c.erased)
_LESSONS = select(lessons.c.call_id, lessons.c.places)


class Pupil:
    """A turn makes it catch up first. With no turns it does so too, and so forgets the erased."""

    def __init__(self, engine: Engine, hangs_up: bool = False) -> None:
        self._engine, self._hangs_up = engine, hangs_up
        self._lock = threading.RLock()
        self._rounds, self._at_rest = threading.Thread(), threading.Event()
        self._taught, self._revision, self._erased = Taught(), 0, 0

    def catch_up(self, known: int | None = None) -> int:
        """Returns the revision. If another process has just read that, `known` saves a query."""
        with self._lock:
            if known == self._revision:
                return self._revision
            try:
                with transaction(self._engine) as connection:
                    self._read(connection)
            finally:
                if self._hangs_up:
                    self._engine.dispose()
            # A fork has none of its parent's threads.
            if self._at_rest.is_set() or not self._rounds.is_alive():
                self._start_rounds()
            return self._revision

    def rest(self) -> None:
        """Until it next catches up: a server closes its connections before it forks."""
        with self._lock:
            self._at_rest.set()
            shelf().put_taught(None)

    def _start_rounds(self) -> None:
        def make_rounds() -> None:
            while not at_rest.wait(SWEEP_SECONDS):
                with self._lock, suppress(StorageError):
                    if not at_rest.is_set():
                        self.catch_up()

        self._at_rest = at_rest = threading.Event()
        self._rounds = threading.Thread(target=make_rounds, name="menpai-lessons", daemon=True)
        self._rounds.start()
        shelf().put_taught(self._taught)

    def _read(self, connection: Connection) -> None:
        revision, erased = connection.execute(_CLOCK).first() or (0, 0)
        if revision == self._revision:
            return
        if revision < self._revision:
            # The database was put back from a backup.
            self._taught, self._revision = Taught(), 0
        if erased != self._erased:
            self._taught.keep_only(set(connection.scalars(select(lessons.c.call_id))))
        later = _LESSONS.where(lessons.c.revision > self._revision)
        for call_id, places in connection.execute(later):
            self._taught.learn(call_id, list(map(as_entry, places)))
        self._revision, self._erased = revision, erased
        shelf().put_taught(self._taught)


@cache
def workers_pupil(url: str) -> Pupil:
    """A worker holds no connection, which would keep SQLite from folding its log at the end."""
    return Pupil(open_database(url, "read"), hangs_up=True)


def having_caught_up(server: int, url: str, revision: int, work: Callable[[], Outcome]) -> Outcome:
    """`server` is the id of the process that has caught up already."""
    if os.getpid() != server:
        workers_pupil(url).catch_up(revision)
    return work()
