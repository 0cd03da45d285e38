"""Labelled text, and the label set of each paper in that paper's own order."""

from typing import Literal, NamedTuple, get_args

Speaker = Literal["agent", "caller"]
Sign = Literal["stated", "denied", "continued", "piece"]
Act = Literal["inform", "wait", "repeat", "none", "yes", "no", "disown", "cancel", "hand_over"]

SPEAKERS: tuple[Speaker, ...] = get_args(Speaker)
SIGNS: tuple[Sign, ...] = get_args(Sign)
# Of two acts in one turn, the later in this list counts.
ACTS: tuple[Act, ...] = get_args(Act)
# In place of a label, a sign, an act or a speaker that is not known.
UNKNOWN = "?"


class Span(NamedTuple):
    start: int
    end: int
    label: str


class Example(NamedTuple):
    text: str
    spans: tuple[Span, ...]


class Mark(NamedTuple):
    """A span with one of CALL_LABELS, and what it does to the call's address, if that is known."""

    start: int
    end: int
    label: str
    sign: Sign | None = "stated"


class Utterance(NamedTuple):
    """A turn of a dialogue, with as much as its corpus labels."""

    text: str
    # Every address-like span, as in Log-FGAER.
    spans: tuple[Span, ...] = ()
    # False where the corpus's tags were ill-formed or missing, so `spans` may not be all.
    well_formed: bool = False
    # What the model is told. `voices` is the truth, as spans, where it is not told.
    speaker: Speaker | None = None
    voices: tuple[Span, ...] = ()
    marks: tuple[Mark, ...] | None = None
    # Its act is one of these, if any are given.
    acts: tuple[Act, ...] = ()
    # Stretches that may hold any marks, or none. All else that `marks` leaves out is outside.
    unknown: tuple[Span, ...] = ()

    def can_judge(self, start: int, end: int) -> bool:
        """Whether its marks tell if one from `start` to `end` is right."""
        return not any(each.start <= start and end <= each.end for each in self.unknown)


Dialogue = list[Utterance]


# A label's index is its order ID in APLT's Table 1: the higher, the more general.
PARSER_LABELS = (
    "otherinfo", "redundant", "assist", "person", "roomno", "floorno", "cellno", "houseno",
    "subpoi", "poi", "subroadno", "roadno", "subroad", "road", "community", "town", "devzone",
    "district", "city", "province", "country",
)  # fmt: skip

# Log-FGAER's Table 5 from the top down. subroad, subroadno, roomno and person come from APLT.
TAGGER_HIERARCHY = (
    "province", "city", "district", "town", "road", "subroad", "devzone", "community",
    "village_group", "roadno", "subroadno", "poi", "subpoi", "houseno", "cellno", "floorno",
    "roomno", "person",
)  # fmt: skip

# These place one part relative to another, at any level, so the PSL rule leaves them out.
TAGGER_RELATIONS = ("intersection", "assist", "distance")
TAGGER_LABELS = TAGGER_HIERARCHY + TAGGER_RELATIONS

# The parts of the one address that a call is for, in written order.
ADDRESS_LABELS = (
    "province", "city", "district", "devzone", "town", "community", "village_group", "road",
    "roadno", "subroad", "subroadno", "poi", "subpoi", "houseno", "cellno", "floorno", "roomno",
)  # fmt: skip
# Another address, a landmark or instruction, the contact, a spelled character, a digit's place.
CALL_LABELS = (*ADDRESS_LABELS, "other", "note", "name", "phone", "char", "where")
