"""iFlytek 语音转写: getResult, whose JSON is nested in strings, and the older API's rows."""

from typing import Any

from msgspec import Struct, field

from menpai.io.json_files import json_value
from menpai.io.transcripts.calls import (
    Label,
    Time,
    Transcript,
    Utterance,
    failed,
    shaped,
    unfinished,
)
from menpai.limits import InputError

_VENDOR = "iFlytek"
_DONE, _FAILED = 4, -1
_NOT_SPEECH = "g"


class _Candidate(Struct):
    w: str = ""
    wp: str = "n"


class _Word(Struct):
    cw: list[_Candidate]


class _Words(Struct):
    ws: list[_Word]


class _Sentence(Struct):
    rt: list[_Words]
    bg: Time = None
    rl: Label = None


class _Best(Struct):
    st: _Sentence


class _Node(Struct):
    json_1best: str | dict[str, Any]


class _Lattices(Struct):
    lattice: list[_Node] | None = None
    lattice2: list[_Node] | None = None


class _Order(Struct, rename="camel"):
    order_id: str | None = None
    status: int = _DONE
    fail_type: Label = None


class _Content(Struct, rename="camel"):
    order_info: _Order = field(default_factory=_Order)
    order_result: str | dict[str, Any] | None = None


class _OldRow(Struct):
    onebest: str
    bg: Time = None
    speaker: Label = None


def fits(document: dict[str, Any]) -> bool:
    keys = {"orderInfo", "orderResult", "lattice", "lattice2", "descInfo"}
    has_rows = isinstance(rows := document.get("data"), str) and '"onebest"' in rows
    # Other vendors have `err_no` too.
    is_old = {"ok", "err_no"} <= document.keys()
    return has_rows or is_old or bool(keys & {*document, *_content(document)})


def read(document: dict[str, Any]) -> list[Transcript]:
    if str(code := document.get("code") or document.get("err_no") or 0).strip("0"):
        raise failed(_VENDOR, code, document.get("descInfo") or document.get("failed"))
    if "data" in document:
        rows = shaped(_decoded(document["data"]), list[_OldRow])
        return [Transcript([Utterance(row.onebest, row.speaker, row.bg) for row in rows])]
    content = shaped(_content(document), _Content)
    order = content.order_info
    if order.status == _FAILED:
        raise failed(_VENDOR, f"failType {order.fail_type}")
    if order.status != _DONE:
        raise unfinished(_VENDOR, f"status {order.status}")
    lattices = shaped(_decoded(content.order_result or document), _Lattices)
    if lattices.lattice is None and lattices.lattice2 is None:
        raise InputError(f"the {_VENDOR} result holds no `lattice`")
    nodes = lattices.lattice or lattices.lattice2 or []
    return [Transcript([_utterance(node) for node in nodes], order.order_id)]


def _utterance(node: _Node) -> Utterance:
    sentence = shaped(_decoded(node.json_1best), _Best).st
    best = [word.cw[0] for words in sentence.rt for word in words.ws if word.cw]
    return Utterance("".join(c.w for c in best if c.wp != _NOT_SPEECH), sentence.rl, sentence.bg)


def _content(document: dict[str, Any]) -> dict[str, Any]:
    return content if isinstance(content := document.get("content"), dict) else document


def _decoded(value: object) -> Any:
    return json_value(value) if isinstance(value, str) else value
