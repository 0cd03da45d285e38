"""Plain text, with a speaker before each turn, and perhaps a heading above each call."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice, pairwise
from typing import Literal, NamedTuple

from menpai.io.files import File
from menpai.io.tables.reading import bare_name
from menpai.io.tables.rows import TOP_ROWS
from menpai.io.transcripts import parting, prefixes, tencent
from menpai.io.transcripts.calls import MOST_LINES, Fault, Transcript, Utterance, too_many_lines
from menpai.io.transcripts.facts import kind_of
from menpai.io.transcripts.times import DATE
from menpai.io.vocabulary import any_of, is_nothing
from menpai.limits import InputError

_RULE = re.compile(r"[-=*_—─━~]{3,}")
_FRAMED = re.compile(r"[-=*_—─━~]{2,}.{1,80}?[-=*_—─━~]{2,}|#{1,6} .+")
_BARE_DATE = re.compile(rf"({DATE})\s*(?:(?:星期|周).)?")
_FACT = re.compile(r"([^\W\d_][\w ]{0,19}?) ?[:：]\s*(.*?)\s*(?=[\s|，,；;][^\W\d_]{2,12}[:：]|$)")
_PERSON = re.compile(r"(\w{2,6}) ?[:：] ?([^\W\d]{0,3}[(（]?\d{3,8}[)）]?|[^\W\d]{2,3})")
_LONGEST_HEADING = 300


class _Line(NamedTuple):
    number: int
    text: str
    label: str | None
    # A `sure` line heads a call. A `ticket` and a `perhaps` may, and the second may also be said.
    kind: Literal["turn", "sure", "ticket", "perhaps", "other"]
    facts: dict[str, str]

    @property
    def shape(self) -> str:
        return self.label or self.text


@dataclass
class _Section:
    heading: list[_Line] = field(default_factory=list)
    # From the first turn on.
    body: list[_Line] = field(default_factory=list)
    noted: dict[str, str] = field(default_factory=dict)
    fault: str | None = None

    @property
    def facts(self) -> dict[str, str]:
        return {name: value for line in self.heading for name, value in line.facts.items()}

    def take_back_turns(self) -> None:
        """A name that speaks again was no fact of the heading."""
        labels = {line.label for line in self.body if line.label and line.kind == "other"}
        names = {label for label in labels if not prefixes.is_fact(label)}
        self.body[:0] = [line for line in self.heading if line.label in names]
        self.heading = [line for line in self.heading if line.label not in names]

    def lists_people(self, then: _Line) -> bool:
        """Whether its turns so far are only lines such as 坐席：8001, within the heading."""
        if not (self.heading and then.kind == "sure" and then.facts and 0 < len(self.body) <= 2):
            return False
        are_names = all(_PERSON.fullmatch(line.text) for line in self.body)
        return are_names and then.facts.keys().isdisjoint(self.facts)

    @property
    def opening(self) -> Utterance:
        texts = [line.text for line in self.body[:2]]
        return next(iter(_spoken(texts, {self.body[0].label or ""})), Utterance(""))


def fits(file: File) -> bool:
    top = [line.text for line in islice(file.lines(), TOP_ROWS)]
    return bool(prefixes.speakers_in(top)) or any(map(tencent.LINE.fullmatch, top))


def read(file: File) -> Iterator[Transcript | Fault]:
    top = prefixes.speakers_in(line.text for line in islice(file.lines(), TOP_ROWS))
    has_roles = sum(map(prefixes.is_speaker, top)) > 1
    for call in _calls(_sections(_line(*line, has_roles) for line in file.numbered_lines())):
        call.take_back_turns()
        place = f"{file.name}, line {(call.body or call.heading)[0].number}"
        facts = call.facts
        call_id = _take_id(facts)
        if len(call.body) > MOST_LINES:
            yield too_many_lines(place)
        elif call.fault:
            yield Fault(place, call.fault)
        elif call.body:
            said, remark = _without_footer(call.body)
            facts = call.noted | facts
            yield Transcript(said, call_id, None, place, remark=remark, facts=facts, is_timed=True)
        elif call_id:
            yield Fault(place, "no line of this call begins with a speaker")


def _take_id(facts: dict[str, str]) -> str | None:
    for kind in "id", "ticket":
        for name in facts:
            if any_of("headers", kind).fullmatch(bare_name(name)):
                return facts.pop(name).split()[0]
    return None


def _line(number: int, text: str, has_roles: bool) -> _Line:
    """Where the speakers have roles, another label is more likely a fact's than a name."""
    label, start, rest, _ = prefixes.split_prefix(text)
    if (label and prefixes.is_speaker(label)) or tencent.LINE.fullmatch(text):
        return _Line(number, text, label, "turn", {})
    inner = text.strip("-=*_—─━~#【】[] ")[:_LONGEST_HEADING]
    facts = {name: value for name, value in _FACT.findall(inner) if not is_nothing(value)}
    if day := _BARE_DATE.fullmatch(inner):
        facts = {"日期": day[1]}

    def names(kind: str) -> bool:
        return any(any_of("headers", kind).fullmatch(bare_name(name)) for name in facts)

    is_title = any_of("headers", "title").fullmatch(bare_name(inner))
    if _RULE.fullmatch(text) or is_title or day or names("id") or names("heading"):
        return _Line(number, text, label, "sure", facts)
    if names("ticket") or _FRAMED.fullmatch(text):
        return _Line(number, text, label, "ticket", facts)
    if any(map(kind_of, facts)):
        return _Line(number, text, label, "perhaps", facts)
    is_turn = (
        not (has_roles or prefixes.is_fact(label)) if label else start is not None and not rest
    )
    return _Line(number, text, label, "turn" if is_turn else "other", facts)


def _sections(lines: Iterator[_Line]) -> Iterator[_Section]:
    """Cut above each line that may head a call."""
    section = _Section()
    usual: set[str] = set()
    for line in lines:
        if section.lists_people(line):
            people = (each._replace(facts=dict(_FACT.findall(each.text))) for each in section.body)
            section = _Section([*section.heading, *people])
        if section.body and line.kind in ("sure", "ticket", "perhaps"):
            # Headings repeat the first one's shape, which may begin with any line.
            usual = usual or {each.shape for each in section.heading}
            above: list[_Line] = []
            while section.body[-1].kind == "other" and section.body[-1].shape in usual:
                above.append(section.body.pop())
            yield section
            section = _Section(above[::-1])
        lines_so_far = section.body if section.body or line.kind == "turn" else section.heading
        if len(lines_so_far) <= MOST_LINES:
            lines_so_far.append(line)
    yield section


def _calls(sections: Iterator[_Section]) -> Iterator[_Section]:
    call = next(sections)
    above = call.facts
    for section in sections:
        is_sure = any(line.kind == "sure" for line in section.heading)
        try:
            parts = is_sure
            if section.body:
                first = call.opening.text
                parts = parting.heading_parts(above, section.facts, is_sure, first, section.opening)
        except InputError as error:
            parts, call.fault = False, str(error)
        if parts:
            yield call
            call, above = section, section.facts
        elif len(call.body) <= MOST_LINES:
            for line in section.heading:
                if line.kind in ("sure", "ticket"):
                    call.noted |= line.facts
                elif line.shape not in (each.shape for each in call.heading[:TOP_ROWS]):
                    call.body.append(line)
            call.body += section.body
    if call.heading or call.body:
        yield call


def _without_footer(lines: list[_Line]) -> tuple[list[Utterance], str | None]:
    """The lines below the last speaker may be more of their words, or the company's address."""
    texts = [line.text for line in lines]
    speakers = prefixes.speakers_in(texts)
    last = max((i for i, line in enumerate(lines) if line.label in speakers), default=len(lines))
    if last < len(lines) and not prefixes.split_prefix(texts[last]).rest:
        last += 1
    gaps = [b.number - a.number for a, b in pairwise(lines)]
    usual = min(gaps[:last], default=1)
    for index in range(last + 1, len(lines)):
        if any_of("speakers", "footer").search(texts[index]):
            remark = f"line {lines[index].number} and those below it are left out, as a footer"
            return _spoken(texts[:index], speakers), remark
        if gaps[index - 1] > usual:
            apart = [Utterance(text, faint=True) for text in texts[index:]]
            return _spoken(texts[:index], speakers) + apart, None
    return _spoken(texts, speakers), None


def _spoken(texts: Sequence[str], speakers: set[str]) -> list[Utterance]:
    if timed := list(dropwhile(lambda text: not tencent.LINE.fullmatch(text), texts)):
        return tencent.result_lines("\n".join(timed))
    return list(prefixes.utterances(texts, speakers))
