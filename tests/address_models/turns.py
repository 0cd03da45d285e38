"""Short ways to write labelled turns."""

from address_models.labels import Span, Utterance
from address_models.marked import read_call


def tagged(text, *spans):
    """A turn whose entities alone are labelled."""
    return Utterance(text, tuple(map(Span._make, spans)), well_formed=True)


def call(*lines):
    return read_call([("", line) for line in lines], 2000)


def marks(turn):
    return [(turn.text[start:end], label, sign) for start, end, label, sign in turn.marks]
