"""A listed village that follows its county or town, however APLT cut it."""

from address_models.labels import Span
from menpai.divisions import first_readings
from menpai.gazetteer.paths import Resolution
from menpai.gazetteer.table import Division
from menpai.gazetteer.villages import village_stem, villages_like, villages_named
from menpai.language import cue

_LONGEST = 12
# Without its suffix, only these can follow a village and not be more of some other name.
_AFTER_A_STEM = r"\W|$|第?<numeral>+(?:<village_group_suffix>|号(?!楼))|[0-9]+$"
_MORE_OF_A_NAME = (
    "<road_suffix>(?<![东西南北中]街)|<institution>|<estate_suffix>|[委民镇乡]|居委|街道"
)


def find_village(text: str, resolution: Resolution) -> Span | None:
    decided = resolution.decided
    readings = [r for r in first_readings(resolution, None) if r.division in decided]
    if not readings or not (decided[-1].level == "town" or decided[-1].children):
        return None
    start = max(reading.mention.end for reading in readings)
    if not (words := cue(rf"\W*([一-鿿]{{2,{_LONGEST}}})").match(text, start)):
        return None
    start, last = words.span(1)
    breaks = cue(f"(?<=[村区查])|(?={_AFTER_A_STEM})").finditer(text, start + 2)
    ends = reversed([found.end() for found in breaks if found.end() <= last])
    listed = (end for end in ends if _is_one(text, start, end, decided[-1]))
    return next((Span(start, end, "community") for end in listed), None)


def _is_one(text: str, start: int, end: int, place: Division) -> bool:
    name = text[start:end]
    if name.endswith(("村", "社区", "嘎查")):
        if cue(_MORE_OF_A_NAME).match(text, end):
            return False
        # 控江四村 is an estate, though a 社区 bears its name.
        found = villages_named(name, place) or villages_like(name, place)
        return any(village.name[-1] == name[-1] for village in found)
    if village_stem(name) != name or not cue(_AFTER_A_STEM).match(text, end):
        return False
    if not (place.is_rural or place.level == "town") or cue("(?:路|大道|[大小]街|小区)$").search(
        name
    ):
        return False
    return any(
        (village.town is place or place.level != "town") and not village.name.endswith("社区")
        for village in villages_named(name, place)
    )
