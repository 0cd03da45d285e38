"""Caches that may hold what a caller said.

A call is erased by another process, which can't reach them, so a server empties them as it goes.
"""

import os
import re
import threading
import time
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Generic, ParamSpec, TypeVar
from weakref import WeakSet

from cachetools import TTLCache

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# Together they are the minute that the docs promise.
SWEEP_SECONDS = 15
IDLE_SECONDS = 40

# The re module keeps each pattern that it was given, and some are made from a caller's words.
_clearers: list[Callable[[], None]] = [re.purge]


def brief_cache(size: int) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """An `lru_cache` that each sweep empties."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        cached = lru_cache(size)(function)
        _clearers.append(cached.cache_clear)
        return cached  # type: ignore[return-value]

    return decorate


class IdleCache(Generic[Value]):
    """For what is dear to work out again: a sweep drops only what has not been used of late."""

    def __init__(self, most_bytes: int, bytes_of: Callable[[Value], int]) -> None:
        self._values: TTLCache[bytes, Value] = TTLCache(most_bytes, IDLE_SECONDS, _now, bytes_of)
        self._lock = threading.Lock()
        _idle_caches.add(self)

    def get(self, key: bytes) -> Value | None:
        with self._lock:
            if (value := self._values.get(key)) is not None:
                self._values[key] = value
            return value

    def put(self, key: bytes, value: Value) -> None:
        with self._lock:
            self._values[key] = value

    def drop(self, only_idle: bool) -> None:
        with self._lock:
            self._values.expire(None if only_idle else float("inf"))


_idle_caches: WeakSet[IdleCache] = WeakSet()  # type: ignore[type-arg]


def forget(only_idle: bool = False) -> None:
    for clear in _clearers:
        clear()
    for idle_cache in list(_idle_caches):
        idle_cache.drop(only_idle)


@cache
def keep_sweeping() -> None:
    """From now on, in this process and in its forks."""

    def sweep() -> None:
        while True:
            time.sleep(SWEEP_SECONDS)
            forget(only_idle=True)

    def start() -> None:
        threading.Thread(target=sweep, name="menpai-caches", daemon=True).start()

    start()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=start)


def _now() -> float:
    return time.monotonic()
