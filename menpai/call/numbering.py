"""Numbers whose role their own wording or the question settles, whatever the tagger made of it."""

from collections.abc import Iterator, Sequence

from address_models.tagger.runner import Tagged
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, label_by_suffix, to_digits
from menpai.set_forms import set_forms
from menpai.spans import overlap

_SETTLED = 0.95
_CHAINS = {
    3: ("houseno", "cellno", "roomno"),
    4: ("houseno", "cellno", "floorno", "roomno"),
}
_SHORTEST_ROOM = 3


def with_numbers(text: str, entities: Sequence[Tagged], asked: str | None) -> list[Tagged]:
    kept = [_completed(e, text) if e.label in DEFAULT_SUFFIXES else e for e in entities]
    kept = [e for e in kept if e.label not in DEFAULT_SUFFIXES or _is_house_number(e, text)]
    for number in (*_suffixed(text), *_named(text), *_chains(text), *_bare_answer(text, asked)):
        clashes = [e for e in kept if overlap(e, number)]
        # 三号楼 inside a longer name belongs to the name, and 负一楼 is better than 一楼.
        longer = [e for e in clashes if e.end - e.start > number.end - number.start]
        if not any(e.label == number.label or e.label not in DEFAULT_SUFFIXES for e in longer) or (
            any(cue("<dash>").search(text, e.start, e.end) for e in longer)
        ):
            kept = [e for e in kept if e not in clashes] + [number]
    for form in set_forms(text):
        kept = [rest for entity in kept for rest in outside(entity, form.start, form.end)]
        kept.append(Tagged(*form, _SETTLED))
    return sorted(kept)


def outside(entity: Tagged, start: int, end: int) -> list[Tagged]:
    """What is left of `entity` once a stretch of the text is taken from it."""
    sides = (
        entity._replace(end=min(entity.end, start)),
        entity._replace(start=max(entity.start, end)),
    )
    return [side for side in sides if side.start < side.end]


def _completed(entity: Tagged, text: str) -> Tagged:
    """Without a word that the tagger ran into the number, and labelled by its suffix."""
    lead_in = cue("(?:<filler>|<lead_in>)+(?=<number>)").match(text, entity.start, entity.end)
    start = lead_in.end() if lead_in else entity.start
    label = label_by_suffix(text[start : entity.end]) or entity.label
    return entity._replace(start=start, label=label)


def _is_house_number(entity: Tagged, text: str) -> bool:
    """As against a date, an amount, a code, a guess (一百多号) or a question (几栋)."""
    heard = text[entity.start : entity.end]
    return bool(
        cue("[0-9A-Z]").search(to_digits(heard))
        and not cue("[几哪多]").search(heard)
        and not cue("[多来几]号").match(text, entity.end)
        and not cue("<quantity_before>[是为]?$").search(
            text[max(0, entity.start - 5) : entity.start]
        )
        and not (cue("<quantity_after>").match(text, entity.end) and not label_by_suffix(heard))
    )


def _suffixed(text: str) -> Iterator[Tagged]:
    pattern = "(?<![哪那这每上下同第])(?<!<numeral>)<number>(?:[栋幢]|号楼|单元)"
    for found in cue(pattern).finditer(text):
        yield Tagged(*found.span(), label_by_suffix(found[0]) or "houseno", _SETTLED)


def _named(text: str) -> Iterator[Tagged]:
    """房号是八零二."""
    for label in ("houseno", "floorno", "roomno"):
        # The 栋 of 六栋1502 is a suffix, and names nothing that follows.
        name = f"(?<!<numeral>)<names_{label}>(?<=[号间层])"
        pattern = f"{name}(?:<lead_in>|应该)*(?P<said><number>)(?=<pause>|<filler>|$)"
        for found in cue(pattern).finditer(text):
            yield Tagged(*found.span("said"), label, _SETTLED)


def _chains(text: str) -> Iterator[Tagged]:
    """五杠二杠三零幺."""
    for chain in cue("(?<!<numeral>)<number>(?:<dash><numeral>+)+").finditer(text):
        links = list(cue("<number>").finditer(text, *chain.span()))
        if len(links) in _CHAINS and len(to_digits(links[0][0])) <= _SHORTEST_ROOM:
            for link, label in zip(links, _CHAINS[len(links)], strict=True):
                yield Tagged(*link.span(), label, _SETTLED)


def _bare_answer(text: str, asked: str | None) -> Iterator[Tagged]:
    """几单元？ 二。"""
    words = list(cue("(?:(?!<pause>|<filler>|[是在的]).)+").finditer(text))
    if asked in DEFAULT_SUFFIXES and len(words) == 1 and cue("<number>号?").fullmatch(words[0][0]):
        is_long = len(to_digits(words[0][0]).removesuffix("号")) >= _SHORTEST_ROOM
        indoors = asked in ("houseno", "cellno", "floorno")
        yield Tagged(*words[0].span(), "roomno" if indoors and is_long else asked, _SETTLED)
