"""One standard Chinese address from a written one, or from the turns of a call.

The names below are the public API. Everything in the submodules may change.
"""

from menpai.call.conversation import Call
from menpai.io.recorded import RecordedCall, read_calls
from menpai.limits import InputError
from menpai.result import CallResult, ParseResult
from menpai.written.parsing import parse, parse_many

__all__ = [
    "Call",
    "CallResult",
    "InputError",
    "ParseResult",
    "RecordedCall",
    "parse",
    "parse_many",
    "read_calls",
]
