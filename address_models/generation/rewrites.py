"""Whether a rewrite keeps its labels true. Slots and entities alike stand in braces."""

import re
from collections import Counter
from collections.abc import Sequence

from address_models.labels import Mark, Span, Utterance

_MARK = re.compile(r"\{([^{}]*)\}")
_SUFFIX = (
    "[省市区县州旗镇乡村组路街道巷弄号楼栋幢座层室房苑园]|单元|小区|社区|大[厦道街楼]|广场|花园"
)
# What would read as part of a name if it touched one.
_BEFORE = re.compile("[东南西北第A-Za-z]$")
_AFTER = re.compile(f"{_SUFFIX}|[东南西北中口A-Za-z]")
# A numeral alone is mostly part of a word, as in 一下.
_NUMERAL = "[零〇一幺二两三四五六七八九十百千]"
_NUMBER = re.compile(rf"\d+|{_NUMERAL}{{2,}}|{_NUMERAL}(?=[号楼栋幢座层室组弄米]|单元)")


def marked(turn: Utterance) -> str:
    text = re.sub("[{}]", " ", turn.text)
    for start, end, _ in reversed(turn.spans):
        text = f"{text[:start]}{{{text[start:end]}}}{text[end:]}"
    return text


def unmarked(text: str) -> str:
    return _MARK.sub(r"\1", text)


def realigned(turn: Utterance, rewrite: str) -> Utterance:
    """`rewrite`, which has no fault, with the labels of `turn`.

    Only entities are followed, so a turn with any other mark, or with two voices, loses those.
    """
    moved = {
        span[:2]: (mark.start() - 2 * index, mark.end() - 2 * index - 2)
        for index, (mark, span) in enumerate(zip(_MARK.finditer(rewrite), turn.spans, strict=True))
    }
    spans = tuple(Span(*moved[span[:2]], span.label) for span in turn.spans)
    marks = None
    if turn.marks is not None and all(mark[:2] in moved for mark in turn.marks):
        marks = tuple(Mark(*moved[mark[:2]], mark.label, mark.sign) for mark in turn.marks)
    return turn._replace(text=unmarked(rewrite), spans=spans, marks=marks, voices=())


def fault(original: Sequence[str], rewrite: Sequence[str]) -> str | None:
    """Why a rewrite of these sentences must be dropped, if it must."""
    pairs = list(zip(original, rewrite, strict=False))
    if len(rewrite) != len(original) or any(bool(old.strip()) != bool(new) for old, new in pairs):
        return "other number of sentences"
    # 杭州 outside braces would be an unlabelled mention of 杭州市.
    names = _MARK.findall("".join(original))
    stems = {re.sub(f"(?<=..)({_SUFFIX})$", "", name) for name in names}
    for old, new in pairs:
        if cause := _fault_in_marks(old, new) or _fault_in_words(old, new, stems):
            return cause
    if all(re.sub(r"\W", "", old) == re.sub(r"\W", "", new) for old, new in pairs):
        return "unchanged"
    return None


def _fault_in_marks(old: str, new: str) -> str | None:
    before, after = _MARK.findall(old), _MARK.findall(new)
    lost, added = Counter(before) - Counter(after), Counter(after) - Counter(before)
    if lost:
        return "entity altered" if added else "entity lost"
    if added:
        return "entity duplicated" if set(added) <= set(before) else "entity added"
    # Order alone tells the labels of equal texts apart, and slots are filled in order.
    return "entities reordered" if before != after else None


def _fault_in_words(old: str, new: str, stems: set[str]) -> str | None:
    old_parts, new_parts = _MARK.split(old)[::2], _MARK.split(new)[::2]
    old_words, new_words = "\n".join(old_parts), "\n".join(new_parts)
    if re.search("[{}]", new_words):
        return "entity altered"
    if _touching(new_parts) - _touching(old_parts):
        return "entity extended"
    if any(new_words.count(stem) > old_words.count(stem) for stem in stems):
        return "entity duplicated"
    if Counter(_NUMBER.findall(new_words)) - Counter(_NUMBER.findall(old_words)):
        return "number added"
    return None


def _touching(parts: Sequence[str]) -> set[tuple[int, str]]:
    """The bits of a name just outside each mark, given the text between the marks."""
    edges = [*map(_BEFORE.search, parts[:-1]), *map(_AFTER.match, parts[1:])]
    return {(index, found[0]) for index, found in enumerate(edges) if found}
