"""Whether a tagger that was trained further beats the one that it went on from."""

import hashlib
from collections.abc import Sequence
from math import comb
from pathlib import Path
from random import Random
from typing import NamedTuple

from address_models.evaluation.frames import head_scores, read_through
from address_models.generation.retelling import our_settled_calls
from address_models.marked import MarkedCall
from address_models.tagger.runner import Tagger
from menpai import Call, InputError, models
from menpai.scoring import Outcome, outcome, scores

FEWEST_CALLS = 50
_HELD_OUT_SHARE, _MOST_HELD_OUT, _OURS = 0.2, 1000, 200
# A gain counts if luck would give it less often than this.
_CHANCE = 0.05
# The old tagger has learnt our calls by heart, so any further training costs a point or two there.
_MOST_FORGOTTEN = 4


class Showing(NamedTuple):
    """How one tagger did: on the user's held-out calls, and on a sample of ours."""

    theirs: Sequence[Outcome]
    ours: Sequence[Outcome]
    heads: dict[str, float]


def split(calls: Sequence[MarkedCall]) -> tuple[list[MarkedCall], list[MarkedCall]]:
    """The calls to train on, and those to hold out. Calls to one address stay together."""
    if len(calls) < FEWEST_CALLS:
        raise InputError(
            f"{len(calls)} calls are too few to hold some out. "
            f"Give at least {FEWEST_CALLS}, or name other calls with --dev."
        )
    lots = [hashlib.sha256((call.address or repr(call.turns)).encode()).digest() for call in calls]
    last = sorted(lots)[min(round(_HELD_OUT_SHARE * len(calls)), _MOST_HELD_OUT) - 1]
    kept = [call for call, lot in zip(calls, lots, strict=True) if lot > last]
    if not kept:
        raise InputError("nearly all the calls are to one address, so none can be held out")
    return kept, [call for call, lot in zip(calls, lots, strict=True) if lot <= last]


def showing(folder: Path, held_out: Sequence[MarkedCall]) -> Showing:
    tagger = Tagger(folder / "tagger.onnx")
    heads = head_scores(read for call in held_out for read in read_through(tagger, call.turns))
    theirs = [call for call in held_out if call.address is not None]
    ours = Random(0).sample(our_settled_calls(), _OURS) if theirs else []
    with models.trying_tagger(tagger):
        return Showing(list(map(_played, theirs)), list(map(_played, ours)), heads)


def _played(marked: MarkedCall) -> Outcome:
    call = Call()
    for turn in marked.turns:
        call.hear(turn.text, turn.speaker)
    return outcome(call.result, marked.address or "")


def table(old: Showing, new: Showing) -> str:
    before, now = _figures(old), _figures(new)
    rows = [f"{name:44}{before[name]:>7.1f}{now[name]:>7.1f}" for name in before]
    return "\n".join([f"{'In percent':44}{'old':>7}{'new':>7}", *rows])


def _figures(shown: Showing) -> dict[str, float]:
    names = {"entities": "entities' F1", "marks": "marks' F1"}
    figures = {f"held out: {names.get(head, head)}": score for head, score in shown.heads.items()}
    if not shown.theirs:
        return figures
    theirs, ours = scores(shown.theirs), scores(shown.ours)
    return {
        f"held out: whole address, of {theirs.calls} calls": theirs.whole,
        "held out: accepted": theirs.accepted,
        "held out: safe": theirs.safe,
        **figures,
        f"menpai's own: whole address, of {ours.calls} calls": ours.whole,
    }


def advice(old: Showing, new: Showing, folder: Path) -> str:
    if not old.theirs:
        return (
            "No held-out call has a line with `=` and its address, so whole addresses were not "
            "compared. Compare them with `menpai evaluate calls` before you use the new tagger."
        )
    pairs = list(zip(old.theirs, new.theirs, strict=True))
    mended = sum(now.is_right and not before.is_right for before, now in pairs)
    broken = sum(before.is_right and not now.is_right for before, now in pairs)
    harmed = sum(now.is_harmful and not before.is_harmful for before, now in pairs)
    saved = sum(before.is_harmful and not now.is_harmful for before, now in pairs)
    counts = f"The new tagger mends {mended} of the held-out calls, and breaks {broken}."
    if not _is_beyond_chance(mended, broken):
        return f"{counts} That is no clear gain: keep the old one, and try again with more calls."
    if _is_beyond_chance(harmed, saved):
        return f"{counts} But it accepts more wrong addresses: keep the old one."
    if scores(old.ours).whole - scores(new.ours).whole > _MOST_FORGOTTEN:
        return (
            f"{counts} But it has forgotten other kinds of call: keep the old one, "
            "and try again with a larger --marked-share."
        )
    return f"{counts} Use the new one: set MENPAI_MODELS={folder}"


def _is_beyond_chance(wins: int, losses: int) -> bool:
    """The one-sided sign test."""
    tosses = wins + losses
    return bool(sum(comb(tosses, k) for k in range(wins, tosses + 1)) / 2**tosses < _CHANCE)
