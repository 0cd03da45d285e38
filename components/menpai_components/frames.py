"""The JSON frames of the two sockets, and the bodies that HTTP shares with them."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

import msgspec

from menpai import CallResult, InputError
from menpai.configuration import Purpose
from menpai.gazetteer.region import GivenRegion, region_names
from menpai.numbers import to_speech
from menpai.result import Speaker, Voice
from menpai_components.faults import BadFrameError, ErrorAnswer
from menpai_components.settings import LONGEST_FRAME
from menpai_components.tokens import Role
from menpai_db.records import About
from menpai_db.service import CallService, Update

FrameId = str | int
Time = Annotated[datetime, msgspec.Meta(tz=True)]


class Request(msgspec.Struct, forbid_unknown_fields=True):
    """To pass over `role` or `is_final` would take an agent's words, or a preview, as said."""

    id: FrameId


class _Describing(Request, kw_only=True):
    began_at: Time | None = None
    meta: dict[str, str] = {}

    @property
    def about(self) -> About:
        return About(self.began_at, self.meta)


class TurnBody(_Describing):
    """A turn over HTTP, and all that a frame's has in common with it."""

    text: str | None = None
    speaker: Speaker | None = None
    bot: bool = False
    keys: Annotated[str, msgspec.Meta(pattern=r"^[0-9*#]*\Z")] | None = None
    alternatives: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.text is None and self.keys is None:
            raise ValueError("a turn needs `text` or `keys`")
        if self.keys and self.text and self.text != self.keys:
            raise ValueError("a turn has `text` or `keys`; send each as a turn of its own")
        if self.bot:
            self._spoken_by("agent", "bot")
        if self.keys:
            self._spoken_by("caller", "keys")

    def _spoken_by(self, speaker: Speaker, field: str) -> None:
        if self.speaker not in (None, speaker):
            raise ValueError(f"`{field}` goes only with the speaker {speaker}")
        self.speaker = speaker

    @property
    def words(self) -> str:
        """The engine takes a turn that is all digits as keys."""
        return self.keys or self.text or ""

    @property
    def voice(self) -> Voice | None:
        return "bot" if self.bot else self.speaker

    def commit(self, service: CallService, call_id: str) -> Update:
        """With no bot to answer it."""
        key = call_id, str(self.id)
        return service.hear(*key, self.words, self.voice, self.about, self.alternatives)


class StartBody(_Describing):
    address: str | None = None
    region: GivenRegion | None = None
    purpose: Purpose | None = None

    def __post_init__(self) -> None:
        if (self.address, self.region, self.purpose) == (None, None, None):
            raise ValueError("a start needs `address`, `region` or `purpose`")

    def commit(self, service: CallService, call_id: str, by_bot: bool = False) -> Update:
        key, region = (call_id, str(self.id)), region_names(self.region)
        return service.start(*key, self.address, by_bot, self.about, region, self.purpose)


class TurnFrame(TurnBody, tag="turn"):
    final: bool = True


class ActionBody(Request):
    """Something that a person does to a call."""

    # The least that may do it.
    role: ClassVar[Role] = "agent"

    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        raise NotImplementedError


class _OnAVersion(ActionBody, kw_only=True):
    version: Annotated[int, msgspec.Meta(ge=0)] | None = None
    editor: str | None = None


class EditBody(_OnAVersion):
    field: str
    value: str | None
    code: str | None = None

    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        key = call_id, str(self.id), self.field, self.value
        return service.edit(
            *key, code=self.code, version=self.version, editor=self.editor, holder=holder
        )


class UndoBody(ActionBody):
    edit: FrameId

    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        return service.undo(call_id, str(self.id), str(self.edit), holder=holder)


class ConfirmBody(_OnAVersion):
    formatted: str | None = None

    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        key = call_id, str(self.id), self.formatted
        return service.confirm(*key, version=self.version, editor=self.editor, holder=holder)


class CancelBody(ActionBody):
    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        return service.cancel(call_id, str(self.id), holder=holder)


class DismissBody(ActionBody):
    role = "reviewer"

    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        return service.dismiss(call_id, str(self.id), holder=holder)


class ReopenBody(ActionBody):
    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        return service.reopen(call_id, str(self.id), holder=holder)


class EndBody(ActionBody):
    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        return service.end(call_id, str(self.id), holder=holder)


class GapBody(ActionBody):
    def commit(self, service: CallService, call_id: str, holder: str | None) -> Update:
        return service.gap(call_id, str(self.id), holder=holder)


class EditFrame(EditBody, tag="edit"):
    pass


class UndoFrame(UndoBody, tag="undo"):
    pass


class ConfirmFrame(ConfirmBody, tag="confirm"):
    pass


class CancelFrame(CancelBody, tag="cancel"):
    pass


class DismissFrame(DismissBody, tag="dismiss"):
    pass


class ReopenFrame(ReopenBody, tag="reopen"):
    pass


class EndFrame(EndBody, tag="end"):
    pass


class GapFrame(GapBody, tag="gap"):
    pass


class StartFrame(StartBody, tag="start"):
    pass


class _AnyFrame(msgspec.Struct):
    id: FrameId | None = None


_StatusFrame = ConfirmFrame | CancelFrame | DismissFrame | ReopenFrame
ActionFrame = EditFrame | UndoFrame | _StatusFrame | EndFrame | GapFrame
ClientFrame = TurnFrame | StartFrame | ActionFrame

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
    return _frame(type="preview", id=turn.id, speaker=turn.speaker, text=turn.words, result=result)


def reply(frame_id: FrameId, text: str, result: CallResult) -> str:
    question = result["question"]
    # The question's own speech also spells out the characters that could be misheard.
    speech = question["speech"] if question and question["text"] == text else to_speech(text)
    return _frame(type="reply", id=frame_id, text=text, speech=speech, result=result)


def error(frame_id: FrameId | None, fault: ErrorAnswer) -> str:
    return _frame(type="error", id=frame_id, **fault.body)


def _frame(**fields: Any) -> str:
    return msgspec.json.encode(fields).decode()
