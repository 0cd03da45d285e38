"""The JSON frames of the two sockets."""

from datetime import datetime
from typing import Annotated, Any

import msgspec

from menpai import CallResult, InputError
from menpai.numbers import to_speech
from menpai.result import Speaker
from menpai_components.faults import BadFrameError, Fault
from menpai_components.settings import LONGEST_FRAME
from menpai_db.records import About
from menpai_db.service import Update

FrameId = str | int
Time = Annotated[datetime, msgspec.Meta(tz=True)]


class Frame(msgspec.Struct, tag_field="type", forbid_unknown_fields=True):
    """To pass over `role` or `is_final` would take an agent's words, or a preview, as said."""

    id: FrameId


class _Describing(Frame, kw_only=True):
    began_at: Time | None = None
    meta: dict[str, str] = {}

    @property
    def about(self) -> About:
        return About(self.began_at, self.meta)


class TurnFrame(_Describing, tag="turn"):
    text: str
    speaker: Speaker | None = None
    final: bool = True


class EditFrame(Frame, tag="edit"):
    field: str
    value: str | None


class ConfirmFrame(Frame, tag="confirm"):
    formatted: str | None = None


class StartFrame(_Describing, tag="start"):
    address: str


class _AnyFrame(msgspec.Struct):
    id: FrameId | None = None


ClientFrame = TurnFrame | EditFrame | ConfirmFrame | StartFrame

_DECODER = msgspec.json.Decoder(ClientFrame)
# msgspec runs out of stack on a frame that is nested thousands deep.
UNREADABLE = (msgspec.MsgspecError, RecursionError, UnicodeError)


def read(data: str | bytes) -> ClientFrame:
    if isinstance(data, bytes):
        raise BadFrameError("the frame is binary; send JSON in a text frame")
    if len(data) > LONGEST_FRAME:
        raise InputError(f"the frame has {len(data)} characters, and the limit is {LONGEST_FRAME}")
    try:
        return _DECODER.decode(data)
    except UNREADABLE as error:
        raise BadFrameError(f'{error}; a turn is {{"type": "turn", "id", "text"}}') from None


def read_id(data: str | bytes) -> FrameId | None:
    """The id of a frame that may be wrong in other ways."""
    try:
        return msgspec.json.decode(data, type=_AnyFrame).id
    except UNREADABLE:
        return None


def opening(update: Update) -> str:
    return _frame(type="state", first_turn=0, version=update.version, result=update.result)


def state(frame_id: FrameId | None, update: Update, first_turn: int) -> str:
    result = {**update.result, "turns": update.result["turns"][first_turn - update.first_turn :]}
    return _frame(
        type="state", id=frame_id, first_turn=first_turn, version=update.version, result=result
    )


def preview(turn: TurnFrame, result: CallResult) -> str:
    return _frame(type="preview", id=turn.id, speaker=turn.speaker, text=turn.text, result=result)


def reply(frame_id: FrameId, text: str, result: CallResult) -> str:
    return _frame(type="reply", id=frame_id, text=text, speech=to_speech(text), result=result)


def error(frame_id: FrameId | None, fault: Fault) -> str:
    return _frame(type="error", id=frame_id, code=fault.code, message=fault.message)


def _frame(**fields: Any) -> str:
    return msgspec.json.encode(fields).decode()
