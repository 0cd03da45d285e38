"""The labelled files in cases/, which are model-labelled. A new case is one line there."""

from pathlib import Path

import msgspec
import pytest

import menpai

SPEAKERS = {"": "caller", "agent": "agent", "?": None}


def cases(name):
    rows = msgspec.yaml.decode((Path(__file__).parent / f"cases/{name}.yaml").read_bytes())
    return pytest.mark.parametrize(
        ("given", "expected"), rows, ids=[f"{name}-{i}" for i, _ in enumerate(rows)]
    )


def picked(result, keys):
    return {key: result[key] if key in result else result["address"].get(key) for key in keys}


@cases("written")
def test_written(given, expected):
    assert picked(menpai.parse(given), expected) == expected


@cases("calls")
def test_calls(given, expected):
    call = menpai.Call()
    for turn in given.split("/"):
        speaker, _, text = turn.rpartition(":")
        result = call.hear(text, speaker=SPEAKERS[speaker])
    assert picked(result, expected) == expected, given
