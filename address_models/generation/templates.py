"""Question-and-answer templates: ours, a user's, and those found in labelled dialogues."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml  # type: ignore[import-untyped]

from address_models.corpora import CorpusError, read_text
from address_models.generation.addresses import AS_IN_DIALOGUES
from address_models.generation.pieces import Piece
from address_models.labels import TAGGER_LABELS, Dialogue, Utterance

SHIPPED = Path(__file__).parents[1] / "data" / "templates"
SLOT = re.compile(r"\{(\w*)\}")

ADDRESS_SLOTS = ("next", "rest", "last", "all", "wrong", "other", "landmark")
# These are filled with words that are no part of any address.
PLAIN_SLOTS = ("phone", "digits", "day", "name", "region", "spelling")
_SLOTS = {*TAGGER_LABELS, *ADDRESS_SLOTS, *PLAIN_SLOTS}.difference(AS_IN_DIALOGUES)
_SHAPE = 'each template is written - ["question", "answer"], with those quotes'
# As a Chinese keyboard types them.
_BRACES = str.maketrans("｛｝", "{}")


class Template(NamedTuple):
    question: str
    answer: str


def shipped_templates() -> list[Template]:
    return [each for path in sorted(SHIPPED.glob("*.yaml")) for each in read_templates(path)]


def read_templates(path: Path) -> list[Template]:
    """A YAML list of [question, answer] pairs."""
    try:
        # Nodes keep their lines, and leave `no` and `007` as text.
        root = yaml.compose(read_text(path))
    except yaml.MarkedYAMLError as error:
        place = _place(path, error.context_mark or error.problem_mark)
        raise CorpusError(f"{place}: {error.problem}; {_SHAPE}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise CorpusError(f"{path}: not YAML: {' '.join(str(error).split())}") from error
    if not isinstance(root, yaml.SequenceNode):
        raise CorpusError(f"{_place(path, root.start_mark) if root else path}: {_SHAPE}")
    return [_template(_place(path, node.start_mark), node) for node in root.value]


def _place(path: Path, mark: yaml.Mark) -> str:
    return f"{path}, line {mark.line + 1}"


def _template(place: str, node: yaml.Node) -> Template:
    parts = node.value if isinstance(node, yaml.SequenceNode) else []
    if len(parts) != 2 or not all(isinstance(part, yaml.ScalarNode) for part in parts):
        raise CorpusError(f"{place}: {_SHAPE}")
    template = Template(*(part.value.translate(_BRACES).strip() for part in parts))
    for line in template:
        if unknown := [slot for slot in SLOT.findall(line) if slot not in _SLOTS]:
            raise CorpusError(f"{place}: unknown slot {{{unknown[0]}}}")
        if re.search("[{}]", SLOT.sub("", line)):
            raise CorpusError(f"{place}: a brace that is no part of a slot such as {{next}}")
    return template


def extract_templates(dialogues: Iterable[Dialogue]) -> list[Template]:
    """Each pair of turns with its entities as slots. A dialogue starts with a question."""
    return list(dict.fromkeys(pair for dialogue in dialogues for pair in _pairs(dialogue)))


def _pairs(dialogue: Dialogue) -> Iterator[Template]:
    for question, answer in zip(dialogue[::2], dialogue[1::2], strict=False):
        # An ill-formed turn would leave part of a name in the template, unlabelled.
        if question.well_formed and answer.well_formed:
            yield Template(_with_slots(question), _with_slots(answer))


def _with_slots(turn: Utterance) -> str:
    text = re.sub("[{}]", " ", turn.text)
    for start, end, label in reversed(turn.spans):
        text = f"{text[:start]}{{{AS_IN_DIALOGUES.get(label, label)}}}{text[end:]}"
    return text


def filled(wording: str, slots: Mapping[str, Sequence[Piece]]) -> list[Piece]:
    words = enumerate(SLOT.split(wording))
    return [piece for at, text in words for piece in (slots[text] if at % 2 else [Piece(text)])]
