"""A simulated caller, heard through a noisy recogniser, gives the bot an address.

    python benchmarks/caller/simulate.py [--calls 500] [--seed 1] [--by-ear] [--show N]

The caller checks the read-back as text, as in a chat. With --by-ear, a name that sounds right
passes.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random
from statistics import mean, median

import cn2an
import msgspec

import menpai
from address_models.generation.homophones import Homophones
from menpai.characters import read_alike
from menpai.gazetteer.names import stem
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.numbers import DEFAULT_SUFFIXES, bare_number
from menpai.result import CallResult

WORDS = msgspec.yaml.decode(Path(__file__).with_name("words.yaml").read_bytes())
SPELLINGS = {word[0]: word for word in WORDS["words"]}
HOMOPHONES = Homophones([WORDS["common"]])
TOWNS = [d for d in gazetteer().divisions if d.code and d.name.endswith(("镇", "乡", "街道"))]
CONFUSED = {"1": "7", "7": "1", "4": "10", "6": "9", "9": "6"}

# Chances: for each name, number, part, turn, and wrong field that is read back.
MISHEARD_NAME, MISHEARD_NUMBER, SLIP, FILLER = 0.1, 0.05, 0.03, 0.15
GARBLED, WAIT, NO_PUNCTUATION, OVERLOOKED = 0.03, 0.03, 0.5, 0.02
PATIENCE = 20

Fields = dict[str, str]


def random_address(rng: Random) -> Fields:
    def name() -> str:
        return "".join(rng.sample(list(SPELLINGS), 2))

    town = rng.choice(TOWNS)
    is_rural = not town.name.endswith("街道") and rng.random() < 0.3
    has_town = is_rural or len(town.path) < 3 or town.path[-2].level == "city" or rng.random() < 0.2
    address = {division.level: division.name for division in town.path[: None if has_town else -1]}
    if town.path[0].is_own_city:
        address = {"province": address["province"], "city": address["province"]} | address
    if is_rural:
        return address | {"community": f"{name()}村", "roadno": f"{rng.randint(1, 200)}号"}
    address |= {"road": name() + rng.choice(WORDS["roads"]), "roadno": f"{rng.randint(1, 999)}号"}
    if rng.random() < 0.8:
        address |= {"poi": name() + rng.choice(WORDS["estates"])}
        address |= {"houseno": f"{rng.randint(1, 30)}{rng.choice(['栋', '幢', '号楼'])}"}
        address |= {"cellno": f"{rng.randint(1, 5)}单元"} if rng.random() < 0.6 else {}
        address |= {"roomno": f"{rng.randint(1, 28)}0{rng.randint(1, 6)}室"}
    return address


class Caller:
    def __init__(self, rng: Random, by_ear: bool) -> None:
        self.rng, self.by_ear = rng, by_ear
        self.address = random_address(rng)
        is_own_city = self.address.get("city") == self.address["province"]
        skips = is_own_city or ("city" in self.address and rng.random() < 0.5)
        self.unsaid = list(self.address)[skips:]
        self.parts_a_turn = rng.choice([10, 10, 10, 4, 3, 3, 2])
        self.overlooked: set[tuple[str, str]] = set()

    def reply(self, result: CallResult) -> str:
        rng, question = self.rng, result["question"]
        assert question
        if rng.random() < GARBLED + WAIT:
            return rng.choice(WORDS["garbled" if rng.random() < 0.5 else "waits"])
        field, is_check = question["field"], "吗？" in question["text"]
        if is_check or (field == "address" and result["formatted"]):
            keys = LEVELS[: LEVELS.index(field) + 1] if field in LEVELS else None
            clauses = self._corrections(result, keys, question["text"])
            if not clauses and self.unsaid and not keys:
                clauses = self._next_parts()
            clauses = clauses or [rng.choice(WORDS["agreements"])]
        elif field in self.address and field not in self.unsaid:
            clauses = self._corrections(result, LEVELS, "")[1:] if field in LEVELS else []
            clauses = clauses or [self._say(field)]
        elif self.unsaid:
            opening = "" if result["formatted"] else rng.choice(WORDS["openings"])
            first, *rest = self._next_parts()
            clauses = [opening + first, *rest]
        else:
            clauses = [self._say(key) for key in self.address if key not in LEVELS]
        return ("" if rng.random() < NO_PUNCTUATION else "，").join(clauses)

    def _next_parts(self) -> list[str]:
        keys, self.unsaid = self.unsaid[: self.parts_a_turn], self.unsaid[self.parts_a_turn :]
        clauses = []
        for key in keys:
            if self.rng.random() < FILLER:
                clauses.append(self.rng.choice(WORDS["fillers"]))
            if key in DEFAULT_SUFFIXES and self.rng.random() < SLIP:
                number = bare_number(self.address[key])
                slip = self.address[key].replace(number, str(int(number) + 1))
                clauses += [self._aloud(slip, key), "啊不对"]
            clauses.append(self._say(key))
        return clauses

    def _corrections(
        self, result: CallResult, keys: tuple[str, ...] | None, read: str
    ) -> list[str]:
        clauses = []
        for key in wrong_fields(self.address, result):
            heard, meant = result["address"].get(key) or "", self.address.get(key, "")
            if (
                key in self.unsaid
                or (keys and key not in keys)
                or (key == "province" and not heard)
            ):
                continue
            if heard and heard in read:
                unheard = self.by_ear and read_alike(heard, meant)
                passes = unheard or self.rng.random() < OVERLOOKED
                (self.overlooked.add if passes else self.overlooked.discard)((key, heard))
            if (key, heard) not in self.overlooked:
                clauses.append(self._correction(key, heard, meant))
        return [self.rng.choice(WORDS["refusals"]), *clauses[:3]] if clauses else []

    def _correction(self, key: str, heard: str, meant: str) -> str:
        if not meant:
            return f"不是{heard}"
        if key in DEFAULT_SUFFIXES:
            said = self._say(key)
            forms = [f"是{said}", f"{WORDS['fields'][key]}是{said}"]
            return self.rng.choice(forms + [f"不是{self._aloud(heard, key)}是{said}"] * bool(heard))
        if len(heard) == len(meant) and key not in LEVELS:
            wrong = [b for a, b in zip(heard, meant, strict=True) if a != b]
            if all(character in SPELLINGS for character in wrong):
                return "，".join(f"是{SPELLINGS[c]}的{c}" for c in wrong)
        return f"是{self._say(key)}"

    def _say(self, key: str) -> str:
        value, rng = self.address[key], self.rng
        if key in DEFAULT_SUFFIXES:
            digit = rng.choice(bare_number(value))
            if digit in CONFUSED and rng.random() < MISHEARD_NUMBER * 2:
                value = value.replace(digit, CONFUSED[digit] if len(value) < 4 else "7", 1)
            return self._aloud(value, key)
        if key in ("province", "city") and rng.random() < 0.6:
            value = stem(value)
        return HOMOPHONES.misheard(value, rng) if rng.random() < MISHEARD_NAME else value

    def _aloud(self, value: str, key: str) -> str:
        number = bare_number(value)
        suffix = "" if key == "roomno" and self.rng.random() < 0.6 else value[len(number) :]
        if self.rng.random() < 0.4 or not number.isdigit():
            return number + suffix
        if key == "roomno" or (len(number) == 3 and self.rng.random() < 0.4):
            digits = self.rng.choice(["零一二三四五六七八九", "零幺二三四五六七八九"])
            return "".join(digits[int(digit)] for digit in number) + suffix
        return f"{cn2an.an2cn(number)}{suffix}"


def wrong_fields(address: Fields, result: CallResult, by_ear: bool = False) -> list[str]:
    """Whatever is missing, wrong or extra. A name may be in any field, if it is whole."""
    found = {key: value for key, value in result["address"].items() if value}
    names = [value for key, value in found.items() if key not in (*LEVELS, *DEFAULT_SUFFIXES)]

    def is_right(key: str) -> bool:
        meant, heard = address.get(key, ""), found.get(key, "")
        if key in DEFAULT_SUFFIXES:
            return bare_number(meant) == bare_number(heard)
        if key in LEVELS:
            return meant == heard
        if not meant:
            return any(heard in value for value in address.values()) or (by_ear and len(names) == 1)
        return meant in "".join(names) if not by_ear else any(read_alike(meant, n) for n in names)

    return [key for key in address | found if not is_right(key)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--by-ear", action="store_true")
    parser.add_argument("--show", type=int, default=0, help="print this many calls that went wrong")
    options = parser.parse_args()
    endings: Counter[str] = Counter()
    lengths = []
    for index in range(options.calls):
        caller, call = Caller(Random(f"{options.seed}/{index}"), options.by_ear), menpai.Call()
        result, lines = call.result, list[str]()
        while result["status"] == "open" and len(lines) < PATIENCE:
            result = call.hear(text := caller.reply(result))
            lines.append(f"  {text} → {(result['question'] or {'text': result['status']})['text']}")
        ending = {"open": "hung up", "handed_over": "handed over"}.get(
            result["status"], "cancelled"
        )
        if result["status"] == "confirmed":
            ending = "confirmed wrong" if wrong_fields(caller.address, result) else "right"
            if ending != "right" and not wrong_fields(caller.address, result, by_ear=True):
                endings["confirmed wrong, in spelling alone"] += 1
        endings[ending] += 1
        lengths.append(len(lines))
        if ending != "right" and options.show:
            options.show -= 1
            print(ending, "".join(caller.address.values()), *lines, sep="\n")
    for ending, count in endings.most_common():
        print(f"{ending}: {100 * count / options.calls:.1f}%")
    print(f"caller turns: median {median(lengths):g}, mean {mean(lengths):.1f}")


if __name__ == "__main__":
    main()
