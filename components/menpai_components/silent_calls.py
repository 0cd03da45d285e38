"""Ending the live calls that nobody has written to for long. Every server does it."""

import random
import threading
from datetime import datetime, timedelta, timezone

from menpai_components import logs, metrics
from menpai_db.database import StorageError
from menpai_db.service import CallService

_CALLS_AT_ONCE = 100
_LONGEST_PAUSE_SECONDS = 10


def keep_ending(service: CallService, silence: timedelta, stopping: threading.Event) -> None:
    pause = min(_LONGEST_PAUSE_SECONDS, silence.total_seconds() / 2)
    while not stopping.wait(pause):
        try:
            while end_some(service, datetime.now(timezone.utc) - silence, stopping):
                pass
        except StorageError as error:
            logs.report(error)


def end_some(service: CallService, before: datetime, stopping: threading.Event) -> int:
    silent, ended = service.silent_calls(before, _CALLS_AT_ONCE), 0
    # Otherwise the servers would all race for the same call.
    random.shuffle(silent)
    for call_id in silent:
        if stopping.is_set():
            return 0
        try:
            ended += service.end_if_silent(call_id, before).changed
        except StorageError:
            raise
        except Exception as error:
            logs.logger.error("A silent call could not be ended\n%s", logs.trace(error))
    metrics.SILENT_CALLS.inc(ended)
    return ended
