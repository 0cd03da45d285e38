"""The JSON frames of the websocket."""

from typing import Any, Literal

import msgspec

from menpai import CallResult, InputError
from menpai.numbers import to_speech
from menpai_db.database import StorageError
from menpai_db.service import ConflictError

FrameId = str | int


class FrameError(InputError):
    """A frame that is not one of the protocol's."""


class TurnFrame(msgspec.Struct):
    type: Literal["turn"]
    id: FrameId
    text: str


class _AnyFrame(msgspec.Struct):
    id: FrameId | None = None


_CODES = {
    FrameError: "bad_frame",
    ConflictError: "conflict",
    InputError: "refused",
    StorageError: "unavailable",
}
# msgspec runs out of stack on a frame that is nested thousands deep.
_UNREADABLE = (msgspec.MsgspecError, RecursionError)


def read_turn(data: str | bytes) -> TurnFrame:
    if isinstance(data, bytes):
        raise FrameError("the frame is binary; send JSON in a text frame")
    try:
        return msgspec.json.decode(data, type=TurnFrame)
    except _UNREADABLE as error:
        raise FrameError(f'{error}; a frame is {{"type": "turn", "id", "text"}}') from error


def read_id(data: str | bytes) -> FrameId | None:
    """The id of a frame that may be wrong in other ways."""
    try:
        return msgspec.json.decode(data, type=_AnyFrame).id
    except _UNREADABLE:
        return None


def state(result: CallResult) -> str:
    return _frame(type="state", result=result)


def reply(frame_id: FrameId, text: str, result: CallResult) -> str:
    return _frame(type="reply", id=frame_id, text=text, speech=to_speech(text), result=result)


def error(frame_id: FrameId | None, fault: BaseException) -> str:
    for kind, code in _CODES.items():
        if isinstance(fault, kind):
            return _frame(type="error", id=frame_id, code=code, message=str(fault))
    return _frame(type="error", id=frame_id, code="internal", message="see the server's log")


def _frame(**fields: Any) -> str:
    return msgspec.json.encode(fields).decode()
