"""All that a call's turns have given so far."""

from msgspec import Struct

from address_models.labels import Sign
from menpai.evidence import Evidence, Mention
from menpai.result import Cause

# Doubts that come of what the caller did, and are about no one part.
OF_A_CALL: tuple[Cause, ...] = ("refused", "disowned", "unapplied", "switched")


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
    corrected: bool = False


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
