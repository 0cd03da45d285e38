"""The written order of a call's parts: the hierarchy's, unless the caller's order says more."""

from collections.abc import Sequence

from menpai.address import Part
from menpai.language import cue
from menpai.result import ADDRESS_KEYS

_INDOORS = ("houseno", "cellno", "floorno", "roomno")


def in_order(parts: Sequence[Part]) -> list[Part]:
    said = {part.label or "": _first_said(part) for part in reversed(parts)}

    def rank(part: Part) -> tuple[int, int]:
        own = ADDRESS_KEYS.index(part.label or "")
        leader = _leader(part, said)
        return (ADDRESS_KEYS.index(leader), own + 1) if leader else (own, 0)

    return sorted(parts, key=rank)


def _first_said(part: Part) -> tuple[int, int]:
    return min(mention.when for mention in part.evidence)


def _leader(part: Part, said: dict[str, tuple[int, int]]) -> str | None:
    """The lower field that this part is written after, if any."""
    turn, start = _first_said(part)
    just_before = [label for label, when in said.items() if when[0] == turn and when[1] < start]
    last = max(just_before, key=said.__getitem__, default=None)
    if part.label in ("community", "village_group") and "community" in said:
        # 秀厢大道万秀村3队109号
        village = said["community"]
        roads = [k for k in ("road", "roadno") if (village[0], 0) <= said.get(k, village) < village]
        return roads[-1] if "road" in roads else None
    if part.label == "roadno" and last in ("poi", "subpoi") and "road" not in said:
        return "subpoi"
    lane, estate = said.get("subroad"), said.get("poi")
    if part.label in ("subroad", "subroadno") and lane and estate and (lane[0], 0) <= estate < lane:
        return "subpoi"
    if part.label == "poi" and last in _INDOORS and cue("<institution>$").search(part.value or ""):
        return last if "roadno" in just_before else None
    if part.label == "subpoi" and last != "poi" and not cue("<grounds>$").search(part.value or ""):
        # A firm that was named after its building or its floor.
        doors = [label for label in _INDOORS if label in said]
        if any(said[label] < (turn, start) for label in doors):
            return [label for label in doors if said[label][0] != turn or label in just_before][-1]
    return None
