"""A limit on how often something may be asked."""

import time
from collections.abc import Hashable

from menpai_components.faults import RateError
from menpai_components.settings import BURST_SECONDS


class Rates:
    """Each request books its share of the sender's time, which may run a burst ahead of now."""

    def __init__(self, a_second: int) -> None:
        self._a_second = a_second
        self._booked_until: dict[Hashable, float] = {}

    def charge(self, sender: Hashable) -> None:
        now = time.monotonic()
        until = max(now, self._booked_until.get(sender, now)) + 1 / self._a_second
        if until > now + BURST_SECONDS:
            raise RateError(f"the limit is {self._a_second} a second for a call; send this again")
        self._booked_until[sender] = until

    def forget_idle(self) -> None:
        now = time.monotonic()
        self._booked_until = {who: end for who, end in self._booked_until.items() if end > now}
