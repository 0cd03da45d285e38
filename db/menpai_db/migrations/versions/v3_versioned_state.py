"""A call's state gets a version and its address, results their doubts, and the bot its mark.

A turn may have alternatives, and a start a region and a purpose.
Each address stays as it was. This imports nothing of the engine, which will go on changing.
"""

import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from menpai_db.migrations.steps import add_column

revision = "3"
down_revision = "2"

Json = dict[str, Any]

_calls = sa.table(
    "calls", sa.column("id"), sa.column("state", sa.JSON), sa.column("result", sa.JSON)
)
_turns = sa.table(
    "turns",
    *map(sa.column, ("call_id", "position", "turn_id", "speaker", "text")),
    sa.column("outcome", sa.JSON),
    sa.column("bot", sa.Boolean),
)
_BATCH, _WINDOW, _LONGEST_PIECE = 500, 250, 126
_LEVELS = ("province", "city", "district", "town")
_MUNICIPALITIES = ("北京市", "天津市", "上海市", "重庆市")
_REPEATABLE = ("subpoi", "village_group")
_SENTENCES = {
    "rival": "这一项有不同的说法，请再核对一遍。",
    "corrected": "这一项已按读音或字形更正，请再核对一遍。",
    "unsure": "没有把握听对，请再核对一遍。",
}


def upgrade() -> None:
    add_column("turns", sa.Column("bot", sa.Boolean, nullable=False, server_default=sa.false()))
    add_column("turns", sa.Column("alternatives", sa.JSON))
    add_column("actions", sa.Column("region", sa.JSON))
    add_column("actions", sa.Column("purpose", sa.String(16)))
    connection = op.get_bind()
    one_turn = _turns.update().where(
        _turns.c.call_id == sa.bindparam("call"), _turns.c.position == sa.bindparam("at")
    )
    for call_id, state, result in _stored_calls(connection):
        in_order = _turns.select().where(_turns.c.call_id == call_id).order_by(_turns.c.position)
        turns = connection.execute(in_order).all()
        # Beside a person, the bot's lines are the only ones of a live call that have no id.
        is_bots = not state.get("has_human_agent") or any(turn.turn_id for turn in turns)
        changes = [
            {
                "call": call_id,
                "at": turn.position,
                "outcome": with_doubts(turn.outcome),
                "bot": is_bots and turn.speaker == "agent" and turn.turn_id is None,
            }
            for turn in turns
        ]
        if changes:
            connection.execute(one_turn, changes)
        new = {"state": [2, _state(state, result, turns)], "result": with_doubts(result)}
        connection.execute(_calls.update().where(_calls.c.id == call_id), new)


def _stored_calls(connection: sa.engine.Connection) -> Iterator[Any]:
    first = _calls.select().order_by(_calls.c.id).limit(_BATCH)
    batch = connection.execute(first).all()
    while batch:
        yield from batch
        batch = connection.execute(first.where(_calls.c.id > batch[-1].id)).all()


def with_doubts(old: Json) -> Json:
    causes = {key: cause for key, field in old["fields"].items() if (cause := _cause(field))}
    if old["verdict"] == "confirm" and not causes:
        causes = {"address": "unsure"}
    doubts = [{"field": key, "cause": c, "text": _SENTENCES[c]} for key, c in causes.items()]
    return {**old, "doubts": doubts, "missing": _missing(old)}


def _cause(field: Json) -> str | None:
    if not field["doubted"]:
        return None
    return (
        "rival"
        if field["alternatives"]
        else "corrected"
        if field["source"] == "corrected"
        else "unsure"
    )


def _missing(old: Json) -> list[str]:
    if old["verdict"] != "incomplete":
        return []
    address, question = old["address"], old["question"] or {}
    if not address["province"] or not (address["city"] or address["district"]):
        return ["city"]
    if (asked := question.get("field", "address")) != "address" and not address.get(asked):
        return [asked]
    if not (address["district"] or address.get("town")):
        return ["district"]
    return [next((key for key in ("road", "roadno") if key not in address), "roomno")]


def _state(old: Json, result: Json, turns: list[Any]) -> Json:
    asking, prompt = dict(old.get("asking", {})), old.get("prompt")
    causes = [cause for cause in ("disowned", "refused") if asking.pop(cause, False)]
    causes += ["unapplied"] if old.get("unsettled") or old.get("stand_in") == "former" else []
    mentions, parts = _evidence(old, result)
    contact = [_mention(mention) for mention in old.get("contact", [])]
    has_human_agent = old.get("has_human_agent", False)
    is_said = not has_human_agent and bool(turns) and turns[-1].speaker == "agent"
    was_read = has_human_agent and prompt and prompt["kind"] == "check"
    offered = [m for m in mentions if was_read and m.get("turn") == old.get("prompt_turn")]
    names = [result["address"].get(level) for level in _LEVELS]
    return {
        "status": old.get("status", "open"),
        "turns": old.get("turns", 0),
        "window": _window(turns),
        "gathered": {
            "mentions": mentions,
            "contact": contact,
            "others": old.get("others", []),
            "offered": [{"mention": mention} for mention in offered],
            "causes": sorted(causes),
            "vouched": result["formatted"] if old.get("status") == "confirmed" else None,
        },
        "edits": old.get("edits", []),
        "address": {
            "parts": parts,
            "place": [*dict.fromkeys(filter(None, names))] if names[0] else None,
            "candidates": _candidates(prompt),
            "notes": [result["note"]] if result["note"] else [],
            "contact": {
                key: _part(key, result[key], result, [m for m in contact if m["label"] == key])
                for key in ("name", "phone")
                if result[key]
            },
            "others": old.get("others", []),
            "causes": sorted(causes),
        },
        "asking": asking,
        "is_said": is_said,
        "prompt": prompt if is_said else None,
        "has_human_agent": has_human_agent,
    }


def _candidates(prompt: Json | None) -> list[list[str]]:
    """The places that the bot's question offers, each as the names on its path."""
    if not prompt or prompt["kind"] != "mend" or not (names := prompt.get("hotwords")):
        return []
    paths: list[list[str]] = []
    for name in re.findall("|".join(sorted(names, key=len, reverse=True)), prompt["text"]):
        if not paths or name.endswith(("省", "自治区", "特别行政区")) or name in _MUNICIPALITIES:
            paths.append([])
        paths[-1].append(name)
    return paths


def _evidence(old: Json, result: Json) -> tuple[list[Json], list[Json]]:
    """The mentions, and the parts of the address.

    Below the divisions, only what the result rests on is kept, with the result's label and value:
    the rules that chose among the rest are gone.
    """
    said = old.get("mentions", [])
    covered = {edit["field"] for edit in old.get("edits", [])}
    covered |= set() if result["formatted"] else {mention["label"] for mention in said}
    mentions = [
        _mention(m)
        for m in said
        if m["label"] in ("place", "note")
        or (m["label"] in covered - {"loose"} and not m.get("aside"))
    ]
    parts = []
    for label, value in result["address"].items():
        if not (field := result["fields"].get(label)):
            continue
        behind = _behind(field, value, [_mention(mention) for mention in said])
        if label in _LEVELS and (field["verified"] or not value):
            behind = [mention for mention in behind if mention["label"] == "place"]
        elif field["source"] != "edited":
            behind = [m for m in behind if m["label"] != "place"] or behind
            chance = {"chance": field["confidence"]}
            behind = [m | chance | {"label": label, "value": value} for m in behind]
            rivals = [
                {**m, "value": v, "start": -2, "end": -1}
                for m in behind[:1]
                for v in field["alternatives"]
                if label not in _REPEATABLE
            ]
            mentions += [*rivals, *behind]
        parts.append(_part(label, value, result, behind))
    mentions.sort(key=lambda mention: (mention.get("turn") or 0, mention["start"]))
    return mentions, _as_written(parts, result)


def _behind(field: Json, value: str | None, said: list[Json]) -> list[Json]:
    """The mentions that a field rests on, in its own order. No span points to those on file."""
    spans = [[span["turn"], span["start"], span["end"]] for span in field["spans"]]
    first = [(m.get("sources") or [[m.get("turn"), m["start"], m["end"]]])[0] for m in said]
    spoken = [m for span in spans for m, words in zip(said, first, strict=True) if words == span]
    on_file = [m for m in said if m.get("turn") is None and m["value"] == value]
    return on_file + spoken if field["turn"] is None else spoken + on_file


def _as_written(parts: list[Json], result: Json) -> list[Json]:
    """`formatted` may hold words that only join two parts, such as the 与 of two roads."""
    written, rest = [], result["formatted"] or ""
    for index, part in enumerate(parts):
        is_own_city = index == 1 and part["value"] == parts[0]["value"]
        before, found, after = rest.partition(part["value"] or "\0")
        if found and not is_own_city:
            written += [{"label": None, "value": before, "confidence": 1}] if before else []
            rest = after
        written.append(part)
    return written


def _mention(old: Json) -> Json:
    return {key: value for key, value in old.items() if key != "aside"}


def _part(label: str, value: str | None, result: Json, evidence: list[Json]) -> Json:
    field = result["fields"][label]
    kept = ("confidence", "source", "verified", "confirmed", "alternatives")
    own = {"label": label, "value": value, "evidence": evidence, "cause": _cause(field)}
    return own | {key: field[key] for key in kept}


def _window(turns: list[Any]) -> list[list[str | None]]:
    window: list[list[str | None]] = []
    room = _WINDOW
    for turn in reversed(turns):
        if (room := room - len(text := turn.text[-_LONGEST_PIECE:]) - 2) < 0:
            break
        window[:0] = [[text, turn.speaker]] if text else []
    return window
