"""A call that is held in memory."""

from collections.abc import Sequence

from menpai.call.editing import set_up
from menpai.call.state import CallState
from menpai.call.step import step, summarise
from menpai.configuration import Purpose
from menpai.result import CallResult, Turn, Voice


class Call:
    """Gathers one address from the turns of a conversation. It stores nothing."""

    def __init__(
        self,
        call_id: str | None = None,
        *,
        region: str | Sequence[str] | None = None,
        purpose: Purpose | None = None,
    ) -> None:
        """`region` and `purpose` take the place of the configuration's, for this call."""
        self._call_id = call_id
        self._state = set_up(CallState(), region, purpose)
        self._turns: list[Turn] = []

    def hear(
        self, text: str, speaker: Voice | None = "caller", alternatives: Sequence[str] = ()
    ) -> CallResult:
        """Add a turn, and return the call so far. Pass None if the speaker is unknown.

        `alternatives` are the recogniser's other readings of it.
        While only the caller has spoken, each turn is taken to answer the last result's question.
        Raises InputError, and changes nothing, if the turn is refused.
        """
        self._state, turn = step(self._state, text, speaker, alternatives)
        self._turns.append(turn)
        return self.result

    @property
    def result(self) -> CallResult:
        return {**summarise(self._state, self._call_id), "turns": list(self._turns)}
