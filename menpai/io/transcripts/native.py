"""Our own format: {"call_id", "turns": [{"speaker", "text"}]}."""

from typing import Any, get_args

from msgspec import UNSET, Struct, UnsetType

from menpai.configuration import Purpose
from menpai.gazetteer.region import GivenRegion, read_region, region_names
from menpai.io.tables.rows import cell_text
from menpai.io.transcripts.calls import Label, Transcript, Utterance, is_preview, shaped
from menpai.io.transcripts.speakers import is_system, key_of
from menpai.io.transcripts.times import is_dated, moment
from menpai.io.vocabulary import any_of, columns_of
from menpai.limits import InputError, check_id
from menpai.result import CallResult

# A result or an export can be replayed, and its keys are no facts of the user's.
_OURS = {*CallResult.__annotations__, "began_at", "created_at", "updated_at"}


class _Turn(Struct):
    text: str | UnsetType = UNSET
    speaker: Label = None
    bot: bool | None = None
    keys: str | int | None = None
    alternatives: list[str] | None = None

    def __post_init__(self) -> None:
        if self.text is UNSET and self.keys is None:
            raise ValueError("Object missing required field `text`")


class _Regional(Struct):
    region: GivenRegion


class _Call(Struct):
    turns: list[_Turn]
    call_id: str | int | None = None
    began_at: str | float | None = None
    meta: dict[str, Label | bool] | None = None


def fits(document: dict[str, Any]) -> bool:
    return "turns" in document


def read(document: dict[str, Any]) -> list[Transcript]:
    call = shaped(document, _Call)
    if (call_id := None if call.call_id is None else str(call.call_id)) is not None:
        check_id(call_id, "the call's id")
    began = moment(call.began_at)
    if call.began_at is not None and not is_dated(began or 0):
        raise InputError("`began_at` must be a date and a time, such as 2026-03-01T09:30:00+08:00")
    said = [
        _utterance(turn, given)
        for turn, given in zip(call.turns, document["turns"], strict=True)
        if not is_preview(given)
    ]
    setting, remark = _setting(document)
    ours = {*_OURS, *setting}
    own = {k: v for k, v in document.items() if k not in ours and isinstance(v, str | int | float)}
    facts = {k: cell_text(v) for k, v in (own | (call.meta or {})).items() if v is not None}
    transcript = Transcript(said, call_id, verbatim=True, remark=remark, facts=facts, began=began)
    return [transcript._replace(**setting)]


def _utterance(turn: _Turn, given: dict[str, Any]) -> Utterance:
    text, keys = turn.text or "", cell_text(turn.keys)
    speaker = _speaker(given) if turn.speaker is None else turn.speaker
    if speaker is None and (turn.bot or keys):
        speaker = "agent" if turn.bot else "caller"
    alternatives = tuple(turn.alternatives or ())
    return Utterance(text or keys, speaker, bot=bool(turn.bot), alternatives=alternatives)


def _setting(document: dict[str, Any]) -> tuple[dict[str, Any], str | None]:
    """The region and the purpose. A user's own fact may have either name, and costs no call."""
    setting, remarks = {}, []
    for key, reader in ("region", _region), ("purpose", _purpose):
        try:
            if document.get(key) not in (None, ""):
                setting[key] = reader(document[key])
        except InputError as error:
            remarks.append(f"`{key}` is not used ({error})")
    return setting, "; ".join(remarks) or None


def _region(given: object) -> tuple[str, ...]:
    names = region_names(shaped({"region": given}, _Regional).region) or ()
    read_region(names)
    return names


def _purpose(given: object) -> object:
    if given not in get_args(Purpose):
        raise InputError(f"it must be one of {', '.join(get_args(Purpose))}")
    return given


def _speaker(turn: dict[str, Any]) -> Label:
    """Under another name, such as `role`. To pass it over would give an agent the caller's word."""
    others = {
        key: cell_text(value)
        for key, value in turn.items()
        if key not in _Turn.__struct_fields__ and value != []
    }
    values = list(others.values())
    named = [values[column] for column in columns_of("speaker", list(others))]
    roles = [value for value in values if _is_role(value)]
    return next(iter([value for value in named if value in roles] or named or roles), None)


def _is_role(value: str) -> bool:
    key = key_of(value)
    return is_system(key) or any(any_of("speakers", r).fullmatch(key) for r in ("agent", "caller"))
