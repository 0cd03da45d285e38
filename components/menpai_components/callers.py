"""Hanging up on the callers of a call that has been erased, which only its version tells."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from menpai_components.faults import BusyError
from menpai_components.peer import RECONNECT, Peer
from menpai_components.threads import Threads
from menpai_db.database import StorageError
from menpai_db.service import CallService, Update


@dataclass
class _Seen:
    call_id: str
    version: int


class Callers:
    """A version is compared with what was seen before it was read, since reads may overtake."""

    def __init__(self, service: CallService, threads: Threads) -> None:
        self._service = service
        self._threads = threads
        self._seen: dict[Peer, _Seen] = {}

    @contextmanager
    def watching(self, caller: Peer, call_id: str, version: int) -> Iterator[None]:
        self._seen[caller] = _Seen(call_id, version)
        try:
            yield
        finally:
            del self._seen[caller]

    async def follow(self, caller: Peer, change: Awaitable[Update]) -> Update:
        """The caller's own change may be the first to find the call gone."""
        before = seen.version if (seen := self._seen.get(caller)) else 0
        update = await change
        self._compare(caller, before + update.changed, update.version)
        return update

    async def poll(self) -> None:
        before = [(caller, seen.call_id, seen.version) for caller, seen in self._seen.items()]
        if not before:
            return
        with suppress(StorageError, BusyError):
            call_ids = list({call_id for _, call_id, _ in before})
            versions = await self._threads.run(self._service.versions, call_ids)
            for caller, call_id, version in before:
                self._compare(caller, version, versions.get(call_id, 0))

    def _compare(self, caller: Peer, least: int, found: int) -> None:
        if found < least:
            caller.close(RECONNECT)
        elif seen := self._seen.get(caller):
            seen.version = max(seen.version, found)
