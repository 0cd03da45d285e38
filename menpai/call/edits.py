"""An agent's edits. They are kept beside what was said, so that taking one back loses nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from menpai.call.comparing import core, is_same, sounds_same
from menpai.call.gathered import Signals
from menpai.evidence import NOTE, PLACE, Mention, Stance
from menpai.gazetteer.paths import may_agree
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.limits import LONGEST_ADDRESS
from menpai.numbers import is_number
from menpai.result import ADDRESS_KEYS, CONTACT_KEYS, Cause

EDITABLE = (*ADDRESS_KEYS, *CONTACT_KEYS, NOTE)
_MOST_RIVALS = 5


class Rival(NamedTuple):
    value: str
    code: str


class Edit(Struct, frozen=True, omit_defaults=True):
    """An empty value blanks the field. `turn` is the first turn that its maker had not seen."""

    field: str
    value: str | None
    turn: int
    # Of the division that was meant. A blank's is of the one that is left above it.
    code: str = ""
    id: str = ""
    editor: str = ""
    # The call's, once it had this edit.
    version: int = 0
    # What the caller has since said of it.
    stance: Stance = "edited"
    # Other people's edits, which its maker had not seen.
    rivals: tuple[Rival, ...] = ()
    # A town of the address's own that the gazetteer lacks, whatever namesakes it has elsewhere.
    is_unlisted: bool = False
    # The words for a town that stays with this county, though the gazetteer has it in another.
    towns: tuple[str, ...] = ()

    @property
    def is_place(self) -> bool:
        """A town that the gazetteer lacks is only words."""
        return not self.is_unlisted and self._names_one_at(self.field)

    @property
    def mention(self) -> Mention:
        """It lies before all text, at a place of its field's own."""
        value, start = self.value or "", -LONGEST_ADDRESS * (EDITABLE.index(self.field) + 1)
        typed = Mention(self.field, "", value, start, start + 1, 1, stance="edited", spelled=True)
        if self.is_place:
            return replace(typed, label=PLACE, heard=value, level=self.field, code=self.code)
        return typed

    def missed(self, mention: Mention) -> bool:
        """Whether this was said after the call was as the edit's maker saw it."""
        return mention.turn is not None and mention.turn >= self.turn

    def overrules(self, mention: Mention) -> bool:
        if self.missed(mention) or mention.value in self.towns:
            return False
        if mention.label != PLACE:
            return mention.label == self.field
        if not self.is_place:
            return mention.level == self.field
        # A town that no list has tells nothing against the district.
        is_unlisted = mention.level == "town" and not gazetteer().named(mention.value)
        return not (may_agree(mention, self.mention) or (is_unlisted and self.field != "town"))

    def says(self, value: str, spelled: bool = True) -> bool:
        """Whether the value adds nothing to it, as 5号楼 to 5栋. Unless `spelled`, by sound too."""
        own = replace(self.mention, label=self.field)
        other = replace(own, value=value)
        if not (value and own.value):
            return value == own.value
        if self.field == "phone":
            return re.sub(r"\D", "", value) in re.sub(r"\D", "", own.value)
        if is_number(value, self.field) or is_number(own.value, self.field):
            return is_same(own, other) and len(core(value)) <= len(core(own.value))
        is_alike = is_same(own, other) or (not spelled and sounds_same(own, other))
        return is_alike and len(value) <= len(own.value)

    def displaces(self, old: "Edit") -> bool:
        """Of two divisions that no path can hold, the later stands. It also fills those above."""
        if old.field == self.field:
            return True
        if not (self.is_place and old.field in LEVELS):
            return False
        if old.is_place:
            return not may_agree(old.mention, self.mention)
        is_above = LEVELS.index(old.field) < LEVELS.index(self.field)
        return not old.value and (is_above or self._names_one_at(old.field))

    def _names_one_at(self, level: str) -> bool:
        named = gazetteer().named(self.value or "")
        return any(d.serves_as(self.field) and d.serves_as(level) for d in named)


class Undo(Struct, frozen=True, omit_defaults=True):
    """An edit, with the edits that it displaced and the call's doubts that it laid to rest."""

    edit: Edit
    displaced: tuple[Edit, ...] = ()
    causes: tuple[Cause, ...] = ()
    signals: Signals = Signals()


def with_rivals(new: Edit, displaced: Sequence[Edit], seen: int | None) -> Edit:
    """What was typed after version `seen`, by anyone else, conflicts with it."""
    unseen = [old for old in displaced if seen is not None and old.version > seen]
    others = [old for old in unseen if not (new.editor and old.editor == new.editor)]
    typed = [Rival(old.value or "", old.code if old.value else "") for old in others]
    rivals = dict.fromkeys([*(rival for old in unseen for rival in old.rivals), *typed])
    differing = [
        rival
        for rival in rivals
        if not (rival.code == new.code if rival.code and new.code else new.says(rival.value))
    ]
    return replace(new, rivals=tuple(differing[-_MOST_RIVALS:]))
