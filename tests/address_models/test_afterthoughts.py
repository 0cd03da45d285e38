from random import Random

from address_models.generation.afterthoughts import afterthought
from address_models.generation.pieces import as_line, marked_turn
from tests.address_models.turns import call, marks

FIRST, SECOND, SHORT = (
    as_line(turn).pieces
    for turn in call(
        "A: {road:缥缈路}{poi:魑魅苑}{houseno:3栋}对吗",
        "A: 是{road:氤氲街}{roadno:9号}{roomno:602}",
        "A: {houseno:9栋}{cellno:1单元}{roomno:602}",
    )
)


def test_a_second_address_replaces_the_first_or_is_another_and_never_joins_it():
    rng, seen = Random(0), set()
    for _ in range(500):
        *before, added = (marked_turn(line, told=True) for line in afterthought(FIRST, SECOND, rng))
        assert [text for turn in before for text, *_ in marks(turn)] == ["缥缈路", "魑魅苑", "3栋"]
        assert "{" not in added.text
        seen.add((*added.acts, "氤氲街" in added.text, *(label for _, label, _ in marks(added))))
    assert seen == {
        ("disown", True, "road", "roadno", "roomno"),
        ("inform", True, "other"),
        ("inform", False, "name"),
        ("inform", False, "note"),
        ("inform", False),
    }


def test_a_door_alone_or_the_same_address_makes_no_drill():
    assert afterthought(FIRST, SHORT, Random(0)) == afterthought(FIRST, FIRST, Random(0)) == []
