import pytest

from address_models.marked import read_call
from address_models.tagger.frames import Frame, Marked
from menpai import models
from menpai.call.state import CallState
from menpai.call.step import bot_line, step, summarise


class Scripted:
    """In the tagger's place: it gives the frame that a marked line spells out."""

    def __init__(self):
        self.state = CallState()

    def __call__(self, *lines, chance=1, alternatives=()):
        """The result after these lines, with the bot's next line as `line`."""
        for turn in read_call([("", line) for line in lines], 999):
            marks = [Marked(*mark, chance, turn.speaker) for mark in turn.marks]
            acts = {(turn.acts or ["inform"])[0]: chance}
            self._frame = Frame(turn.text, marks, acts, turn.speaker)
            self.state, _ = step(self.state, turn.text, turn.speaker, alternatives)
        return summarise(self.state, None) | {"line": bot_line(self.state)}

    def read(self, turn, window):
        self.window = window
        return self._frame


@pytest.fixture
def play(monkeypatch):
    scripted = Scripted()
    monkeypatch.setattr(models, "tagger", lambda: scripted)
    return scripted
