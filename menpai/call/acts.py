"""A turn while it is tracked, and what each of a caller's acts does to the evidence."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from msgspec.structs import replace

from address_models.labels import ADDRESS_LABELS, Act
from address_models.tagger.frames import Frame
from menpai.address import Address
from menpai.call import revising
from menpai.call.comparing import is_same
from menpai.call.fields import chosen, named_field
from menpai.call.gathered import Gathered
from menpai.call.ledger import CHARACTER, Ledger
from menpai.call.open_choices import without_offered
from menpai.call.understand import Heard
from menpai.call.weighing import in_a_correction, in_a_hedge, without_strays
from menpai.evidence import PLACE, Mention, Words
from menpai.gazetteer.names import stem
from menpai.gazetteer.table import LEVELS
from menpai.questions import Prompt
from menpai.result import WHOLE
from menpai.verdict import has_details

# The probability of a correction from which a turn may change a whole address.
_MAY_CORRECT = 0.2
_MAY_NOT_KNOW = 0.3


def correcting(frame: Frame) -> float:
    return frame.acts.get("no", 0) + frame.acts.get("disown", 0)


class Tracking:
    """`prompt` is the engine's question, if that is what the turn answers."""

    def __init__(
        self, before: Gathered, address: Address, prompt: Prompt | None, heard: Heard
    ) -> None:
        self.before, self.address, self.prompt = before, address, prompt
        self.frame = frame = heard.frame
        self.heard, self.turn = heard.claims, heard.turn
        own = [c for c in self.heard if c.mention.label in (PLACE, CHARACTER, *ADDRESS_LABELS)]
        is_settled = has_details(address) and frame.act not in ("no", "disown")
        self.claims, self.dropped = without_strays(own, frame, before)
        places = [claim for claim in self.heard if claim.mention.label == "where"]
        if frame.act == "no":
            self.claims = in_a_correction(self.claims, before, has_a_place=bool(places))
        elif frame.acts.get("none", 0) >= _MAY_NOT_KNOW:
            self.claims = in_a_hedge(self.claims)
        self.callers = [c for c in self.claims if c.mention.is_claim and not c.mention.is_hearsay]
        self.offered = before.offered
        self.causes = set(before.causes)
        self.others, self.vouched = before.others, before.vouched
        # The bot reads every change back. A person may not, so beside one it takes a correction.
        free = heard.by_bot or not is_settled or correcting(frame) >= _MAY_CORRECT
        self.ledger = Ledger(before.mentions, [*self.claims, *places], frame.act == "no", free)

    def agree(self) -> None:
        """To the agent's words, or to those of the bot's question."""
        if self.prompt:
            self.causes -= {"refused", "disowned"} if self.prompt.kind == "mend" else set()
            agreed = [p for p in self.address.parts if (p.label, p.value) in self.prompt.covers]
            self.ledger.mentions = list(
                revising.confirmed(self.before.mentions, self.address, agreed)
            )
            # A mark that was passed over may have been a change.
            is_all = all(p in agreed for p in self.address.parts if p.value) and not self.dropped
            if self.prompt.kind == "check" and self.prompt.field == WHOLE and is_all:
                self.vouched = self.address.formatted()
                self.causes.clear()
            return
        if self.offered and "disowned" in self.causes:
            read = [claim.mention for claim in self.offered]
            unread = [m for m in self.before.mentions if not any(is_same(m, r) for r in read)]
            self.ledger.withdraw([m for m in unread if m.label != PLACE])
        # A yes picks neither of two places.
        meant = without_offered(tuple(c.mention for c in self.offered if c.sign != "denied"))
        for claim in (claim for claim in self.offered if claim.mention in meant):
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
        is_overruled = any(part.cause == "other_county" for part in self.address.parts)
        is_of_places = all(claim.mention.label == PLACE for claim in self.claims)
        self.ledger.disputes_county = is_overruled and is_of_places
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
        """Take out the part that the caller says there is none of, as in 没有单元."""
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
        if self.callers:
            return
        choices = self._choices()
        names = [[stem(m.value) for m in choice if m.label == PLACE] for choice in choices]
        if choices and (at := chosen(self.frame.text, names)) is not None:
            self._pick(choices[at])
        elif self.prompt and "refused" in self.causes and named_field(self.frame.text):
            self.disagree()  # 哪里不对 / 门牌号

    def _rule_out(self) -> bool:
        """Whether a denial leaves one place of two, as 不是北京的 does."""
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


ACTS: Mapping[Act, Callable[[Tracking], None]] = {
    "yes": Tracking.agree,
    "no": Tracking.disagree,
    "none": Tracking.lack,
    "disown": Tracking.disown,
    "inform": Tracking.choose,
}
