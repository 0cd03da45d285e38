"""Characters that a caller spells by a word (文化的文) or by their parts (木子李)."""

from collections.abc import Iterator
from itertools import chain

from menpai.call.hearing.heard import Spelling
from menpai.characters import containing, parts, read_alike, sound_alike
from menpai.language import cue, cue_words
from menpai.spans import overlap

_OF = "(?:的那个|那个|的)"
_LONGEST_WORD = 4


def find_spellings(text: str) -> list[Spelling]:
    """In order, and no two overlap. A letter or a numeral may be spelled too."""
    found: list[Spelling] = []
    ways = (_by_description, _by_set_form, _by_counting, _by_word, _letters)
    for spelling in chain.from_iterable(way(text) for way in ways):
        if not any(overlap(spelling, earlier) for earlier in found):
            found.append(spelling)
    placed: list[Spelling] = []
    for spelling in sorted(found):
        placed.append(_in_its_sentence(spelling, text, placed[-1].end if placed else 0))
    return placed


def _by_description(text: str) -> Iterator[Spelling]:
    pattern = f"[带有]?(?P<how><description>){_OF}(?P<said>[一-鿿])(?=<after_spelling>)"
    for found in cue(pattern).finditer(text):
        # 两个人的房 describes nothing, so a count has to fit its character.
        if character := _described(found["how"], found["said"]):
            yield Spelling(*found.span(), character)


def _described(description: str, said: str) -> str:
    """The recogniser is as likely to mishear the character here as in the name."""
    named = (entry.split(":") for entry in cue_words("parts_by_name"))
    forms = next((forms for forms, name in named if name.startswith(description[:3])), "")
    is_count = description[1] in "个加"
    forms = forms or (description[-1] if is_count else description[0])
    if not set(forms).isdisjoint(parts(said)):
        return said
    others = (c for form in forms for c in containing(form) if read_alike(c, said))
    return next(others, "" if is_count else said)


def _by_set_form(text: str) -> Iterator[Spelling]:
    for form in cue_words("set_spelling"):
        start = text.find(form[:-1])
        end = start + len(form)
        if start >= 0 and sound_alike(text[end - 1 : end], form[-1]):
            again = cue(f"{_OF}{form[-1]}").match(text, end)
            yield Spelling(start, again.end() if again else end, form[-1])


def _by_counting(text: str) -> Iterator[Spelling]:
    """一二三四五六七的七."""
    for found in cue(f"(?<!<numeral>)[一幺]二三[四五六七八九十]*{_OF}(<numeral>)").finditer(text):
        yield Spelling(*found.span(), found[1])


def _by_word(text: str) -> Iterator[Spelling]:
    """The word outranks the character after it, since a recogniser gets whole words right."""
    pattern = f"(?<=[一-鿿]{{2}}){_OF}(?P<said>[一-鿿])(?=<after_spelling>)"
    for found in cue(pattern).finditer(text):
        reach = cue(f"[一-鿿]{{2,{_LONGEST_WORD}}}$").search(text[: found.start()])
        word = reach[0] if reach else ""
        index = word.rfind(found["said"])
        if index < 0:
            alike = (i for i in (-2, -1) if read_alike(word[i], found["said"]))
            index = next((len(word) + i for i in alike), -1)
        if index >= 0:
            start = found.start() - max(2, len(word) - index)
            clause = cue("(?:^|<pause>|是)([一-鿿]{3,4})$").search(text[: found.start()])
            whole = clause and not cue("是|<finished>").search(clause[1][:-2])
            yield Spelling(clause.start(1) if clause and whole else start, found.end(), word[index])


def _letters(text: str) -> Iterator[Spelling]:
    pattern = f"(?:[A-Za-z]{{2,}}|[A-Za-z]?[一-鿿]{{1,3}}?){_OF}(?P<said>[A-Za-z])(?=<gap>|不|$)"
    for found in cue(pattern).finditer(text):
        yield Spelling(*found.span(), found["said"].upper())


def _in_its_sentence(spelling: Spelling, text: str, earliest: int) -> Spelling:
    before = text[earliest : spelling.start]
    if denial := cue("(?:不是|(?:别|不要|不能)[写打弄记][成作]?)(?:那个)?$").search(before):
        return spelling._replace(start=earliest + denial.start(), denied=True)
    subject = cue("([一-鿿])字?(?:就?是(?:那个)?|<pause>)$").search(before)
    # The last character of a name before a pause is still the name's.
    apart = subject and not cue("[一-鿿]").match(before[subject.start() - 1 : subject.start()])
    is_subject = subject and (apart or "是" in subject[0])
    if subject and is_subject and sound_alike(subject[1], spelling.character):
        return spelling._replace(start=earliest + subject.start(), misheard=subject[1])
    return spelling
