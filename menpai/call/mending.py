"""Applying what makes sense only beside earlier words: a spelling, a digit, a bare number."""

from collections.abc import Callable, Sequence
from dataclasses import replace as updated
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec.structs import replace

from menpai.call.hearing.heard import DigitEdit, Heard, Spelling, Swap
from menpai.call.hearing.naming import NAMES
from menpai.characters import read_alike, sound_alike
from menpai.evidence import LOOSE, PLACE, Evidence, Mention
from menpai.gazetteer.table import gazetteer
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, bare_number, standard_number
from menpai.result import ADDRESS_KEYS
from menpai.spans import Stretch, overlap

_SURE, _GUESSED = 0.95, 0.6
_ROOM_LENGTHS = (3, 4)


class Mended(NamedTuple):
    heard: Heard
    evidence: Evidence
    # A correction was made that could not be applied.
    failed: bool


def mend(heard: Heard, evidence: Evidence, offered: str, read_turn: int | None) -> Mended:
    """`offered` is what the agent spelled just before, and `read_turn` that turn."""
    heard = _in_the_lane(heard, evidence)
    mender = _Mender(heard, evidence, read_turn)
    for loose in [m for m in heard.mentions if m.label == LOOSE]:
        mender.place_number(loose)
    done = [mender.edit_digits(edit) for edit in heard.digit_edits]
    for swap in heard.swaps:
        mender.swap(swap)
    spellings = [spelling for spelling in heard.spellings if not spelling.denied]
    if heard.intent == "agreement" and not heard.spellings:
        spellings += [Spelling(0, len(heard.text), character) for character in offered]
    wrong = "".join(s.character for s in heard.spellings if s.denied)
    wrong += offered if heard.intent == "refusal" else ""
    done += [mender.spell(spelling, wrong) for spelling in spellings]
    doubts = bool(wrong) and not spellings and any(set(wrong) & set(m.value) for m in evidence)
    new = updated(
        heard, mentions=sorted(mender.said, key=lambda m: m.start), repairs=mender.repairs
    )
    return Mended(new, tuple(mender.evidence), doubts or not all(done))


def _in_the_lane(heard: Heard, evidence: Evidence) -> Heard:
    """Once the call has 450弄, 7号 alone is a house in that lane."""
    in_a_lane = any(m.label == "roadno" and m.value.endswith("弄") and m.stands for m in evidence)
    if not in_a_lane or any(m.label == "road" or m.value.endswith("弄") for m in heard.claims):
        return heard

    def housed(mentions: Sequence[Mention]) -> list[Mention]:
        return [replace(m, label="houseno") if m.label == "roadno" else m for m in mentions]

    return updated(heard, mentions=housed(heard.mentions), repairs=housed(heard.repairs))


class _Mender:
    def __init__(self, heard: Heard, evidence: Evidence, read_turn: int | None) -> None:
        self.heard, self.read_turn = heard, read_turn
        self.evidence = list(evidence)
        self.settled = ""  # the characters that this turn has spelled so far
        self.said = [m for m in heard.mentions if m.label != LOOSE]
        self.repairs = [m for m in heard.repairs if m.label != LOOSE]

    def _recent(self, labels: Sequence[str], before: int) -> list[Mention]:
        """What the caller most likely means comes first: this turn's, then what was just read."""
        own = [m for m in self.said if m.start < before and m.stance != "denied"]
        found = [m for m in (*self.evidence, *own) if m.label in labels and m.is_claim]

        def nearness(mention: Mention) -> tuple[bool, bool, bool, int, tuple[int, int]]:
            level = ADDRESS_KEYS.index(mention.label) if mention.label in ADDRESS_KEYS else 0
            is_own = mention in own
            was_read = self.read_turn is not None and mention.turn == self.read_turn
            return not mention.aside, is_own, was_read, 0 if is_own else level, mention.when

        return sorted(found, key=nearness, reverse=True)

    def _add(self, like: Mention, value: str, at: Stretch, weight: float, repair: bool) -> None:
        context = self.heard.context
        words = self.heard.text[at.start : at.end] if isinstance(at, tuple) else like.heard
        new = replace(like, heard=words, value=value, start=at.start, end=at.end, weight=weight)
        sources = at.sources if isinstance(at, Mention) else ()
        new = replace(new, turn=context.turn, speaker=context.speaker, stance="stated")
        self.said.append(new := replace(new, aside=False, sources=sources))
        if repair:
            self.repairs.append(new)

    def place_number(self, loose: Mention) -> None:
        numbers = self._recent(tuple(DEFAULT_SUFFIXES), loose.start)
        same = next((m for m in numbers if bare_number(m.value) == loose.value), None)
        if loose.stance == "denied":
            self.said += [replace(loose, label=same.label, value=same.value)] if same else []
            return
        is_repair = loose in self.heard.repairs
        replies = is_repair or self.heard.context.checking
        denied = {m.value for m in self.heard.mentions if m.stance == "denied"}
        wrong = [m for m in numbers if {m.value, bare_number(m.value)} & denied]
        wrong += [m for m in numbers if m.stance == "denied"]
        later = [m for m in self.said if m.start > loose.start and m.label in DEFAULT_SUFFIXES]
        if any(bare_number(m.value) == loose.value for m in later):
            return
        if loose.aside and not (replies and len(loose.value) in _ROOM_LENGTHS):
            return
        others = (m for m in self.heard.claims if m != loose and m.stance != "denied")
        is_incidental = len(loose.value) < _ROOM_LENGTHS[0] and not (wrong or same)
        if is_incidental and any(m.label in (LOOSE, *DEFAULT_SUFFIXES) for m in others):
            # 零四，幺幺零四 stresses a piece of the other number, and 八十没问题，是5栋 is a price.
            return
        alike = [m for m in numbers if _has_shape(bare_number(m.value), loose.value)]
        alike.sort(key=lambda m: -_likeness(bare_number(m.value), loose.value))
        has_room = any(mention.label == "roomno" for mention in numbers)
        is_room = len(loose.value) in _ROOM_LENGTHS and loose.value.isdigit()
        resembles = alike and _likeness(bare_number(alike[0].value), loose.value) >= 0.5
        target = next(iter(wrong), None) or same
        if (
            not target
            and alike
            and (replies or resembles)
            and (has_room or not is_room or resembles)
        ):
            target = alike[0]
        if target:
            is_clear = target in wrong or target is same or len({m.label for m in alike}) == 1
            like = replace(loose, label=target.label)
            value = target.value.replace(bare_number(target.value), loose.value, 1)
            weight = _SURE if (is_clear or resembles) and not loose.aside else _GUESSED
            self._add(like, value, loose, weight, replies)
        elif is_room and not has_room and not loose.aside:
            like = replace(loose, label="roomno")
            self._add(like, standard_number(loose.value, "roomno"), loose, _SURE, False)

    def edit_digits(self, edit: DigitEdit) -> bool:
        before = self.heard.text[: edit.start]
        named = [f for f in ("roadno", "houseno", "roomno") if cue(f"<names_{f}>").search(before)]
        for target in self._recent(named or tuple(DEFAULT_SUFFIXES), edit.start):
            number = bare_number(target.value)
            if edit.number in ("", number) and (new := _edited(number, edit)):
                self._withdraw(target)
                self._add(target, target.value.replace(number, new, 1), edit, _SURE, True)
                return True
        return False

    def swap(self, swap: Swap) -> None:
        inside = [m for m in self.said if overlap(m, swap) and m.is_claim]
        names = self._recent(NAMES, swap.start)
        # 不是杭州，是宁波 is about whole places, though there may be a 杭州路.
        if any(m.label == PLACE and m.value == swap.old for m in self.evidence):
            return
        if any(m.end > swap.end or m.start < swap.start for m in inside):
            return
        for target in names:
            old = swap.old or _like_ending(target.value, swap.new)
            if old and old in target.value and old != target.value:
                head, _, rest = target.value.rpartition(old)
                self.said = [m for m in self.said if m not in inside]
                self._rename(target, head + swap.new + rest, swap)
                return

    def spell(self, spelling: Spelling, wrong: str) -> bool:
        character = spelling.character
        if character.isascii():
            blocks = self._recent(("houseno", "cellno"), spelling.start)
            if block := next((m for m in blocks if not m.value[0].isdigit()), None):
                self._withdraw(block)
                self._add(block, character + block.value[1:], spelling, _SURE, True)
            return bool(block)
        names = self._recent((*NAMES, PLACE), len(self.heard.text))
        # What the caller has just said comes before the spelling, if both sides fit.
        names.sort(key=lambda m: m.turn == self.heard.context.turn and m.start > spelling.start)
        # A character that was spelled once and is spelled again is meant for another name.
        done = {m.value for m in names if m.spelled and character in m.value}
        names.sort(key=lambda m: m.value in done)
        for fits in (
            lambda c: c == spelling.misheard != character,
            lambda c: c in wrong and sound_alike(c, character),
            lambda c: read_alike(c, character),
            lambda c: sound_alike(c, character),
            lambda c: c in wrong,
        ):
            for in_the_ending in (False, True):
                for name in names:
                    value = _respelled(name.value, spelling, fits, in_the_ending, self.settled)
                    if value and _may_become(name, value):
                        self.settled += character
                        self._rename(name, value, spelling)
                        return True
        # A numeral is spelled to stress a number that the turn has given already.
        return bool(cue("<numeral>").fullmatch(character)) or not names

    def _rename(self, target: Mention, value: str, at: Stretch) -> None:
        def renamed(mention: Mention) -> Mention:
            is_same = mention.label == target.label and sound_alike(mention.value, target.value)
            if not is_same or (mention.value == value and mention.stance != "denied"):
                return mention
            return replace(mention, value=value, stance="stated")

        self.evidence = list(map(renamed, self.evidence))
        self.said, self.repairs = list(map(renamed, self.said)), list(map(renamed, self.repairs))
        spelled = replace(target, spelled=isinstance(at, Spelling))
        self._add(spelled, value, at, max(_SURE, target.weight), False)

    def _withdraw(self, target: Mention) -> None:
        self.said = [m for m in self.said if m != target]


def _respelled(
    name: str, spelling: Spelling, fits: Callable[[str], bool], in_the_ending: bool, settled: str
) -> str | None:
    """The 家 of 家园 is seldom misheard, so it is the last resort."""
    ending = not in_the_ending and cue("(?<=..)(?:<name_ending>|<finished>)$").search(name)
    spots = [i for i in range(ending.start() if ending else len(name)) if fits(name[i])]
    spots = [i for i in spots if name[i] not in settled] or spots
    if not spots or (not spelling.misheard and any(name[i] == spelling.character for i in spots)):
        return name if spots else None
    return name[: spots[0]] + spelling.character + name[spots[0] + 1 :]


def _may_become(name: Mention, value: str) -> bool:
    """A spelling that would spoil a division's name was meant for another name."""
    named = gazetteer().named
    return name.label != PLACE or bool(named(value)) or not named(name.value)


def _has_shape(number: str, other: str) -> bool:
    is_long = min(len(number), len(other)) >= _ROOM_LENGTHS[0]
    return number.isdigit() == other.isdigit() and (len(number) == len(other) or is_long)


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).quick_ratio()


def _edited(number: str, edit: DigitEdit) -> str | None:
    if edit.position is None:
        position = number.find(edit.old) if number.count(edit.old) == 1 else len(number)
    elif edit.position == "middle":
        is_odd = len(number) % 2
        position = len(number) // 2 if is_odd else number.find(edit.old or "?", 1, -1)
        position = position if position > 0 else len(number)
    else:
        position = edit.position % len(number)
    end = position + len(edit.old or edit.new)
    if len(number) < 2 or end > len(number) or edit.old not in ("", number[position:end]):
        return None
    return number[:position] + edit.new + number[end:]


def _like_ending(name: str, ending: str) -> str:
    """The 东路 of 人民东路, for 西路; the 家园 of 湖滨家园, for 花园."""
    old = name[-len(ending) :]
    is_kin = len(ending) > 1 and (old[0] == ending[0] or old[-1] == ending[-1])
    return old if is_kin and cue("<headless>").fullmatch(old) else ""
