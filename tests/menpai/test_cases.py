"""The labelled written addresses in cases/, which are model-labelled. A new case is one line."""

from pathlib import Path

import msgspec
import pytest

import menpai


def cases(name):
    return msgspec.yaml.decode((Path(__file__).parent / f"cases/{name}.yaml").read_bytes())


def picked(result, keys):
    return {key: result[key] if key in result else result["address"].get(key) for key in keys}


@pytest.mark.parametrize(("given", "expected"), cases("written"), ids=lambda value: str(value)[:20])
def test_written(given, expected):
    assert picked(menpai.parse(given), expected) == expected
