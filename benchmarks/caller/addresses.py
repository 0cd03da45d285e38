"""Addresses for the simulated caller, and which of their fields a result has wrong."""

from pathlib import Path
from random import Random

import msgspec

from menpai.characters import read_alike
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.numbers import DEFAULT_SUFFIXES, bare_number
from menpai.result import CallResult

WORDS = msgspec.yaml.decode(Path(__file__).with_name("words.yaml").read_bytes())
TOWNS = [d for d in gazetteer().divisions if d.code and d.name.endswith(("镇", "乡", "街道"))]
IN_A_ZONE, RURAL, REGIONAL_DOOR = 0.08, 0.3, 0.2

Fields = dict[str, str]


def random_address(rng: Random) -> Fields:
    if rng.random() < IN_A_ZONE:
        city, zone = rng.choice(WORDS["zones"]).split()
        path = next(d for d in gazetteer().named(city) if d.serves_as("city")).path
        return {"province": path[0].name, "city": city, "devzone": zone} | _in_a_street(rng)
    town = rng.choice(TOWNS)
    is_rural = not town.name.endswith("街道") and rng.random() < RURAL
    has_town = is_rural or len(town.path) < 3 or town.path[-2].level == "city" or rng.random() < 0.2
    address = {division.level: division.name for division in town.path[: None if has_town else -1]}
    if town.path[0].is_own_city:
        address = {"province": address["province"], "city": address["province"]} | address
    return address | (_in_a_village(rng) if is_rural else _in_a_street(rng))


def _in_a_village(rng: Random) -> Fields:
    address = {"community": rng.choice(WORDS["villages"])}
    if group := rng.choice(["", rng.choice(WORDS["hamlets"]), f"{rng.randint(1, 12)}组"]):
        address["village_group"] = group
    return address | {"roadno": f"{rng.randint(1, 200)}号"}


def _in_a_street(rng: Random) -> Fields:
    address = {"road": rng.choice(WORDS["roads"]), "roadno": f"{rng.randint(1, 999)}号"}
    if rng.random() < 0.2:
        return address
    address["poi"] = rng.choice(WORDS["estates"])
    address["houseno"] = f"{rng.randint(1, 30)}{rng.choice(['栋', '幢', '号楼'])}"
    stair, floor = rng.randint(1, 4), rng.randint(1, 28)
    if rng.random() < REGIONAL_DOOR:
        address["cellno"] = rng.choice([f"{stair}门", f"{stair}梯", f"{'甲乙丙丁'[stair - 1]}单元"])
        if rng.random() < 0.4:
            return address | {"floorno": f"{floor}楼", "roomno": rng.choice(["东户", "西户"])}
    elif rng.random() < 0.6:
        address["cellno"] = f"{stair}单元"
    return address | {"roomno": f"{floor}0{rng.randint(1, 6)}室"}


def is_numbered(key: str, value: str) -> bool:
    return key in DEFAULT_SUFFIXES and value[:1].isdigit()


def wrong_fields(address: Fields, result: CallResult, by_ear: bool = False) -> list[str]:
    """Whatever is missing, wrong or extra. A name may be in any field, if it is whole."""
    found = {key: value for key, value in result["address"].items() if value}
    names = [v for key, v in found.items() if key not in LEVELS and not is_numbered(key, v)]

    def is_right(key: str) -> bool:
        meant, heard = address.get(key, ""), found.get(key, "")
        if is_numbered(key, meant or heard):
            return bare_number(meant) == bare_number(heard)
        if key in LEVELS:
            return meant == heard or (not meant and result["fields"][key]["source"] == "inferred")
        if not meant:
            return any(heard in value for value in address.values()) or (by_ear and len(names) == 1)
        return meant in "".join(names) or (by_ear and any(read_alike(meant, n) for n in names))

    return [key for key in address | found if not is_right(key)]
