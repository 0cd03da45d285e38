"""Keeping two addresses apart: the old from the new, and the sender's from the recipient's."""

from collections.abc import Sequence

from msgspec.structs import replace

from menpai.call import revising
from menpai.call.assemble import derive
from menpai.call.hearing.asides import as_an_aside
from menpai.call.hearing.heard import Heard
from menpai.call.state import CallState
from menpai.characters import sound_alike
from menpai.evidence import LOOSE, NOTE, PLACE, Evidence, Mention
from menpai.gazetteer.paths import may_agree, resolve
from menpai.language import cue

_ANCHORS = ("community", "road", "poi")
_MOST_OTHERS = 5


def with_others(state: CallState, heard: Heard) -> CallState:
    """A call's only address is its address, whoever's it is: a parcel may be fetched from it."""
    others = [m for m in heard.others if m.label != LOOSE]
    if not _anchors(others) and not (state.stand_in and others and not heard.claims):
        # 原来是三栋，现在是五栋
        denied = [replace(m, stance="denied") for m in others if m.stands and heard.claims]
        return replace(state, mentions=revising.add(state.mentions, denied, ()))
    is_first = not _anchors(state.mentions)
    if is_first or (state.stand_in and not _conflicts(state.mentions, others)):
        mentions = revising.add(state.mentions, others, ())
        return replace(state, mentions=mentions, stand_in=heard.others_role)
    if _conflicts(state.mentions, others) or _renames(state.mentions, others):
        if any(other.value in address for other in _anchors(others) for address in state.others):
            return state
        return _listing(state, (*_hints(state.mentions), *others))
    if heard.claims:
        return replace(state, stand_in=heard.others_role)
    # 之前登记的是…，对吗 puts to the caller what may still be the address.
    is_offer = heard.others_role == "former" and heard.context.speaker != "caller"
    return replace(state, mentions=revising.add(state.mentions, others, ())) if is_offer else state


def with_disowning(state: CallState, heard: Heard) -> CallState:
    """换个地址 leaves the address in doubt, until another is given or the caller returns to it."""
    old, said = state.mentions, heard.claims
    # 对，还是寄公司 stands by it.
    may_object = heard.context.speaker == "caller" and heard.intent != "agreement"
    if _names(old) and may_object and cue("<disowning>").search(heard.words):
        status = "open" if state.status == "confirmed" else state.status
        state = replace(state, status=status, asking=replace(state.asking, disowned=True))
    if not state.asking.disowned:
        return state
    renumbers = any(mention.label != PLACE for mention in said) and not _anchors(said)
    if renumbers or _repeats(old, said) or cue("<keeping>").search(heard.words):
        asking = replace(state.asking, disowned=False)
        return replace(state, asking=asking, unsettled=state.unsettled or bool(said))
    return state


def make_way(state: CallState, heard: Heard) -> CallState:
    """Set the evidence aside if the turn begins another address.

    A changed division alone begins none. It casts doubt on all that lies below it.
    """
    said, old = heard.mentions, state.mentions
    if not _anchors(said) or not _anchors(old):
        return state
    conflicts, renames = _conflicts(old, said), _renames(old, said)
    relocates = bool(cue("<relocation>").search(heard.words))
    details = [m for m in old if m.stands and m.label not in (PLACE, NOTE)]
    names_anew = bool(_names(said)) and not _repeats(old, said)
    if state.asking.disowned:
        moves = conflicts or names_anew
    elif state.stand_in:
        moves = (heard.is_destination and not _repeats(old, said)) or conflicts
    else:
        moves = (conflicts and (heard.is_destination or names_anew)) or (relocates and renames)
    if not moves:
        return replace(state, unsettled=True) if conflicts and details else state
    is_correction = any(m.stance == "denied" for m in said) or heard.intent == "refusal"
    if state.stand_in or (details and not is_correction):
        state = _listing(state, old)
    stays = not any(m.label == PLACE for m in _anchors(said)) and state.stand_in != "sender"
    kept = tuple(m for m in old if m.label == PLACE and m.level != "town") if stays else _hints(old)
    asking = replace(state.asking, read=(), lacking=(), disowned=False)
    return replace(state, mentions=kept, stand_in=None, unsettled=stays, asking=asking)


def _anchors(mentions: Sequence[Mention]) -> list[Mention]:
    return [m for m in mentions if m.stands and m.label in (PLACE, *_ANCHORS)]


def _names(mentions: Sequence[Mention]) -> list[Mention]:
    return [m for m in _anchors(mentions) if m.label != PLACE]


def _conflicts(old: Sequence[Mention], new: Sequence[Mention]) -> bool:
    """An agent's guess at the city is nothing for the caller to conflict with."""
    on_file = any(m.is_hearsay for m in _names(old))
    before = [m for m in _anchors(old) if m.label == PLACE and (on_file or not m.is_hearsay)]
    after = [m for m in _anchors(new) if m.label == PLACE]
    old_paths, new_paths = (resolve(tuple(places)) for places in (before, after))
    if any(a.leaf.is_in_line_with(b.leaf) for a in old_paths.paths for b in new_paths.paths):
        return False
    firm = [r.mention for r in new_paths.readings if r.division.level != "town"]
    stated = {reading.mention for reading in old_paths.readings}
    return any(not may_agree(first, second) for first in stated for second in firm)


def _renames(old: Sequence[Mention], new: Sequence[Mention]) -> bool:
    labels = {m.label for m in _anchors(old)} & {m.label for m in _anchors(new)} - {PLACE}
    return bool(labels) and not _repeats(old, new)


def _repeats(old: Sequence[Mention], new: Sequence[Mention]) -> bool:
    names = [m.value for m in _names(old)]
    return any(sound_alike(m.value, name) for m in _anchors(new) for name in names)


def _hints(evidence: Evidence) -> Evidence:
    """The other address is more often than not in the same city, which settles 河东区."""
    readings = resolve(tuple(m for m in evidence if m.label == PLACE)).readings
    above = (r.mention for r in readings if r.division.serves_as("city"))
    return tuple(replace(as_an_aside(m), stance="stated") for m in dict.fromkeys(above))


def _listing(state: CallState, mentions: Evidence) -> CallState:
    text = derive(CallState(mentions=mentions)).formatted()
    others = dict.fromkeys(filter(None, (*state.others, text)))
    return replace(state, others=tuple(others)[-_MOST_OTHERS:])
