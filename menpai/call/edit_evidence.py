"""Edits as evidence: a turn meets the edited value, and can agree to it, deny it or repair it."""

from collections.abc import Sequence

from msgspec.structs import replace

from menpai.call.comparing import are_rivals
from menpai.call.edits import Edit
from menpai.call.gathered import Gathered
from menpai.evidence import NOTE, Evidence, Mention
from menpai.result import CONTACT_KEYS


def as_edited(gathered: Gathered, edits: Sequence[Edit]) -> Gathered:
    """With each edit in the place of what it overruled."""
    if not edits:
        return gathered
    of_contact = [edit for edit in edits if edit.field in CONTACT_KEYS]
    of_address = [edit for edit in edits if edit.field not in (*CONTACT_KEYS, NOTE)]
    return replace(
        gathered,
        mentions=_shown(gathered.mentions, of_address),
        contact=_shown(gathered.contact, of_contact),
    )


def parted(
    before: Gathered, edits: Sequence[Edit], tracked: Gathered, turn: int
) -> tuple[Gathered, tuple[Edit, ...]]:
    """What was said and what was edited, once that turn has been entered in `as_edited`."""
    if not edits:
        return tracked, ()
    shown = as_edited(before, edits)
    mentions = before.mentions if tracked.since == before.since else ()
    gathered = replace(
        tracked,
        mentions=_said(mentions, shown.mentions, tracked.mentions, turn),
        contact=_said(before.contact, shown.contact, tracked.contact, turn),
    )
    evidence = (*tracked.mentions, *tracked.contact)
    return gathered, tuple(_as_answered(edit, evidence, turn) for edit in edits)


def _shown(said: Evidence, edits: Sequence[Edit]) -> Evidence:
    kept = [(_when(m), m) for m in said if not any(edit.overrules(m) for edit in edits)]
    typed = [(edit.turn - 0.5, edit.mention) for edit in edits if edit.value]
    return tuple(mention for _, mention in sorted([*kept, *typed], key=lambda pair: pair[0]))


def _said(before: Evidence, shown: Evidence, tracked: Evidence, turn: int) -> Evidence:
    """What was overruled is kept for an undo, until the caller too has put it right."""
    new = [mention for mention in tracked if mention.turn == turn and mention.is_own]
    overruled = [m for m in before if m not in shown and not any(are_rivals(n, m) for n in new)]
    spoken = [mention for mention in tracked if not mention.is_typed]
    return tuple(sorted(dict.fromkeys([*overruled, *spoken]), key=_when))


def _when(mention: Mention) -> float:
    return -1 if mention.turn is None else mention.turn


def _as_answered(edit: Edit, evidence: Evidence, turn: int) -> Edit:
    """The edit stands whatever is said. A denial casts doubt on it, and a yes settles it."""
    if not edit.value or edit.field == NOTE:
        return edit
    typed = edit.mention
    own = next((m for m in evidence if m.is_typed and m.start == typed.start), None)
    later = [m for m in evidence if m.label == typed.label and m.is_own and edit.missed(m)]
    if typed.level:
        later = [m for m in later if m.level == typed.level or are_rivals(m, typed)]
    if own and own.stance == "confirmed":
        return replace(edit, stance="confirmed", rivals=())
    if any(mention.turn == turn for mention in later) and (not own or edit.stance == "denied"):
        return replace(edit, stance="edited")
    is_denied = own.stance == "denied" if own else not later
    return replace(edit, stance="denied") if is_denied else edit
