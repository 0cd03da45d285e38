"""What the channel and the NLU component have in common, though Rasa builds them apart."""

from contextvars import ContextVar
from functools import cache
from weakref import WeakSet

from address_models.caches import keep_sweeping
from menpai import CallResult
from menpai.configuration import configuration
from menpai.gazetteer.watching import keep_watching
from menpai_db.service import CallService

# Rasa runs NLU on the event loop, so the channel commits a turn first, in a thread, and leaves
# the result here by call and turn id. A message's metadata could be forged through other channels.
COMMITTED: ContextVar[dict[tuple[str, str], CallResult] | None] = ContextVar("turn", default=None)
# Those in the loaded model. With none, the bot would not say what the channel stores as its line.
EXTRACTORS: WeakSet[object] = WeakSet()


@cache
def call_service() -> CallService:
    keep_sweeping()
    keep_watching()
    service = CallService()
    if configuration().learn_from_edits:
        service.learn_from_edits()
    return service
