"""What a process remembers of a call, once that is erased."""

import gc
import subprocess
import sys
from pathlib import Path

import pytest

from address_models import caches
from menpai import models
from menpai_db.service import CallService

# Backwards, so that this file's own constants are not found.
SAID = [
    "区麓岳沙长在我",
    "号4719路鹭霁澹",
    "室3071栋6园花鹂黛绛",
    "鹭的鹭白是",
    "园花鹂黛是",
    "87654391931话电",
]
PRIVATE = ["鹭霁澹", "鹂黛", "4719", "87654391931"]


def remembered():
    """Every string that any object leads to is searched."""
    seen, waiting, found = set(), gc.get_objects(), set()
    while waiting:
        if isinstance(held := waiting.pop(), str):
            found.update(word for word in PRIVATE if word in held[::-1])
        elif id(held) not in seen:
            seen.add(id(held))
            waiting += gc.get_referents(held) + (list(held) if type(held) is dict else [])
    return found


def take_a_call_and_erase_it():
    service = CallService()
    for number, text in enumerate(SAID):
        service.converse("c", str(number), text[::-1])
    assert remembered() and models.tagger()._memories._values
    service.erase("c")
    gc.collect()
    assert not remembered() and not models.tagger()._memories._values


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_no_object_holds_an_erased_calls_words(db_url):
    """In a process of its own, which has far fewer objects to search."""
    program = "from tests.db import test_caches; test_caches.take_a_call_and_erase_it()"
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=True)


def test_a_sweep_spares_only_what_a_live_call_has_just_used(monkeypatch):
    now = 0
    monkeypatch.setattr(caches, "_now", lambda: now)
    cache = caches.IdleCache(100, len)
    cache.put(b"live", "one")
    cache.put(b"over", "two")
    now = caches.IDLE_SECONDS - 1
    assert cache.get(b"live") == "one"
    now += 2
    caches.forget(only_idle=True)
    assert (cache.get(b"live"), cache.get(b"over")) == ("one", None)
    assert caches.IDLE_SECONDS + caches.SWEEP_SECONDS < 60


SWEPT_IN_A_FORK = """
import os, time
from address_models import caches
caches.SWEEP_SECONDS = 0.01
caches.keep_sweeping()
if os.fork():
    os._exit(os.waitstatus_to_exitcode(os.wait()[1]))
upper = caches.brief_cache(1)(str.upper)
upper("words")
deadline = time.monotonic() + 30
while upper.cache_info().currsize:
    assert time.monotonic() < deadline
    time.sleep(0.01)
"""


def test_a_server_and_its_forks_sweep_by_themselves():
    subprocess.run([sys.executable, "-c", SWEPT_IN_A_FORK], check=True, timeout=60)
