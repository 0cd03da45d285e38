"""The evidence while one turn is entered in it. Each public method is one sign's effect."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from menpai.call import repairs
from menpai.call.claims import standard, standard_piece
from menpai.call.comparing import (
    are_rivals,
    contradicts,
    core,
    is_alike,
    is_door,
    is_same,
    sounds_same,
)
from menpai.call.gathered import Claim
from menpai.characters import parts
from menpai.evidence import FIRM, NOTE, PLACE, Evidence, Mention
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, is_number
from menpai.spelling.doubting import usual_spelling

CHARACTER = "char"
# An address may have several of these: 二期 and 财务部, or a hamlet and its group.
REPEATABLE = ("subpoi", "village_group")
_SURE = 0.75


class Ledger:
    """If the turn is not `free` to change what was settled, its new values only challenge it."""

    def __init__(
        self, evidence: Evidence, said: Sequence[Claim], is_correction: bool, free: bool = True
    ) -> None:
        self.mentions, self._free = list(evidence), free
        self.is_correction = is_correction
        self._denials = [claim.mention for claim in said if claim.sign == "denied"]
        self._wheres = [claim.mention for claim in said if claim.mention.label == "where"]
        self._spelled = ""
        # The fields and levels whose value gave way to another.
        self.replaced: set[str] = set()
        # The turn is a no to a county that a town has put in the place of the stated one.
        self.disputes_county = False
        # A repair fitted nowhere.
        self.failed = False

    def state(self, new: Mention) -> None:
        """The caller's value takes the place of any other, or stands beside it where two fit."""
        if new.label == "subroadno" and all(m.label != "subroad" for m in self.mentions):
            new = replace(new, label="roadno")
        self.withdraw([m for m in self.mentions if m.stance == "denied" and is_same(m, new)])
        if not self.is_correction and not new.spelled:
            new = self._as_first_heard(new)
        if new.label == PLACE:
            firsts = self._insisted_on(new)
            new = replace(new, spelled=True) if firsts else new
            # The town that came with that county is no rival, wherever the gazetteer has it.
            rivals = [m for m in self._places_against(new) if not any(_heads(f, m) for f in firsts)]
        else:
            rivals = [m for m in self.mentions if m.label == new.label and not is_same(m, new)]
            new, rivals = self._beside_or_instead(new, rivals)
        if kept := [m for m in rivals if m.is_own and self._withstands(m, new)]:
            new, rivals = replace(new, weight=FIRM), [m for m in rivals if m not in kept]
        elif new.label == "poi" and not (self.is_correction or self._denials):
            # In one breath, a second name may as well be a shop inside the first.
            rivals = [m for m in rivals if m.turn != new.turn or is_alike(m, new)]
        self.replaced |= {m.level or m.label for m in rivals if m.is_claim and not m.is_hearsay}
        self.withdraw(rivals)
        self.mentions.append(new)

    def _withstands(self, old: Mention, new: Mention) -> bool:
        """Whether `new` only challenges `old`, which then stays, in doubt."""
        if new.weight == FIRM and new.label != PLACE:
            return True
        insists = any(m.is_own and is_same(m, new) for m in self.mentions)
        is_denied = any(is_same(old, denial) for denial in self._denials)
        if insists or is_denied or new.is_joined or new.spelled or is_alike(old, new):
            return False
        if not (is_door(new) or self._denials) and new.chance < min(_SURE, old.chance):
            return True
        return old.turn != new.turn and not (self._free or self._denials)

    def _insisted_on(self, new: Mention) -> list[Mention]:
        """The caller's earlier words for a county, if they now say no only to give it again."""
        if not (self.disputes_county and new.level == "district"):
            return []
        return [m for m in self.mentions if m.is_own and m.turn != new.turn and is_same(m, new)]

    def _places_against(self, new: Mention) -> list[Mention]:
        """Places that were only said apart are left to the gazetteer's path, which weighs them."""
        above = [m for m in self.mentions if m.is_own and m.level in LEVELS[: _depth(new)]]
        fits = not any(contradicts(new, place) for place in above)
        return [
            old
            for old in self.mentions
            if new.level and not old.overlaps(new) and contradicts(new, old)
            if (self.is_correction and old.turn != new.turn) or not old.stands or old.is_hearsay
            or (fits and old.level == new.level and not sounds_same(old, new))
        ]  # fmt: skip

    def _beside_or_instead(
        self, new: Mention, rivals: list[Mention]
    ) -> tuple[Mention, list[Mention]]:
        if is_number(new.value, new.label):
            return new, [m for m in rivals if is_number(m.value, m.label)]
        meant = [
            old
            for old in rivals
            if is_alike(old, new) or old.stance == "denied"
            or any(is_same(old, denial) for denial in self._denials)
        ]  # fmt: skip
        if new.label in REPEATABLE:
            names = [m for m in rivals if not is_number(m.value, m.label) and m.turn != new.turn]
            return new, meant or (names[-1:] if self.is_correction else [])
        return new, rivals

    def deny(self, wrong: Mention) -> None:
        """It casts doubt and deletes nothing, unless the value was never the caller's own."""
        named = [
            old
            for old in self.mentions
            if is_same(old, wrong) and (old.label == PLACE or core(old.value) == core(wrong.value))
            if old.turn != wrong.turn or old.value == wrong.value
        ]
        is_guess = any(m.is_own for m in self.mentions) and not is_door(wrong)
        if all(old.is_hearsay for old in named) and (is_guess or self._latest(wrong, own=True)):
            self.withdraw(named)
        else:
            self._change(named, stance="denied")

    def go_on(self, rest: Mention) -> None:
        """The tagger could not know the label of 青禾 until the 路 came."""
        standing = [m for m in self.mentions if m.stands and m.label != NOTE]
        own = [m for m in standing if m.speaker == rest.speaker]
        kin = [m for m in own if m.label == rest.label and m.turn == own[-1].turn]
        kin = kin or [m for m in standing[-1:] if m.label == rest.label]
        # A division that exists is whole already.
        open_ended = [m for m in own[-1:] if m.label != PLACE or not gazetteer().named(m.value)]
        kin = kin or [m for m in open_ended if is_door(m) == is_door(rest)]
        cut = kin[-1] if kin else self._latest(rest, own=True)
        if cut and cut.heard.endswith(rest.heard) and len(rest.heard) > 1:
            rest = replace(rest, value=cut.value)
        elif cut:
            self.withdraw([m for m in self.mentions if is_same(m, cut) or m.overlaps(cut)])
            begun = cut.value if cut.spelled else cut.heard
            # A second 附2号 takes the place of the first.
            is_sub = cue("<sub_number>").fullmatch(rest.heard)
            words = (cue("<sub_number>$").sub("", begun) if is_sub else begun) + rest.heard
            value = standard(rest.level or rest.label, words)
            rest = replace(rest, heard=words, value=value, sources=cut.words + rest.words)
        (self.echo if rest.is_hearsay else self.state)(rest)

    def repair(self, piece: Mention) -> None:
        target = self._latest(piece, own=True) or self._latest(piece, own=False)
        if not target:
            return self.state(piece)
        if target.turn == piece.turn and standard_piece(piece.heard) in target.value:
            return None  # It stresses what this turn has just given whole.
        wrong = next((m.heard for m in self._denials if m.label == piece.label), "")
        if is_number(target.value, target.label):
            new, old = (standard_piece(words) for words in (piece.heard, wrong))
            where = min(self._wheres, key=lambda m: abs(m.end - piece.start), default=None)
            value = (
                repairs.with_digits(target.value, new, old, where.heard if where else "")
                if new.isdigit()
                else repairs.with_piece(target.value, new, old)
            )
        else:
            value = repairs.with_piece(target.value, piece.value, wrong)
        self.failed |= value is None
        if value is not None:
            self.withdraw([m for m in self.mentions if is_same(m, target) and m.value != value])
            self.state(replace(piece, value=value, level=target.level, spelled=True))
        return None

    def spell(self, spelled: Mention) -> None:
        for character in spelled.value:
            if character.isascii():
                blocks = [m for m in self.mentions if m.label in DEFAULT_SUFFIXES]
                if block := next((m for m in reversed(blocks) if m.value[0].isalpha()), None):
                    self.repair(replace(spelled, label=block.label, heard=character))
            else:
                self.failed |= not self._respell(character, spelled) and self.is_correction

    def _respell(self, character: str, spelled: Mention) -> bool:
        names = [m for m in self.mentions if m.is_claim and m.label != NOTE]
        # The nearest name before the spelling is the likeliest.
        names.sort(key=lambda m: (m.precedes(spelled), m.when), reverse=True)
        names.sort(key=lambda m: repairs.fits_only_the_ending(m.value, character))
        wrong = "".join(m.value for m in self._denials if m.label == CHARACTER)
        for fits in repairs.ways_to_fit(character, wrong):
            for name in names:
                value = repairs.respelled(name.value, character, fits, self._spelled)
                if value and _may_become(name, value):
                    self._spelled += character
                    same = [m for m in self.mentions if m == name or sounds_same(m, name)]
                    self.withdraw([m for m in same if len(m.value) != len(value)])
                    # 三点水一个文章的章 may describe the 漳 that was heard, and not replace it.
                    gone = set(name.value) - set(value)
                    rivals = (name.value,) * any(character in parts(c) for c in gone)
                    self._change(same, value=value, stance="stated", rivals=rivals)
                    new = replace(spelled, label=name.label, value=value, level=name.level)
                    self.mentions.append(replace(new, spelled=True, rivals=rivals))
                    return True
        return False

    def echo(self, said: Mention) -> None:
        """The agent's word is hearsay, until the caller agrees."""
        said = self._as_first_heard(said)
        if said.label not in REPEATABLE:
            # Two places in one breath are a choice, and two numbers a slip and its repair.
            earlier = [m for m in self.mentions if m.label != PLACE or m.turn != said.turn]
            self.withdraw([m for m in earlier if m.is_hearsay and are_rivals(said, m)])
        self.mentions.append(said)

    def take_back(self, wrong: Mention) -> None:
        self.withdraw([m for m in self.mentions if m.is_hearsay and is_same(m, wrong)])

    def adopt(self, claim: Claim) -> None:
        """The caller has said yes to the agent's words."""
        said = claim.mention
        if claim.sign == "denied":
            return
        if said.label == CHARACTER or claim.sign == "piece":
            own = replace(said, speaker="caller")
            (self.spell if said.label == CHARACTER else self.repair)(own)
        elif said.label != PLACE and all(m.label != said.label for m in self.mentions):
            self.mentions.append(said)
        for echo in [m for m in self.mentions if m.is_claim and m.overlaps(said)]:
            same = [m for m in self.mentions if is_same(m, echo)]
            rivals = [m for m in self.mentions if are_rivals(echo, m) and m.label not in REPEATABLE]
            if any(m.is_own for m in rivals) and not any(m.is_own for m in same):
                # A caller may say yes without listening, so it only challenges what they said.
                self._change([echo], speaker="caller", weight=FIRM)
            else:
                self.withdraw([m for m in rivals if m.turn != echo.turn])
                self._change(same, stance="confirmed")

    def withdraw_slips(self) -> bool:
        """What the agent said against the caller's own word goes."""
        own = [m for m in self.mentions if m.is_own]
        slips = [m for m in self.mentions if m.is_hearsay and any(are_rivals(m, o) for o in own)]
        self.withdraw(slips)
        return bool(slips)

    def withdraw(self, mentions: Collection[Mention]) -> None:
        """A name takes with it the places that the gazetteer saw inside it."""
        names = [m for m in mentions if m.label != PLACE]
        inside = [m for m in self.mentions if m.label == PLACE and any(map(m.overlaps, names))]
        self.mentions = [m for m in self.mentions if m not in mentions and m not in inside]

    def _as_first_heard(self, said: Mention) -> Mention:
        """A name that sounds like one of the caller's is that one again, maybe with its ending."""
        own = next((m for m in self.mentions if m.is_own and sounds_same(m, said)), None)
        if not own or is_same(own, said):
            return said
        if said.label == PLACE:
            is_better = gazetteer().named(said.value) and not gazetteer().named(own.value)
            return said if is_better else replace(said, value=own.value, level=own.level)
        value = repairs.with_piece(said.value, own.value) or own.value
        if not own.spelled and usual_spelling(value) == said.value:
            self._change([own], value=said.value)
            return said
        if _has_an_ending(said.value) and not _has_an_ending(value):
            value = value[:-1] + said.value[-1]
            self._change([own], value=value)
        return replace(said, value=value)

    def _change(self, mentions: Collection[Mention], **changes: object) -> None:
        self.mentions = [replace(m, **changes) if m in mentions else m for m in self.mentions]

    def _latest(self, like: Mention, own: bool) -> Mention | None:
        kin = [m for m in self.mentions if (m.label, m.level) == (like.label, like.level)]
        return next((m for m in reversed(kin) if m.is_claim and m.is_hearsay != own), None)


def _depth(place: Mention) -> int:
    return LEVELS.index(place.level) if place.level in LEVELS else 0


def _heads(county: Mention, town: Mention) -> bool:
    return town.level == "town" and town.turn == county.turn


def _has_an_ending(name: str) -> bool:
    return bool(cue("(?:<finished>|<name_ending>)$").search(name))


def _may_become(name: Mention, value: str) -> bool:
    """A spelling that would spoil a division's name was meant for another name."""
    named = gazetteer().named
    return name.label != PLACE or bool(named(value)) or not named(name.value)
