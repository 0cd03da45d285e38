"""Whether a turn belongs to the call, where a bot has other things to talk about too.

Both questions are answered from a step that has been taken and not yet kept, so that one reading
of the turn serves to decide and to track.
"""

from menpai.call.fields import named_field
from menpai.call.state import CallState
from menpai.call.step import Stepped
from menpai.result import CONTACT_KEYS

_LIKELY = 0.5


def is_about_address(before: CallState, taken: Stepped) -> bool:
    """For a reply to the engine's own question. Silence is one, and a yes only if one was asked."""
    frame = taken.frame
    if not frame.text or before.address.gist() != taken.state.address.gist():
        return True
    if any(mark.label != "other" and mark.probability >= _LIKELY for mark in frame.marks):
        return True
    if frame.act == "yes":
        return bool(before.prompt and before.prompt.wants_yes_or_no)
    return frame.act != "inform"


def is_correction(before: CallState, taken: Stepped, may_answer_no: bool) -> bool:
    """For a reply to somebody else's question, after the address was confirmed.

    `may_answer_no` if a bare no would be an answer to that question.
    """
    frame, after = taken.frame, taken.state
    if after.status != "open" or frame.act in ("cancel", "hand_over"):
        return False
    if before.address.gist() != after.address.gist():
        # A whole new address, given with no word against the first, is for something else.
        return frame.act != "inform" or before.gathered.others == after.gathered.others
    if any(mark.label in CONTACT_KEYS for mark in frame.marks):
        return False
    if field := named_field(frame.text):
        return field not in CONTACT_KEYS
    return bool(frame.marks) or frame.act == "disown" or (frame.act == "no" and not may_answer_no)
