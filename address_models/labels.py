"""Labelled text, and the label set of each paper in that paper's own order."""

from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    label: str


class Example(NamedTuple):
    text: str
    spans: tuple[Span, ...]
    # False where the corpus's tags were ill-formed or missing, so `spans` may not be all.
    well_formed: bool = True


Dialogue = list[Example]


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
