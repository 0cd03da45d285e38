"""What a frame does to the evidence: one table of signs and speakers, and one of acts.

The tagger has decided what was meant. Nothing here reads the words around a mark.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from msgspec.structs import replace

from address_models.labels import ADDRESS_LABELS, Act, Sign, Speaker
from address_models.tagger.frames import Frame
from menpai.address import Address
from menpai.call import revising
from menpai.call.comparing import is_same
from menpai.call.contact import with_contact
from menpai.call.fields import chosen, named_field
from menpai.call.gathered import Claim, Gathered, Signals
from menpai.call.ledger import CHARACTER, Ledger
from menpai.call.moving import make_way, with_others
from menpai.call.understand import Heard
from menpai.call.weighing import in_a_correction, is_stray
from menpai.evidence import NOTE, PLACE, Mention, Words
from menpai.gazetteer.table import LEVELS
from menpai.questions import Prompt
from menpai.result import WHOLE
from menpai.verdict import has_details

# The probability of a correction from which a turn may change a whole address.
_MAY_CORRECT = 0.2
# So many parts replaced at once are no slip of the tongue.
_ANOTHER_ADDRESS = 3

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


class _Turn:
    """`prompt` is the engine's question, if that is what the turn answers."""

    def __init__(
        self, before: Gathered, address: Address, prompt: Prompt | None, heard: Heard
    ) -> None:
        self.before, self.address, self.prompt = before, address, prompt
        self.frame = frame = heard.frame
        self.heard, self.turn = heard.claims, heard.turn
        own = [c for c in self.heard if c.mention.label in (PLACE, CHARACTER, *ADDRESS_LABELS)]
        is_settled = has_details(address) and frame.act not in ("no", "disown")
        self.dropped = [claim for claim in own if is_stray(claim, own, frame)]
        self.claims = [claim for claim in own if claim not in self.dropped]
        places = [claim for claim in self.heard if claim.mention.label == "where"]
        if frame.act == "no":
            self.claims = in_a_correction(self.claims, before, has_a_place=bool(places))
        self.callers = [c for c in self.claims if c.mention.is_claim and not c.mention.is_hearsay]
        self.offered = before.offered
        self.causes = set(before.causes)
        self.others, self.vouched = before.others, before.vouched
        # The bot reads every change back. A person may not, so beside one it takes a correction.
        free = heard.by_bot or not is_settled or _correcting(frame) >= _MAY_CORRECT
        self.ledger = Ledger(before.mentions, [*self.claims, *places], frame.act == "no", free)

    def agree(self) -> None:
        """To the agent's words, or to those of the bot's question."""
        if self.prompt:
            self.causes -= {"refused", "disowned"} if self.prompt.kind == "mend" else set()
            agreed = [p for p in self.address.parts if (p.label, p.value) in self.prompt.covers]
            self.ledger.mentions = list(
                revising.confirmed(self.before.mentions, self.address, agreed)
            )
            is_all = all(part in agreed for part in self.address.parts if part.value)
            if self.prompt.kind == "check" and self.prompt.field == WHOLE and is_all:
                self.vouched = self.address.formatted()
                self.causes.clear()
            return
        if self.offered and "disowned" in self.causes:
            read = [claim.mention for claim in self.offered]
            unread = [m for m in self.before.mentions if not any(is_same(m, r) for r in read)]
            self.ledger.withdraw([m for m in unread if m.label != PLACE])
        for claim in self.offered:
            self.ledger.adopt(claim)
        if self.offered:
            self.causes.clear()
        if len(self.offered) > 1:
            # The agent has read it back without what was denied, and the caller is content.
            self.ledger.withdraw([m for m in self.ledger.mentions if m.stance == "denied"])

    def disagree(self) -> None:
        """The agent's slip goes. With no slip and no new value, something else is wrong."""
        if self.prompt and self.prompt.kind in ("cancel", "restart"):
            self.causes.discard("disowned")
            return
        if self._rule_out():
            return
        self.vouched = None
        if self.ledger.withdraw_slips() or self.callers or not self.address.parts:
            return
        field = named_field(self.frame.text) or (self.prompt.field if self.prompt else WHOLE)
        if (part := self.address.part(field)) and part.evidence:
            self.ledger.mentions = list(revising.denied(self.before.mentions, part.evidence))
            self.causes.discard("refused")
        elif field in self.address.contact:
            kept = tuple(mention for mention in self.before.contact if mention.label != field)
            self.before = replace(self.before, contact=kept)
        elif not self.prompt or self.prompt.kind != "ask":
            self.causes.add("refused")

    def lack(self) -> None:
        """没有单元 takes that part out, and so does 没有 when the caller is asked to mend it."""
        asked = self.prompt.field if self.prompt and self.prompt.kind == "mend" else WHOLE
        part = self.address.part(named_field(self.frame.text) or asked)
        was_read = self.prompt.kind != "ask" if self.prompt else bool(self.offered)
        if part and was_read and part.label not in LEVELS[:-1] and not self.callers:
            self.ledger.withdraw(part.evidence)
            self.causes.discard("refused")

    def disown(self) -> None:
        if self.address.parts:
            self.causes.add("disowned")

    def choose(self) -> None:
        """Picking one of the places on offer is as good as naming it and all above it."""
        choices = self._choices()
        if (
            choices
            and not self.callers
            and (at := chosen(self.frame.text, len(choices))) is not None
        ):
            self._pick(choices[at])

    def _rule_out(self) -> bool:
        """不是北京的 leaves one place of two."""
        wrong = [claim.mention for claim in self.callers if claim.sign == "denied"]
        left = [c for c in self._choices() if not any(is_same(m, w) for m in c for w in wrong)]
        if is_settled := len(left) == 1 and len(wrong) == len(self.callers):
            self._pick(left[0])
        return is_settled

    def _pick(self, choice: Sequence[Mention]) -> None:
        words = (Words(self.turn, 0, len(self.frame.text)),)
        for mention in choice:
            own = replace(mention, heard=self.frame.text, turn=self.turn, speaker="caller")
            self.ledger.state(replace(own, sources=words))

    def _choices(self) -> list[list[Mention]]:
        if self.prompt:
            return [
                [Mention(PLACE, "", d.name, i, i + 1, 1, level=d.level) for i, d in enumerate(path)]
                for path in (place.path for place in self.address.candidates)
                if self.prompt.kind == "mend"
            ]
        said = [claim.mention for claim in self.offered if claim.mention.is_claim]
        pairs = (pair for pair in combinations(said, 2) if not is_same(*pair))
        rivals = next(((a, b) for a, b in pairs if (a.label, a.level) == (b.label, b.level)), ())
        return [[mention] for mention in rivals]


_ACTS: Mapping[Act, Callable[[_Turn], None]] = {
    "yes": _Turn.agree,
    "no": _Turn.disagree,
    "none": _Turn.lack,
    "disown": _Turn.disown,
    "inform": _Turn.choose,
}


def track(before: Gathered, address: Address, prompt: Prompt | None, heard: Heard) -> Gathered:
    """`address` is what `before` came to."""
    turn, frame = _Turn(before, address, prompt, heard), heard.frame
    ledger, offer = turn.ledger, [claim for claim in turn.claims if claim.mention.is_hearsay]
    if act := _ACTS.get(frame.act):
        act(turn)
    stated = [claim.mention for claim in turn.callers if claim.sign == "stated"]
    if make_way(ledger, address, stated, "disowned" in turn.causes):
        turn.others = with_others(turn.others, [address.formatted()] if address.details else [])
        # Nothing showed that the caller meant to drop the first, and a person may not read back.
        turn.causes = set() if heard.by_bot or "disowned" in turn.causes else {"switched"}
    answered = _values(ledger.mentions)
    if not (heard.told == "agent" and _is_in_passing(turn.claims, ledger.mentions)):
        _apply(ledger, turn.claims)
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


def _values(mentions: Sequence[Mention]) -> set[tuple[str, str, bool]]:
    return {(m.label, m.value, m.stance == "denied") for m in mentions if m.is_claim}


def _correcting(frame: Frame) -> float:
    return frame.acts.get("no", 0) + frame.acts.get("disown", 0)


def _is_in_passing(said: Sequence[Claim], mentions: Sequence[Mention]) -> bool:
    """An agent's one name or number that bears on nothing said so far, such as the firm's own."""
    labels = {claim.mention.label for claim in said if claim.mention.is_claim}
    return len(labels) == 1 and labels.isdisjoint({PLACE, *(m.label for m in mentions)})


def _signals(turn: _Turn, changed: bool) -> Signals:
    frame, old = turn.frame, turn.before.signals
    if not any(mention.is_claim for mention in turn.ledger.mentions):
        return Signals(overlooked=max(old.overlooked, round(frame.overlooked, 3)))
    passed_over = [frame.overlooked, *(claim.mention.chance for claim in turn.dropped)]
    correcting = _correcting(frame)
    is_correction = frame.act in ("no", "disown")
    doubtful = [1 - claim.mention.chance for claim in turn.callers if changed]
    return Signals(
        round(max(old.overlooked, *passed_over), 3),
        round(max([old.mismarked, *doubtful]), 3),
        round(max(old.mistaken_act, 1 - correcting if is_correction else correcting), 3),
        old.corrected or is_correction or bool(turn.ledger.replaced),
        old.bare_no or (is_correction and all(c.sign == "denied" for c in turn.callers)),
    )
