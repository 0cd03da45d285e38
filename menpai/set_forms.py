"""Set forms that both models cut wrongly, and whose wording leaves no doubt."""

from address_models.labels import Span
from menpai.gazetteer.listed import listed
from menpai.language import cue
from menpai.spans import overlap

_FORMS = (
    ("roadno", "(?<!<numeral>)<numeral>+号(?:<sub_number>|院)"),
    ("floorno", "(?:地下|负|[Bb](?=[1-5][层Ff]))<numeral>+[层楼Ff]"),
    ("floorno", "(?<![0-9A-Za-z-])[0-9]{1,3}[Ff](?![A-Za-z座栋幢区室])"),
    # A wing, as in 东楼 and 南3楼. 万达广场西3楼 may be a floor, and stays as it was written.
    ("houseno", "(?<=[号学院厦场店])[东西南北]<numeral>{0,2}楼"),
    # In Chongqing and Sichuan, 3栋12-5 is door 5 on floor 12.
    (
        "roomno",
        "(?:(?<=[栋幢座元])|(?<=号楼))<numeral>{1,2}<dash><numeral>{1,2}"
        "(?![单楼层]|<numeral>|<dash>)[室号]?",
    ),
)


def set_forms(text: str) -> list[Span]:
    """No two of them overlap."""
    spans: list[Span] = []
    for label, pattern in _FORMS:
        for found in cue(pattern).finditer(text):
            form = Span(*found.span(), label)
            if not any(overlap(form, earlier) for earlier in spans):
                spans.append(form)
    for name in map(Span._make, listed().find(text)):
        # 文三路 is no road of its own in 文三路小学.
        if not any(overlap(name, form) for form in spans) and not cue(
            "<name_ending>|<road_suffix>|[一-龥]{1,2}<estate_suffix>"
            if name.label != "road"
            else "<name_ending>|<road_section>"
        ).match(text, name.end):
            spans.append(name)
    return sorted(spans)


def road_end(text: str, end: int) -> int:
    """Where a road's name that was cut at `end` really ends: 黄埔大道西 is not 黄埔大道."""
    direction = cue("<road_section>|(?<=大道)[东西南北中](?=<pause>|<numeral>+(?:号|$)|$)").match(
        text, end
    )
    return direction.end() if direction else end
