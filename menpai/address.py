"""An address as the engine holds it: parts in order, each with its evidence and its doubts."""

from dataclasses import dataclass, field

from menpai.evidence import Mention
from menpai.gazetteer.codes import as_choice
from menpai.gazetteer.table import LEVELS, Division
from menpai.result import ADDRESS_KEYS, CONTACT_KEYS, Cause, Field, Source

Gist = tuple[tuple[str | None, str | None], ...]

_SURE, _UNCONTESTED, _DOUBTED, _DENIED = 0.99, 0.9, 0.8, 0.3


@dataclass
class Part:
    """`label` is None for a word that only joins others, and `value` for an undecided level."""

    label: str | None
    value: str | None
    confidence: float
    evidence: tuple[Mention, ...] = ()
    source: Source = "said"
    verified: bool = False
    confirmed: bool = False
    cause: Cause | None = None
    alternatives: list[str] = field(default_factory=list)
    # In a call, APLT cut or labelled it otherwise than the tagger.
    disputed: bool = False
    # The real divisions that its alternatives stand for.
    choices: tuple[Division, ...] = ()

    @property
    def doubted(self) -> bool:
        return self.cause is not None

    def doubt(self, cause: Cause) -> None:
        """The first cause stands, and what was agreed to is past doubt."""
        if not self.confirmed:
            self.cause = self.cause or cause

    @property
    def denied(self) -> bool:
        return bool(self.evidence) and all(m.stance == "denied" for m in self.evidence)

    @property
    def _chance(self) -> float:
        if self.confirmed:
            return _SURE
        if not self.doubted:
            return min(self.confidence, _SURE)
        if self.denied:
            return min(self.confidence, _DENIED)
        # A guess that the gazetteer has and nothing disputes is seldom wrong.
        uncontested = self.verified and not self.alternatives
        return min(self.confidence, _UNCONTESTED if uncontested else _DOUBTED)

    def as_field(self) -> Field:
        first = self.evidence[0] if self.evidence else None
        return {
            "heard": first.heard or None if first else None,
            "turn": first.turn if first else None,
            "source": self.source,
            "verified": self.verified,
            "confirmed": self.confirmed,
            "confidence": round(self._chance, 2),
            "alternatives": list(self.alternatives),
            "choices": list(map(as_choice, self.choices)),
            "doubted": self.doubted,
            "spans": [
                {"turn": turn, "start": start, "end": end}
                for m in self.evidence
                if m.turn is not None or (m.speaker is None and not m.is_typed)
                for turn, start, end in m.words
            ],
        }


@dataclass
class Address:
    """`place` is the lowest division that is decided, and `candidates` those that tie below it."""

    parts: list[Part] = field(default_factory=list)
    place: Division | None = None
    candidates: list[Division] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    contact: dict[str, Part] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    # Of doubts that are about no one part.
    causes: list[Cause] = field(default_factory=list)
    # An agent's edits that are no part of the line: the blanks, and the note.
    unwritten: dict[str, Part] = field(default_factory=dict)

    @property
    def every_part(self) -> list[Part]:
        return [*self.parts, *self.contact.values(), *self.unwritten.values()]

    @property
    def doubted(self) -> bool:
        return bool(self.causes) or any(part.doubted for part in self.every_part)

    @property
    def details(self) -> list[Part]:
        """All that the gazetteer did not supply."""
        return [p for p in self.parts if p.value and not (p.label in LEVELS and p.verified)]

    def part(self, label: str) -> Part | None:
        return next((part for part in self.parts if part.label == label), None)

    def path_above(self, level: str) -> list[Division]:
        higher = LEVELS[: LEVELS.index(level)]
        path = self.place.path if self.place else ()
        return [d for d in path if d.level in higher and not d.serves_as(level)]

    def replace(self, label: str, new: Part | None) -> None:
        """Put `new` in the place of all that has this label, or else in its usual place."""
        if label in CONTACT_KEYS:
            self.contact.pop(label, None)
            self.contact |= {label: new} if new else {}
            return
        own_or_later = ADDRESS_KEYS[ADDRESS_KEYS.index(label) :]
        labels = [part.label for part in self.parts]
        later = (index for index, other in enumerate(labels) if other in own_or_later)
        place = labels.index(label) if label in labels else next(later, len(labels))
        self.parts = [part for part in self.parts if part.label != label]
        self.parts[place:place] = [new] if new else []

    def values(self) -> dict[str, str | None]:
        values: dict[str, str | None] = {}
        for part in self.parts:
            if part.label:
                values[part.label] = (values.get(part.label) or "") + (part.value or "") or None
        return values

    def gist(self) -> Gist:
        """The address without its evidence."""
        return tuple((part.label, part.value) for part in self.parts)

    def formatted(self) -> str:
        names = [part.value for part in self.parts if part.value]
        # A municipality is both the province and the city, and is written once.
        return "".join(names[1:] if self.place and self.place.path[0].is_own_city else names)
