"""One key for all the spellings of a door.

Two doors with one key is the worse fault. So a part is left out only where the rest tells the door
without it, and what is not known to mean the same stays as it was said.
"""

import hashlib
import re

from menpai.characters import fold
from menpai.gazetteer.listed import listed
from menpai.gazetteer.table import LEVELS, Division, division_at, gazetteer
from menpai.gazetteer.zones import split_zone
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, to_digits
from menpai.result import ADDRESS_KEYS, Result

KEY_LENGTH = 32

# With one of these doubts, even the words as they stand may mean several doors.
_NO_ONE_DOOR = {
    "ambiguous", "split", "landmark", "placeholder", "garbled", "unplaced", "two_addresses",
    "second_thoughts", "other_county",
}  # fmt: skip
_PLATES = ("roadno", "subroadno", "houseno", "roomno")

Door = dict[str, str]


def door_key(result: Result) -> str | None:
    """32 hex digits, or None if the address is incomplete or ends at no numbered door."""
    values = {label: value for label, value in result["address"].items() if value}
    is_unclear = any(doubt["cause"] in _NO_ONE_DOOR for doubt in result["doubts"])
    # 301室左边 and 301室右边 differ only in their notes.
    is_unclear |= any(map(cue("<which_door>").fullmatch, (result["note"] or "").split("，")))
    if is_unclear or result["verdict"] not in ("accept", "confirm") or not _has_a_province(values):
        return None
    place = division_at(*(values[level] for level in LEVELS if level in values))
    area = place.parent if place.level == "town" and place.parent else place
    door = _spelled_alike(_without_tenant(values, result["formatted"] or ""), area)
    is_located = area.level == "district" or "town" in door or "devzone" in door
    if not is_located or door.keys().isdisjoint(_PLATES):
        return None
    _join_floor_and_room(door)
    if "poi" in values and (tie := listed().road_of(values["poi"], place)):
        _drop_estates_road(door, *tie)
    _drop_surroundings(door, area)
    fields = (f"{label}={door[label]}" for label in ADDRESS_KEYS if label in door)
    return hashlib.sha256("\n".join((area.full_name, *fields)).encode()).hexdigest()[:KEY_LENGTH]


def _has_a_province(values: Door) -> bool:
    return any(
        division.parent is None for division in gazetteer().named(values.get("province", ""))
    )


def _without_tenant(values: Door, formatted: str) -> Door:
    """A firm that is named after its room's number is behind that door."""
    label = "subpoi" if "subpoi" in values else "poi"
    firm = cue(".+<tenant>").fullmatch(values.get(label, ""))
    if firm and {"roadno", "roomno"} <= set(values) and formatted.endswith(firm[0]):
        return {other: value for other, value in values.items() if other != label}
    return values


def _spelled_alike(values: Door, area: Division) -> Door:
    """The fields below `area`, each in one spelling."""
    door: Door = {}
    for label in ADDRESS_KEYS:
        if not (value := values.get(label)) or any(d.serves_as(label) for d in area.path):
            continue
        if label in DEFAULT_SUFFIXES:
            door[label] = _number(value, label)
        elif label == "devzone":
            door[label] = _zone(value, area)
        else:
            # 翠苑一区 is one name, wherever it was cut.
            field = "poi" if label == "subpoi" else label
            door[field] = door.get(field, "") + _name(value)
    # In a lane, 12号 is the building.
    if door.get("roadno", "").endswith("弄") and "houseno" in door:
        door["houseno"] = door["houseno"].removesuffix("号")
    return door


def _number(value: str, label: str) -> str:
    """A number in one spelling: 3 for 3幢, 03栋 and 第3号楼, and 3/A for 3栋A座."""
    if re.fullmatch("[0-9A-Z]+", value):
        # It stands in 2-7-2, and what those count is not known: that is not 2栋7单元2室.
        return f"{value}-"
    suffix = f"(?:(?<=[0-9A-Z])|(?<=<side>|<ordinal>))<plain_{label}>(?=[0-9A-Z]|$)"
    value = cue(suffix).sub("/", value).removesuffix("/")
    if label == "floorno":
        value = re.sub("^(?:地下|负|B)(?=[0-9])", "-", value)
    if label == "roomno":
        return cue("号?商?铺$").sub("铺", value)
    return re.sub("^第|(?<![0-9])0+(?=[0-9])", "", value)


def _name(value: str) -> str:
    value = re.sub(r"[()（）·•\s]", "", fold(value).upper())
    value = cue("<numeral>+(?=<counted>)").sub(lambda found: to_digits(found[0]), value)
    # 翠竹苑小区 is 翠竹苑, and 阳光小区 is not 阳光.
    return re.sub("(?<=...)小区$", "", value)


def _zone(name: str, area: Division) -> str:
    """A zone's short name, without its city: 高新区 for 成都高新技术产业开发区."""
    stem, kind = split_zone(name)
    is_the_areas = len(stem) > 1 and any(division.name.startswith(stem) for division in area.path)
    return kind if kind and is_the_areas else stem + kind


def _join_floor_and_room(door: Door) -> None:
    """Put the floor into the room's number: 1201 for 12楼01. 4楼301 is not 301."""
    if "roomno" not in door:
        return
    floor, room = door.get("floorno", ""), door["roomno"]
    if floor.isdecimal():
        if re.fullmatch("0[1-9]|[A-Z]", room):
            room = floor + room
        if re.fullmatch(f"[A-Z]?0?{floor}(?:[0-9]{{2}}[A-Z]?|[A-Z]|-[0-9]+)", room):
            del door["floorno"]
    door["roomno"] = re.sub("^0(?=[0-9]{3})", "", room)


def _drop_estates_road(door: Door, road: str, number: str | None) -> None:
    """The estate stays and its road goes, since several estates may share a number."""
    plate = number and _number(number, "roadno")
    is_its_road = door.get("road") == _name(road) and "subroad" not in door
    if is_its_road and door.get("roadno", plate) == plate:
        del door["road"]
        door.pop("roadno", None)


def _drop_surroundings(door: Door, area: Division) -> None:
    """A 街道, a 社区 and a zone go, where a name that the district has only once tells the door.

    A 镇 is a settlement with streets of its own, so it goes only if two such names agree.
    """
    community = door.get("community", "社区")
    if area.level != "district" or "village_group" in door or not community.endswith("社区"):
        return
    by_road = "roadno" in door and _is_distinctive(door.get("road", ""))
    is_in_a_block = not door.keys().isdisjoint(("houseno", "roomno"))
    by_estate = is_in_a_block and _is_distinctive(door.get("poi", ""))
    is_urban = door.get("town", "街道").endswith("街道") and "团" not in door.get("devzone", "")
    is_urban &= not cue("<districts_of_towns>").search(area.full_name)
    if (by_road or by_estate) if is_urban else (by_road and by_estate):
        for label in ("devzone", "town", "community"):
            door.pop(label, None)


def _is_distinctive(name: str) -> bool:
    """Whether a district is likely to have the name only once: 文一西路, and not 人民路."""
    if cue("<everywhere>|<in_any_town>|.*<any_building>").match(name):
        return False
    stem = cue("(?:[路街巷弄道]|大[道街]|胡同|<estate_suffix>)$").sub("", name)
    return len(stem) > 1 and bool(cue("<name_filling>|[经纬]").sub("", stem))
