"""A caller who answers the bot's questions, and the recogniser that mishears them."""

from random import Random

import cn2an
from addresses import WORDS, is_numbered, random_address, wrong_fields

from address_models.generation.homophones import Homophones
from menpai.characters import read_alike
from menpai.gazetteer.names import stem
from menpai.gazetteer.table import LEVELS
from menpai.numbers import bare_number
from menpai.result import CallResult, Question

_TEXTS = [text for value in WORDS.values() for text in value]
HOMOPHONES = Homophones(_TEXTS)
CONFUSED = {"1": "7", "7": "1", "4": "10", "6": "9", "9": "6"}

# Chances: for each name, number and part; for each turn; and for each wrong field that is read.
MISHEARD_NAME, MISHEARD_NUMBER, SLIP, FILLER = 0.1, 0.05, 0.03, 0.15
INTERRUPTIONS = {"garbled": 0.02, "waits": 0.02, "repeats": 0.02, "chatter": 0.06}
NO_PUNCTUATION, OVERLOOKED = 0.5, 0.02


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
        question = result["question"]
        assert question
        for kind, chance in INTERRUPTIONS.items():
            if self.rng.random() < chance:
                return self._words(kind)
        return ("" if self.rng.random() < NO_PUNCTUATION else "，").join(
            self._answer(result, question)
        )

    def _answer(self, result: CallResult, question: Question) -> list[str]:
        field, text = question["field"], question["text"]
        if "取消" in text or "重新说" in text:
            return [self._words("refusals")]
        if "吗？" in text or (field == "address" and result["formatted"]):
            keys = LEVELS[: LEVELS.index(field) + 1] if field in LEVELS else None
            clauses = self._corrections(result, keys, question)
            if not clauses and self.unsaid and not keys:
                clauses = [self._words("additions", new="".join(self._next_parts()))]
            return clauses or [self._words("agreements")]
        if field in self.address and field not in self.unsaid:
            clauses = self._corrections(result, LEVELS, question)[1:] if field in LEVELS else []
            return clauses or [self._say(field)]
        if self.unsaid:
            opens = not result["formatted"] and self.rng.random() < 0.5
            first, *rest = self._next_parts()
            return [self._words("openings") * opens + first, *rest]
        return self._corrections(result, None, question)[1:] or [self._words("lacks")]

    def _words(self, kind: str, **values: str) -> str:
        return str(self.rng.choice(WORDS[kind]).format(**values))

    def _next_parts(self) -> list[str]:
        keys, self.unsaid = self.unsaid[: self.parts_a_turn], self.unsaid[self.parts_a_turn :]
        clauses = []
        for key in keys:
            if self.rng.random() < FILLER:
                clauses.append(self._words("fillers"))
            if is_numbered(key, value := self.address[key]) and self.rng.random() < SLIP:
                number = "".join(filter(str.isdigit, value))
                clauses += [self._aloud(value.replace(number, str(int(number) + 1)), key), "啊不对"]
            clauses.append(self._say(key))
        return clauses

    def _corrections(
        self, result: CallResult, keys: tuple[str, ...] | None, question: Question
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
            if heard and heard in question["text"]:
                is_hidden = self.by_ear and not _can_be_heard(heard, meant, question["speech"])
                passes = is_hidden or self.rng.random() < OVERLOOKED
                (self.overlooked.add if passes else self.overlooked.discard)((key, heard))
            if (key, heard) not in self.overlooked:
                clauses.append(self._correction(key, heard, meant))
        return [self._words("refusals"), *clauses[:3]] if clauses else []

    def _correction(self, key: str, heard: str, meant: str) -> str:
        old = self._aloud(heard, key) if is_numbered(key, heard) else heard
        if not meant:
            return self._words("removals", old=old)
        if not heard:
            return self._words("additions", new=self._say(key))
        if not is_numbered(key, meant) and read_alike(heard, meant):
            wrong = [right for got, right in zip(heard, meant, strict=True) if got != right]
            return "，".join(self._spelling(character, meant) for character in wrong)
        field = WORDS["fields"].get(key, "那个")
        return self._words("corrections", old=old, new=self._say(key), field=field)

    def _spelling(self, character: str, name: str) -> str:
        """By a word of the caller's own: one from another name, or else the name's own start."""
        others = [
            n[:2] for n in WORDS["roads"] + WORDS["estates"] if character in n[:2] != name[:2]
        ]
        at = max(name.index(character) - 1, 0)
        word = self.rng.choice(others or [name[at : at + 2]])
        return self._words("spellings", word=word, character=character)

    def _say(self, key: str) -> str:
        value, rng = self.address[key], self.rng
        if is_numbered(key, value):
            digit = rng.choice(bare_number(value))
            if digit in CONFUSED and rng.random() < MISHEARD_NUMBER * 2:
                value = value.replace(digit, CONFUSED[digit] if len(value) < 4 else "7", 1)
            return self._aloud(value, key)
        if key in ("province", "city") and rng.random() < 0.6:
            value = stem(value)
        is_name = key not in ("cellno", "roomno")
        return (
            HOMOPHONES.misheard(value, rng) if is_name and rng.random() < MISHEARD_NAME else value
        )

    def _aloud(self, value: str, key: str) -> str:
        number = bare_number(value)
        suffix = "" if key == "roomno" and self.rng.random() < 0.6 else value[len(number) :]
        if self.rng.random() < 0.4 or not number.isdigit():
            return number + suffix
        if key == "roomno" or (len(number) == 3 and self.rng.random() < 0.4):
            digits = self.rng.choice(["零一二三四五六七八九", "零幺二三四五六七八九"])
            return "".join(digits[int(digit)] for digit in number) + suffix
        return f"{cn2an.an2cn(number)}{suffix}"


def _can_be_heard(heard: str, meant: str, speech: str) -> bool:
    """A name that sounds right shows its fault only where a wrong character is spelled."""
    if not read_alike(heard, meant):
        return True
    return any(
        got != right and f"的{got}" in speech for got, right in zip(heard, meant, strict=True)
    )
