"""A server whose threads are held, as by a database that has frozen."""

import asyncio
import threading

import pytest

from menpai_components.context import ServerContext
from menpai_components.faults import BusyError
from menpai_components.settings import read_settings
from menpai_db.database import CONNECTIONS


def test_a_request_is_given_up_and_the_server_is_not_ready(service, monkeypatch):
    monkeypatch.setattr("menpai_components.threads.LONGEST_WORK_SECONDS", 0.1)
    thaw = threading.Event()

    async def freeze_and_thaw():
        context = ServerContext(read_settings(), service)
        try:
            for _ in range(CONNECTIONS):
                with pytest.raises(BusyError, match="taking too long"):
                    await context.threads.run(thaw.wait)
            assert not await context.is_ready()
        finally:
            thaw.set()
        monkeypatch.undo()
        while not await context.is_ready():
            await asyncio.sleep(0.1)
        await context.close()

    asyncio.run(asyncio.wait_for(freeze_and_thaw(), 60))
