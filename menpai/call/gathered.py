"""All that a call's turns have given so far."""

from msgspec import Struct
from msgspec.structs import replace

from address_models.labels import Sign
from menpai.cleaning import Cleaned
from menpai.evidence import Evidence, Mention, Words
from menpai.result import Cause

# Doubts that come of what happened in the call, and are about no one part.
OF_A_CALL: tuple[Cause, ...] = (
    "refused", "disowned", "unapplied", "switched", "withdrawn", "unheard",
)  # fmt: skip


class Claim(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A mention, and what it does to the address."""

    mention: Mention
    sign: Sign = "stated"


class Signals(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The worst that the tagger's decisions have been, each as a probability, for the judge."""

    # That words which were passed over were part of the address.
    overlooked: float = 0
    # That a mark which changed the evidence was wrong.
    mismarked: float = 0
    # That a turn was, or was not, a correction, against what was decided.
    mistaken_act: float = 0
    # A part was taken from the midst of other talk.
    in_talk: bool = False


class Gathered(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    mentions: Evidence = ()
    contact: Evidence = ()
    # The caller's other addresses, written out.
    others: tuple[str, ...] = ()
    # What the agent last said of the address, which a yes would agree to.
    offered: tuple[Claim, ...] = ()
    causes: tuple[Cause, ...] = ()
    signals: Signals = Signals()
    # The address that the caller heard from the bot and agreed to, or that an agent vouched for.
    vouched: str | None = None
    # How many turns there were once this address had taken another's place.
    since: int = 0

    def as_given(self, turn: int, cleaned: Cleaned) -> "Gathered":
        """With that turn's mentions pointing into its text as it was before cleaning."""

        def traced(mention: Mention) -> Mention:
            words = tuple(
                Words(turn, *cleaned.given(w.start, w.end)) if w.turn == turn else w
                for w in mention.words
            )
            return mention if words == mention.words else replace(mention, sources=words)

        mentions, contact = (tuple(map(traced, each)) for each in (self.mentions, self.contact))
        offered = tuple(replace(claim, mention=traced(claim.mention)) for claim in self.offered)
        return replace(self, mentions=mentions, contact=contact, offered=offered)
