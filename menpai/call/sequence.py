"""Labels that follow from a mark's neighbours in one breath, by the address hierarchy."""

from collections.abc import Sequence

from address_models.tagger.frames import Marked
from menpai.call.comparing import core
from menpai.gazetteer.table import LEVELS
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, to_digits

# A second of these, straight after the first, lies inside it.
_INSIDE = {"road": "subroad", "poi": "subpoi", "community": "village_group"}
# A road's number that follows one of these is that one's own.
_NUMBER_OF = {"subroad": "subroadno", "poi": "houseno", "subpoi": "houseno"}
_LEAST_SHARED = 2


def in_sequence(text: str, marks: Sequence[Marked]) -> list[Marked]:
    done: list[Marked] = []
    for mark in marks:
        if mark.sign == "stated" and cue("<sub_number>").fullmatch(_words(text, mark)):
            mark = mark._replace(sign="continued")
        last = done[-1] if done else None
        is_next = last and not any(map(str.isalnum, text[last.end : mark.start]))
        if not (last and is_next and last.sign == mark.sign == "stated"):
            done.append(mark)
        elif _stresses(text, mark, last):
            continue
        elif mark.label == last.label == "roomno" and _is_a_stair(text, last, mark):
            done[-1:] = [last._replace(label="cellno"), mark]
        elif mark.label == "poi" and last.label in LEVELS and _is_below_them(done[:-1], last):
            # 凉都大道120号六盘水市第三中学
            done[-1] = mark._replace(start=last.start)
        elif mark.label == last.label == "subroad" and not _is_said_again(text, mark, last):
            done[-1] = mark._replace(start=last.start)
        else:
            done.append(mark._replace(label=_label(text, mark, done)))
    return done


def _words(text: str, mark: Marked) -> str:
    return text[mark.start : mark.end]


def _stresses(text: str, mark: Marked, last: Marked) -> bool:
    """Whether it is one number in a second wording: 四百一十，四幺零."""
    mine, theirs = _words(text, mark), _words(text, last)
    is_number = mark.label in DEFAULT_SUFFIXES and last.label in DEFAULT_SUFFIXES
    return is_number and not theirs.startswith(mine) and to_digits(mine) == core(to_digits(theirs))


def _is_a_stair(text: str, first: Marked, room: Marked) -> bool:
    """Whether a 号 is a stair within a building, as in 38幢104号501."""
    is_plate = _words(text, first).endswith(DEFAULT_SUFFIXES["roadno"])
    return is_plate and first.end == room.start and _words(text, first) != _words(text, room)


def _is_below_them(earlier: Sequence[Marked], division: Marked) -> bool:
    is_again = any(mark.label == division.label for mark in earlier)
    return is_again and earlier[-1].label in ("road", "roadno")


def _is_said_again(text: str, mark: Marked, last: Marked) -> bool:
    mine, theirs = _words(text, mark), _words(text, last)
    return (
        len(set(mine) & set(theirs)) >= _LEAST_SHARED or len(mine) == len(theirs) == _LEAST_SHARED
    )


def _label(text: str, mark: Marked, earlier: Sequence[Marked]) -> str:
    last = earlier[-1]
    if mark.label == last.label and mark.label in _INSIDE:
        return mark.label if _is_said_again(text, mark, last) else _INSIDE[mark.label]
    is_bare = to_digits(_words(text, mark)).isdigit() and len(to_digits(_words(text, mark))) > 2
    if mark.label == last.label == "subroadno" and is_bare:
        return "roomno"
    has_one = last.label == "subroad" or any(m.label == "roadno" for m in earlier)
    return (
        _NUMBER_OF.get(last.label, mark.label) if mark.label == "roadno" and has_one else mark.label
    )
