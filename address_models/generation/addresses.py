"""The ontology: labelled addresses, moved all over China and given real numbers."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from address_models.generation.numbers import INDOORS, NUMBERED, door, number
from address_models.generation.pieces import UNSURE, Piece
from address_models.labels import TAGGER_LABELS, TAGGER_RELATIONS, Example

# For each division level, the names that one real place goes by.
Place = Mapping[str, Sequence[str]]

DIVISIONS = ("province", "city", "district", "town")
# The dialogue corpora lack these labels of APLT's.
AS_IN_DIALOGUES = {"subroad": "road", "subroadno": "roadno", "person": "subpoi"}
_GROUP = re.compile(r"[\d一二三四五六七八九十]+[组队社]")
_ROAD = re.compile("..+(?:路|街|大道|巷|胡同)")
_MASKED = re.compile("(?<![0-9])0+(?![0-9])|A+")
_PLAIN_NUMBER = re.compile("[0-9]+(?=[一-鿿]*$)")
_CHANCE_OF_MOVING, _CHANCE_OF_A_LISTED_NAME, _CHANCE_OF_A_NEW_DOOR = 0.5, 0.12, 0.45
# The parser's labels have errors, so however many they are, they must not swamp the others.
_SHARE_OF_THE_PARSED = 0.15


class Addresses:
    def __init__(
        self,
        labelled: Sequence[Example],
        parsed: Sequence[Example],
        places: Sequence[Place],
        names: Sequence[str] = (),
    ) -> None:
        """APLT labelled those in `parsed`. `names` are those of roads, estates and buildings."""
        self._labelled = [parts for parts in map(_parts, labelled) if parts]
        self._parsed = [parts for parts in map(_parts, parsed) if parts]
        self._all = self._labelled + self._parsed
        self._places = places
        self._names = {
            "road": [name for name in names if _ROAD.fullmatch(name)],
            "poi": [name for name in names if len(name) > 3 and not _ROAD.match(name)],
        }
        self._landmarks = [part for parts in self._all for part in parts if part.label == "poi"]

    def __len__(self) -> int:
        return len(self._all)

    def texts(self) -> list[str]:
        return [part.text for parts in self._all for part in parts]

    def draw(self, rng: Random) -> list[Piece]:
        pool = self._parsed if rng.random() < _SHARE_OF_THE_PARSED else self._labelled
        parts = [self._varied(part, rng) for part in rng.choice(pool or self._all)]
        if rng.random() < _CHANCE_OF_MOVING:
            parts = self._moved(parts, rng)
        return _with_a_new_door(parts, rng) if rng.random() < _CHANCE_OF_A_NEW_DOOR else parts

    def division(self, level: str, rng: Random) -> Piece:
        """A division at `level`, or the lowest one of a place that lacks that level."""
        place = rng.choice(self._places)
        level = level if level in place else [*place][-1]
        return Piece(rng.choice(place[level]), level)

    def landmark(self, rng: Random) -> list[Piece]:
        return [self._varied(rng.choice(self._landmarks), rng)] if self._landmarks else []

    def _varied(self, part: Piece, rng: Random) -> Piece:
        def unmask(found: re.Match[str]) -> str:
            alphabet = "123456789" if found[0][0] == "0" else "AABBCDEF"
            return "".join(rng.choices(alphabet, k=len(found[0])))

        listed = self._names.get(part.label or "")
        if listed and rng.random() < _CHANCE_OF_A_LISTED_NAME:
            return part._replace(text=rng.choice(listed))
        # The public corpora's numbers were masked or scrambled for privacy.
        if part.label in NUMBERED and _PLAIN_NUMBER.match(part.text):
            likely = _PLAIN_NUMBER.match(number(str(part.label), rng).text)
            if likely and rng.random() < 0.8:
                return part._replace(text=_PLAIN_NUMBER.sub(likely[0], part.text))
        return part._replace(text=_MASKED.sub(unmask, part.text))

    def _moved(self, parts: list[Piece], rng: Random) -> list[Piece]:
        place = rng.choice(self._places)
        said = {part.label for part in parts}
        levels = [level for level in place if rng.random() < (0.9 if level in said else 0.25)]
        below = [part for part in parts if part.label not in DIVISIONS]
        return [Piece(rng.choice(place[level]), level) for level in levels] + below or parts


def _parts(address: Example) -> list[Piece]:
    """The labelled parts, with what joins two roads or two numbers."""
    parts: list[Piece] = []
    for start, end, label in address.spans:
        text = "".join(address.text[start:end].split())
        if label == "road" and _GROUP.fullmatch(text):
            label = "village_group"
        role = label if label in ("subroad", "subroadno") else None
        label = AS_IN_DIALOGUES.get(label, label)
        # To a call, a second road or estate may be a landmark, and 对面 makes one of the first.
        is_second = not role and label in ("road", "poi") and label in (p.label for p in parts)
        role = UNSURE if is_second or label in TAGGER_RELATIONS else role
        if parts and text in ("-", "与", "和"):
            parts.append(Piece(text))
        elif label in TAGGER_LABELS and text:
            parts.append(Piece(text, label, role=role))
    return parts


def _with_a_new_door(parts: list[Piece], rng: Random) -> list[Piece]:
    first = next((i for i, part in enumerate(parts) if part.label in INDOORS), len(parts))
    above = parts[first - 1].label if first else None
    if above == "community":
        levels = rng.choice([["village_group"], ["roadno"], ["village_group", "roadno"]])
        return parts[:first] + [number(level, rng) for level in levels]
    if above == "road":
        lane = [
            Piece(f"{rng.randint(1, 999)}弄", "roadno"),
            Piece(f"{rng.randint(1, 60)}号", "houseno"),
        ]
        added = [*lane, number("roomno", rng)] if rng.random() < 0.2 else [number("roadno", rng)]
        return parts[:first] + added
    return parts[:first] + door(rng) if above in ("poi", "subpoi", "roadno") else parts
