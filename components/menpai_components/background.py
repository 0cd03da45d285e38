"""What goes on between requests: ending silent calls, and delivering the webhook.

They have threads of their own, because a Rasa bot gives the plugin no hook on its event loop.
"""

import atexit
import threading
import time
from collections.abc import Callable
from functools import cache, partial

from menpai_components import silent_calls
from menpai_components.delivery import GRACE_SECONDS, Delivery
from menpai_components.receiver import read_receiver
from menpai_components.settings import read_silence
from menpai_components.shared import call_service
from menpai_db.outbox import Outbox
from menpai_db.service import CallService

# A frozen database may hold a thread for longer. What it had in hand is then sent again.
_LONGEST_STOP_SECONDS = GRACE_SECONDS + 2


class Background:
    def __init__(self, service: CallService) -> None:
        self._stopping = threading.Event()
        jobs: list[Callable[[], None]] = [
            partial(silent_calls.keep_ending, service, read_silence(), self._stopping)
        ]
        if receiver := read_receiver():
            outbox = Outbox(service.engine, service.writes)
            jobs.append(Delivery(outbox, receiver, self._stopping).run)
        self._threads = [threading.Thread(target=job, daemon=True) for job in jobs]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        deadline = time.monotonic() + _LONGEST_STOP_SECONDS
        while self._threads:
            self._threads.pop().join(deadline - time.monotonic())


def check_settings() -> None:
    read_silence()
    read_receiver()


def keep_running() -> Background:
    """One for the process, whichever of menpai's parts asks first."""
    return _started(call_service())


@cache
def _started(service: CallService) -> Background:
    background = Background(service)
    atexit.register(background.stop)
    return background
