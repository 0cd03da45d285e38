"""Question-and-answer templates: ours, a user's, and those found in labelled dialogues."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from address_models.corpora import CorpusError, read_text
from address_models.labels import TAGGER_LABELS, Dialogue, Example

SHIPPED = Path(__file__).parents[1] / "data" / "templates"
SLOT = re.compile(r"\{(\w*)\}")

ADDRESS_SLOTS = ("next", "rest", "last", "all", "wrong", "other", "landmark")
# These are filled with words that are no part of any address.
PLAIN_SLOTS = ("phone", "digits", "day", "name", "region", "spelling")
_SLOTS = {*TAGGER_LABELS, *ADDRESS_SLOTS, *PLAIN_SLOTS}


class Template(NamedTuple):
    question: str
    answer: str


def shipped_templates() -> list[Template]:
    return [each for path in sorted(SHIPPED.glob("*.yaml")) for each in read_templates(path)]


def read_templates(path: Path) -> list[Template]:
    """A YAML list of [question, answer] pairs."""
    try:
        templates = msgspec.yaml.decode(read_text(path), type=list[Template])
    except msgspec.DecodeError as error:
        reason = " ".join(str(error).split())
        raise CorpusError(f"{path}: expected a list of [question, answer]: {reason}") from error
    for number, template in enumerate(templates, 1):
        if unknown := sorted(set(SLOT.findall("".join(template))) - _SLOTS):
            raise CorpusError(f"{path}, template {number}: unknown slot {{{unknown[0]}}}")
    return templates


def extract_templates(dialogues: Iterable[Dialogue]) -> list[Template]:
    """Each pair of turns with its entities as slots. A dialogue starts with a question."""
    return list(dict.fromkeys(pair for dialogue in dialogues for pair in _pairs(dialogue)))


def _pairs(dialogue: Dialogue) -> Iterator[Template]:
    for question, answer in zip(dialogue[::2], dialogue[1::2], strict=False):
        # An ill-formed turn would leave part of a name in the template, unlabelled.
        if question.well_formed and answer.well_formed:
            yield Template(_with_slots(question), _with_slots(answer))


def _with_slots(turn: Example) -> str:
    text = re.sub("[{}]", " ", turn.text)
    for start, end, label in reversed(turn.spans):
        text = f"{text[:start]}{{{label}}}{text[end:]}"
    return text
