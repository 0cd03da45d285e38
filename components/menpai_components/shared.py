"""What the channel and the NLU component have in common, though Rasa builds them apart."""

from functools import cache

from menpai_db.service import CallService

# Under this key of a message's metadata the channel puts the text as it came. Rasa strips its own.
EXACT_TEXT = "menpai_text"


@cache
def call_service() -> CallService:
    return CallService()
