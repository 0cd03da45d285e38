"""How likely an address is to be right, by a logistic model over the decisions behind it."""

import math
from dataclasses import replace
from functools import cache
from importlib.resources import files

import msgspec

from menpai.address import Address, Part
from menpai.call.gathered import OF_A_CALL, Gathered
from menpai.configuration import configuration
from menpai.verdict import verdict

WEIGHTS = files("menpai").joinpath("data/judge.json")
# Probabilities nearer than this to 0 or 1 are told apart no further.
_EDGE = 0.002
_SURELY_OVERLOOKED = 0.9


def judge(address: Address, gathered: Gathered) -> Address:
    """With the call's own doubts, and one on its weakest part if it is too likely to be wrong."""
    parts = unjudged(address).parts
    causes = [*(cause for cause in address.causes if cause not in OF_A_CALL), *gathered.causes]
    judged = replace(address, parts=parts, causes=causes, others=[*gathered.others])
    if verdict(judged) != "accept" or gathered.vouched == judged.formatted():
        return judged
    said = _said(judged)
    # Words that surely belonged to the address were left out, whatever the weights say.
    is_partial = gathered.signals.overlooked > _SURELY_OVERLOOKED
    if said and (is_partial or chance(features(judged, gathered)) < configuration().accept_from):
        weakest = min(said, key=lambda part: (part.confirmed, part.confidence))
        judged.parts = [replace(p, cause="unsure") if p is weakest else p for p in parts]
    return judged


def unjudged(address: Address) -> Address:
    parts = [replace(p, cause=None) if p.cause == "unsure" else p for p in address.parts]
    return replace(address, parts=parts)


def chance(values: dict[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * values[name] for name, weight in _weights().items())))


def features(address: Address, gathered: Gathered) -> dict[str, float]:
    said, signals = _said(address), gathered.signals
    details = [part for part in said if part in address.details]
    weakest = min(
        max(part.confidence, *(m.chance for m in part.evidence)) for part in details or said
    )
    return {
        "bias": 1,
        "weakest_part": _odds(1 - weakest),
        "overlooked": _odds(signals.overlooked),
        "mismarked": _odds(signals.mismarked),
        "mistaken_act": _odds(signals.mistaken_act),
        "in_talk": signals.in_talk,
        "parser_disagrees": any(part.disputed for part in details),
        "unverified_names": sum(
            not p.verified and p.label in ("community", "town") for p in details
        ),
    }


def _said(address: Address) -> list[Part]:
    """An agent's edits are past doubt."""
    return [part for part in address.parts if part.evidence and part.source != "edited"]


def _odds(probability: float) -> float:
    """Log-odds, counted up from those of the least that is told apart."""
    bounded = min(max(probability, _EDGE), 1 - _EDGE)
    return math.log(bounded / (1 - bounded) / _EDGE)


@cache
def _weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, float])
