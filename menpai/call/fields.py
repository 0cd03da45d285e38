"""Two closed lists that a reply may use: the names of fields, and the places in a choice."""

from collections.abc import Collection, Sequence

from menpai.language import cue

_NAMED = (
    "city", "district", "town", "community", "village_group", "road", "roadno", "poi", "houseno",
    "cellno", "floorno", "roomno", "name", "phone",
)  # fmt: skip


def named_field(text: str) -> str | None:
    """The one field that a reply names: the road for 路名不对. None if it names two."""
    named = [field for field in _NAMED if cue(f"<names_{field}>").search(text)]
    return named[0] if len(named) == 1 else None


def chosen(text: str, choices: Sequence[Collection[str]]) -> int | None:
    """By its place among them, or by a name that no other choice has."""
    places = (("<first_choice>", 0), ("<second_choice>", 1), ("<last_choice>", len(choices) - 1))
    picked = {index for words, index in places if cue(words).search(text)}
    for name in {name for names in choices for name in names if name in text}:
        if len(owners := [index for index, names in enumerate(choices) if name in names]) == 1:
            picked.update(owners)
    return picked.pop() if len(picked) == 1 else None
