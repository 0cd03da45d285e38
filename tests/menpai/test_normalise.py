"""The normaliser as a call uses it: with spans whose labels are trusted."""

import re
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from address_models.labels import Span
from menpai import InputError, parse_many
from menpai.address import Part
from menpai.divisions import beyond_the_path, label_of_unlisted
from menpai.evidence import Mention
from menpai.gazetteer.finding import find_places
from menpai.gazetteer.names import stem
from menpai.gazetteer.paths import resolve
from menpai.gazetteer.region import read_region
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.normalise import normalise
from menpai.report import report

CASES = Path(__file__).parent / "cases/marked.yaml"


def result_of(marked, region=None):
    """`marked` has {label:words} for each span, and / between turns."""
    places, names = [], []
    for turn, line in enumerate(marked.split("/")):
        text, spans = "", []
        for label, words, between in re.findall(r"\{(\w+):(.*?)\}|([^{]+)", line):
            spans += [Span(len(text), len(text) + len(words), label)] if label else []
            text += words + between
        places += [replace(place, turn=turn) for place in find_places(text, text, spans)]
        names += [Mention(label, text[a:b], text[a:b], a, b, 1, turn) for a, b, label in spans]
    resolution = resolve(tuple(places), region)
    parts = []
    for name in names:
        rest = beyond_the_path(name, resolution)
        label = label_of_unlisted(rest) if name.label in LEVELS else name.label
        parts += [Part(label, rest, 1, (name,))] if rest and label else []
    return report(normalise(resolution, parts, relabel=False), None)


@pytest.mark.parametrize(
    ("marked", "formatted", "verdict"), msgspec.yaml.decode(CASES.read_bytes())
)
def test_marked_turns(marked, formatted, verdict):
    result = result_of(marked)
    assert (result["formatted"], result["verdict"]) == (formatted, verdict)


def test_a_listed_village_is_verified_and_gives_its_town():
    result = result_of("{district:固安县}{community:东北村}")
    assert result["fields"]["community"]["verified"]
    assert (result["fields"]["town"]["source"], len(result["code"])) == ("inferred", 9)


def test_a_call_may_bring_its_own_region():
    marked = "{district:鼓楼区}{road:中山路}{roadno:8号}"
    assert result_of(marked)["address"]["city"] is None
    assert result_of(marked, read_region("福州"))["address"]["city"] == "福州市"


def test_a_region_holds_each_place_once():
    assert read_region(["南京市", "南京市江宁区", "320100"]) == read_region("江苏南京")


@pytest.mark.parametrize("given", ["", "-", "火星市", "朝阳区", [3], None, ["南京"] * 101])
def test_an_unclear_region_is_refused(given):
    with pytest.raises(InputError, match="region"):
        read_region(given)


def test_a_prefectures_short_name_alone_decides_it():
    names = [d.name for d in gazetteer().divisions if d.level == "city" and d.name[-1] in "州盟区"]
    # 海南 is a province too, and 甘南 a county.
    names = [name for name in names if stem(name) not in ("海南", "甘南")]
    assert [result["address"].get("city") for result in parse_many(map(stem, names))] == names
