"""Doors whose numbers are told apart only by their order."""

from collections.abc import Sequence
from dataclasses import replace

from menpai.address import Part
from menpai.language import cue
from menpai.numbers import bare_number

_DOOR = ("houseno", "cellno", "floorno", "roomno")


def is_the_room(before: Part, last: Part) -> bool:
    """Whether a last 号 is the room, as in 23栋14号."""
    is_plate = last.label in ("cellno", "floorno") and (last.value or "").endswith("号")
    return is_plate and not last.confirmed and before.label in _DOOR[:-1]


def with_qualifiers(chunks: Sequence[Part]) -> list[Part]:
    """The parts with the words that APLT takes for mere directions: 经三路北85号, 老3栋."""
    kept = list(chunks)
    for at in reversed(range(1, len(kept))):
        before, word, after = kept[at - 1], kept[at], next(iter(kept[at + 1 :]), None)
        text = (word.value or "").strip("()（）")
        if word.label not in ("assist", "redundant") or not cue("<qualifier>").fullmatch(text):
            continue
        is_a_side = cue("<side>").match(text)
        if is_a_side and before.label == "road" and after and after.label == "roadno":
            kept[at - 1 : at + 1] = [_both(before, before.value, text, word)]
        elif after and after.label in ("roadno", "houseno", "roomno") and len(text) == 1:
            kept[at : at + 2] = [_both(after, text, after.value, word)]
        elif is_a_side and len(text) == 1 and before.label == "floorno" and not after:
            kept[at] = replace(word, label="roomno", value=text)
    return kept


def _both(part: Part, first: str | None, second: str | None, other: Part) -> Part:
    evidence = sorted(part.evidence + other.evidence, key=lambda mention: mention.when)
    return replace(part, value=f"{first}{second}", evidence=tuple(evidence))


def is_unlikely(part: Part) -> bool:
    """A number in good form that no door has: 1O0号, or half of a telephone number as a block."""
    is_long = part.label == "houseno" and _is_bare(part) and len(bare_number(part.value or "")) > 3
    return (is_long and (part.value or "")[0].isdigit()) or bool(
        cue("<mistyped>").search(part.value or "")
    )


def with_dashes_kept(parts: list[Part]) -> list[Part]:
    """5-2-301 is a block, a stair and a room everywhere. 6-3-3-4 and 2-7-2 stay as they came."""
    if sum(part.label in _DOOR for part in parts) < 3:
        return parts
    runs: list[list[Part]] = []
    for part in parts:
        if runs and _is_bare(runs[-1][-1]) and _is_bare(part) and _touch(runs[-1][-1], part):
            runs[-1].append(part)
        else:
            runs.append([part])
    kept = []
    for run in runs:
        numbers = [bare_number(part.value or "") for part in run]
        if len(run) < 3 or (len(run) == 3 and len(numbers[-1]) > 2):
            kept += run
            continue
        for part, number in zip(run, numbers, strict=True):
            kept += [replace(part, value=number), Part(None, "-", 1)]
        kept.pop()
    return kept


def _is_bare(part: Part) -> bool:
    """It was said with no suffix."""
    said = part.evidence[-1:] if part.label in _DOOR else ()
    return any(cue("<number>").fullmatch(mention.heard) for mention in said)


def _touch(first: Part, second: Part) -> bool:
    """One dash lies between them."""
    pairs = ((a, b) for a in first.evidence for b in second.evidence)
    return any(a.turn == b.turn and b.start - a.end == 1 for a, b in pairs)
