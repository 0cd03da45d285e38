"""One address, told part by part through the slots of templates."""

import re
from itertools import pairwise
from random import Random

from address_models.generation.addresses import Addresses
from address_models.generation.noise import Noise
from address_models.generation.numbers import NUMBERED
from address_models.generation.pieces import UNSURE, Line, Piece, person, speech
from address_models.generation.templates import PLAIN_SLOTS, SLOT, Template
from address_models.labels import TAGGER_LABELS, TAGGER_RELATIONS, Act

# A name may be the contact's or anybody's.
_ROLES = {"landmark": "note", "phone": "phone", "name": UNSURE}
_BESIDE = re.compile("斜?对面|旁边|附近|隔壁|后面|门口")


class Telling:
    def __init__(self, parts: list[Piece], addresses: Addresses, noise: Noise, rng: Random) -> None:
        self.said: list[Piece] = []
        self.unsaid = parts
        self._addresses, self._noise, self._rng = addresses, noise, rng

    def fits(self, template: Template) -> bool:
        """Whether it asks only about what was said, and its answer brings what comes next."""
        asked, answered = (set(SLOT.findall(line)) for line in template)
        known = {part.label for part in self.said}
        if not self.said and (asked | answered) & {"last", "all", "wrong", "spelling"}:
            return False
        if "spelling" in asked | answered and self._last().label in NUMBERED:
            return False
        if not self.unsaid and (asked | answered) & {"next", "rest"}:
            return False
        new = answered.intersection(TAGGER_LABELS) - known
        coming = {part.label for part in self.unsaid[: len(new)]}
        return asked.intersection(TAGGER_LABELS) <= known and new == coming

    def exchange(self, template: Template) -> list[Line]:
        """The question and the answer. The parts in the answer count as said."""
        # The same mistake must stand in both lines.
        wrong = self._noise.mistaken(self._last()) if self.said else Piece("")
        # Until the caller answers, nothing shows that an agent's address is not the call's.
        question = self._filled(template.question, wrong, UNSURE)
        levels = set(SLOT.findall(template.answer))
        while self.unsaid and self.unsaid[0].label in levels:
            levels.remove(self._advance(1)[0].label)
        is_slip = "{wrong}" not in template.question and template.answer.startswith("{wrong}")
        wrong = wrong if is_slip else wrong._replace(sign="denied")
        answer = self._filled(template.answer, wrong, "other")
        named = [piece for piece in answer if piece.label]
        if len(named) == 1 and f"{{{named[0].label}}}" == template.answer:
            answer = [self._bare(named[0])]
        return [Line("agent", question), Line("caller", answer, _possible_acts(template))]

    def _filled(self, line: str, wrong: Piece, role_of_other: str) -> list[Piece]:
        first, *rest = SLOT.split(line)
        turn, roles = [Piece(first)], _ROLES | {"other": role_of_other}
        for slot, after in zip(rest[::2], rest[1::2], strict=True):
            pieces = [wrong] if slot == "wrong" else self._slot(slot)
            if slot == "landmark" and (beside := _BESIDE.match(after)):
                pieces, after = [*pieces, Piece(beside[0], "assist")], after[beside.end() :]
            turn += [piece._replace(role=roles.get(slot, piece.role)) for piece in pieces]
            turn.append(Piece(after))
        return [piece for piece in turn if piece.text]

    def _slot(self, slot: str) -> list[Piece]:
        rng = self._rng
        if slot == "spelling":
            spelling = self._spelling(self._last().text)
            return [Piece(spelling[:-1]), Piece(spelling[-1], role="char")]
        if slot in PLAIN_SLOTS:
            return [Piece(self._plain(slot))]
        match slot:
            case "next":
                return self._in_any_order(self._advance(rng.choice([1, 2, 2, 3, 3, 4])))
            case "rest":
                return self._advance(len(self.unsaid))
            case "last":
                return [self._last()]
            case "all":
                return self.said[rng.choice([0, rng.randrange(len(self.said))]) :]
            case "other":
                other = self._addresses.draw(rng)
                return other[rng.randrange(len(other)) // 2 :][: rng.randint(1, 3)]
            case "landmark":
                return self._addresses.landmark(rng)
        return [next(part for part in reversed(self.said) if part.label == slot)]

    def _plain(self, slot: str) -> str:
        rng = self._rng
        match slot:
            case "phone":
                return str(rng.randrange(13 * 10**9, 19 * 10**9))
            case "digits":
                return str(rng.randrange(100, 10 ** rng.randint(3, 6)))
            case "day":
                return str(rng.randint(1, 31))
            case "name":
                return person(rng)
        return self._addresses.division(rng.choice(["province", "city"]), rng).text[:2]

    def _spelling(self, name: str) -> str:
        words = speech()
        ways = [f"{word}的{c}" for c in name[:-1] for word in words["spelling_words"] if c in word]
        ways += [words["by_parts"][c] for c in name if c in words["by_parts"]]
        word = self._rng.choice(words["spelling_words"])
        return self._rng.choice(ways or [f"{word}的{word[0]}"])

    def _last(self) -> Piece:
        parts = (
            part for part in reversed(self.said) if part.label not in (None, *TAGGER_RELATIONS)
        )
        return next(parts, self.said[-1])

    def _advance(self, count: int) -> list[Piece]:
        # A turn does not end inside 5-2-301, or between a landmark and its 对面.
        joins = [
            None in (before.label, after.label) or after.label in TAGGER_RELATIONS
            for before, after in pairwise(self.unsaid)
        ]
        while count <= len(joins) and joins[count - 1]:
            count += 1
        taken, self.unsaid = self.unsaid[:count], self.unsaid[count:]
        self.said += taken
        return taken

    def _in_any_order(self, parts: list[Piece]) -> list[Piece]:
        if len(parts) < 2 or not all(part.label for part in parts) or not self._noise.happens(0.04):
            return parts
        return [parts[-1], Piece("，"), *parts[:-1], Piece("的")]

    def _bare(self, part: Piece) -> Piece:
        """The part, now and then without its suffix: 几单元？ 二."""
        digits = re.match("[0-9]+", part.text)
        bare = digits and part.label in NUMBERED and self._noise.happens(0.2)
        return part._replace(text=digits[0]) if digits and bare else part


def _possible_acts(template: Template) -> tuple[Act, ...]:
    """As far as the slots tell. An answer that has none may do anything."""
    asked, answered = (set(SLOT.findall(line)).difference(PLAIN_SLOTS) for line in template)
    if "wrong" in asked | answered:
        return ("no",) if asked == {"wrong"} else ("inform", "no")
    if "other" in asked | answered:
        return "inform", "no", "disown"
    if not answered:
        return ()
    return ("inform", "yes", "none") if asked else ("inform", "none")
