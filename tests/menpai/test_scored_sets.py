"""Floors for the shipped tagger, which can't be held to every call one by one.

Each lies a little under the figure in docs/figures.md, since int8 results differ by processor.
"""

import json
from pathlib import Path
from random import Random

import menpai
from menpai.gazetteer.names import stem
from menpai.gazetteer.table import gazetteer
from tests.menpai.test_cases import cases, picked
from tests.running import menpai as command

CALLS = Path(__file__).parents[2] / "benchmarks/calls"
SPEAKERS = {"": "caller", "agent": "agent", "?": None}
DIVISIONS = ("province", "city", "district")


def test_everyday_calls():
    done = command("evaluate", "calls", str(CALLS / "everyday-held-out.jsonl"), "--json")
    scores = json.loads(done.stdout)
    floors = {"calls": 200, "whole": 88, "accepted": 70, "accept_precision": 93, "safe": 95}
    assert not {name: scores[name] for name, least in floors.items() if scores[name] < least}


def test_short_calls_of_every_kind():
    misses = []
    for given, expected in (rows := cases("calls")):
        call = menpai.Call()
        for turn in given.split("/"):
            speaker, _, text = turn.rpartition(":")
            result = call.hear(text, speaker=SPEAKERS[speaker])
        misses += [given] * (picked(result, expected) != expected)
    assert len(misses) <= 0.22 * len(rows), misses


def test_a_call_finds_the_divisions_that_parse_finds():
    rng = Random(0)
    districts = [d for d in gazetteer().divisions if d.level == "district" and d.code]
    texts = [
        "".join(rng.choice([d.name, stem(d.name)]) for d in district.path[-2:])
        + rng.choice(["风雅钱塘", "人民路8号", "阳光小区3栋", "第一中学"])
        for district in rng.sample(districts, 150)
    ]
    written = [picked(result, DIVISIONS) for result in menpai.parse_many(texts)]
    heard = [picked(menpai.Call().hear(text), DIVISIONS) for text in texts]
    pairs = zip(texts, written, heard, strict=True)
    assert not [text for text, a, b in pairs if a["district"] and a != b]
