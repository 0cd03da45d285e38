"""What a frame does to the evidence: one table of signs and speakers, and one of acts.

The tagger has decided what was meant. Nothing here reads the words around a mark.
"""

from collections.abc import Callable, Mapping, Sequence

from address_models.labels import Sign, Speaker
from menpai.address import Address
from menpai.call import revising
from menpai.call.acts import ACTS, Tracking, correcting
from menpai.call.comparing import is_same
from menpai.call.contact import with_contact
from menpai.call.gathered import Claim, Gathered, Signals
from menpai.call.ledger import CHARACTER, Ledger
from menpai.call.moving import make_way, with_others
from menpai.call.understand import Heard
from menpai.call.weighing import stands_in_talk
from menpai.evidence import NOTE, PLACE, Mention
from menpai.questions import Prompt

# So many parts replaced at once are no slip of the tongue.
_ANOTHER_ADDRESS = 3
_OPTIONAL = ("subpoi", "subroad", "village_group", "cellno", "floorno")

_SIGNS: Mapping[tuple[Speaker, Sign], Callable[[Ledger, Mention], None]] = {
    ("caller", "stated"): Ledger.state,
    ("caller", "denied"): Ledger.deny,
    ("caller", "continued"): Ledger.go_on,
    ("caller", "piece"): Ledger.repair,
    ("agent", "stated"): Ledger.echo,
    ("agent", "denied"): Ledger.take_back,
    ("agent", "continued"): Ledger.go_on,
    # An agent's piece or spelling is a question, and waits for the caller's yes.
    ("agent", "piece"): lambda ledger, mention: None,
}


def track(before: Gathered, address: Address, prompt: Prompt | None, heard: Heard) -> Gathered:
    """`address` is what `before` came to."""
    turn, frame = Tracking(before, address, prompt, heard), heard.frame
    ledger, offer = turn.ledger, [claim for claim in turn.claims if claim.mention.is_hearsay]
    if act := ACTS.get(frame.act):
        act(turn)
    stated = [claim.mention for claim in turn.callers if claim.sign == "stated"]
    if moved := make_way(ledger, address, stated, "disowned" in turn.causes):
        turn.others = with_others(turn.others, [address.formatted()] if address.details else [])
        # Nothing showed that the caller meant to drop the first, and a person may not read back.
        turn.causes = set() if heard.by_bot or "disowned" in turn.causes else {"switched"}
    answered = _values(ledger.mentions)
    if not (heard.told == "agent" and _is_in_passing(turn.claims, ledger.mentions)):
        _apply(ledger, turn.claims)
    if heard.by_bot:
        ledger.withdraw(_struck_out(turn))
    if _values(ledger.mentions) != answered or (
        turn.callers and _values(before.mentions) < answered
    ):
        turn.causes -= {"refused", "unapplied"}
    elif stated and "refused" in before.causes:
        turn.causes.discard("refused")  # The caller gives what the call has, so it is read again.
    elif frame.act == "no" and turn.callers and (heard.by_bot or not before.offered):
        # Against an agent's slip the caller may only insist. Anywhere else, something is amiss.
        turn.causes.add("refused" if heard.by_bot else "unapplied")
    if len(ledger.replaced) >= _ANOTHER_ADDRESS and not heard.by_bot and frame.act == "inform":
        turn.causes.add("switched")
    if ledger.failed and address.parts:
        turn.causes.add("unapplied")
    notes = [c.mention for c in turn.heard if c.mention.label == NOTE and c.sign != "denied"]
    elsewhere = [c.mention.value for c in turn.heard if c.mention.label == "other"]
    return Gathered(
        revising.bounded([*ledger.mentions, *(m for m in notes if not m.is_hearsay)]),
        with_contact(turn.before.contact, frame, turn.heard, heard.turn),
        with_others(turn.others, elsewhere),
        tuple(offer) or (() if frame.act in ("yes", "no", "disown") else turn.offered),
        tuple(sorted(turn.causes)),
        _signals(turn, changed=_values(ledger.mentions) != answered),
        turn.vouched,
        heard.turn + 1 if moved else before.since,
    )


def _apply(ledger: Ledger, said: Sequence[Claim]) -> None:
    """Spellings go last, since the name that one is for may come after it."""
    for claim in said:
        if claim.mention.label != CHARACTER:
            _SIGNS[claim.mention.speaker or "caller", claim.sign](ledger, claim.mention)
    for claim in said:
        is_callers = claim.sign != "denied" and not claim.mention.is_hearsay
        if claim.mention.label == CHARACTER and is_callers:
            ledger.spell(claim.mention)


def _struck_out(turn: Tracking) -> list[Mention]:
    """A denied part that an address can do without, or one denied twice. The bot says it went."""
    wrong = [claim.mention for claim in turn.callers if claim.sign == "denied"]
    return [
        mention
        for mention in turn.ledger.mentions
        if mention.stance == "denied" and mention.label != PLACE
        if mention.label in _OPTIONAL or mention in turn.before.mentions
        if any(is_same(mention, denial) for denial in wrong)
    ]


def _values(mentions: Sequence[Mention]) -> set[tuple[str, str, bool, bool]]:
    """To insist on a county changes the address, though it was said before."""
    claims = (mention for mention in mentions if mention.is_claim)
    return {
        (m.label, m.value, m.stance == "denied", m.label == PLACE and m.spelled) for m in claims
    }


def _is_in_passing(said: Sequence[Claim], mentions: Sequence[Mention]) -> bool:
    """An agent's one name or number that bears on nothing said so far, such as the firm's own."""
    labels = {claim.mention.label for claim in said if claim.mention.is_claim}
    return len(labels) == 1 and labels.isdisjoint({PLACE, *(m.label for m in mentions)})


def _signals(turn: Tracking, changed: bool) -> Signals:
    frame, old = turn.frame, turn.before.signals
    if not any(mention.is_claim for mention in turn.ledger.mentions):
        return Signals(overlooked=max(old.overlooked, round(frame.overlooked, 3)))
    passed_over = [frame.overlooked, *(claim.mention.chance for claim in turn.dropped)]
    is_correction = frame.act in ("no", "disown")
    entered = turn.callers if changed else []
    added = (c for c in entered if not any(is_same(c.mention, m) for m in turn.before.mentions))
    return Signals(
        round(max(old.overlooked, *passed_over), 3),
        round(max([old.mismarked, *(1 - claim.mention.chance for claim in entered)]), 3),
        round(max(old.mistaken_act, abs(is_correction - correcting(frame))), 3),
        old.in_talk
        or (not is_correction and any(stands_in_talk(c, turn.claims, frame) for c in added)),
    )
