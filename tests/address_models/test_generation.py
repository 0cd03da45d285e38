"""Generated dialogues. Each label has characters of its own, so a slipped label shows."""

import re
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from address_models.generation.addresses import Addresses
from address_models.generation.dialogues import Generator
from address_models.generation.filling import Telling
from address_models.generation.homophones import Homophones
from address_models.generation.noise import Noise
from address_models.generation.numbers import spoken
from address_models.generation.pieces import Line, Piece, speech, tagged_turn
from address_models.generation.templates import Template, shipped_templates
from address_models.labels import Example
from tests.address_models.turns import marks

# A name, its suffix, and a homophone of each of its characters.
NAMES = {
    "province": ("黔滇", "省", "钳巅"),
    "city": ("邯郸", "市", "涵耽"),
    "district": ("婺鄞", "区", "兀垠"),
    "town": ("濮甪", "镇", "璞麓"),
    "community": ("饕餮", "村", "韬帖"),
    "road": ("缥缈", "路", "瓢藐"),
    "poi": ("魑魅", "苑", "螭寐"),
}
RARE = "".join(name + alike for name, _, alike in NAMES.values())
NUMBER = "[0-9零一二三四五六七八九十百千幺两洞拐要腰妖个A-G诶必西弟]"
# Part of an entity may be cut off by the end of a turn.
SHAPES = {
    **{label: f"[{name}{alike}]{{0,2}}{end}?" for label, (name, end, alike) in NAMES.items()},
    "roadno": f"[甲乙]?({NUMBER}|[-杠刚号附之弄院])+",
    "village_group": f"{NUMBER}*[组队社]?",
    "houseno": f"[甲乙]?({NUMBER}|[-杠刚号附之弄院])*[栋动幢座楼]?",
    "cellno": f"{NUMBER}*单?元?",
    "floorno": f"{NUMBER}*[楼层]?",
    "roomno": f"{NUMBER}*(室|号?房?间?)",
    "assist": "斜?对?面|斜对|旁边|附近|隔壁|后面|门口",
}
DOOR = [Piece("8号", "roadno"), Piece("魑魅苑", "poi"), Piece("3栋", "houseno")]


def named(*labels):
    return [Piece("".join(NAMES[label][:2]), label) for label in labels]


def joined(pieces):
    return tagged_turn(Line("caller", pieces), told=True)


def address(*pieces):
    return Example(*joined(pieces)[:2])


DIVISIONS = named("province", "city", "district", "town")
URBAN = address(*DIVISIONS, *named("road"), *DOOR, Piece("电联", "redundant"))
RURAL = address(*DIVISIONS, *named("community"), Piece("五组", "road"))
PLACE = {label: [text, text[:2]] for text, label, *_ in DIVISIONS}
STREETS = [address(*named("road")), address(*named("road"), DOOR[0], DOOR[2])]
ADDRESSES = Addresses([URBAN, RURAL, *STREETS], [], [PLACE])
HOMOPHONES = Homophones([RARE])
SHIPPED = shipped_templates()
# These two slots are meant to put a name's characters outside any entity.
NAMING_NOTHING = [each for each in SHIPPED if not re.search("{region}|{spelling}", "".join(each))]
WORDLESS = [Template("", "{next}"), Template("{wrong}", "{last}"), Template("{all}", "{rest}")]
SEEDS, LEVELS = st.integers(0, 2**32), st.sampled_from([0, 1, 3])


class Fixed(Addresses):
    def draw(self, rng):
        return [*DIVISIONS, *DOOR]


FIXED = Fixed([URBAN], [], [PLACE])


def entities(turn):
    return [Piece(turn.text[start:end], label) for start, end, label in turn.spans]


def outside(turn):
    edges = [0, *(edge for span in turn.spans for edge in span[:2]), len(turn.text)]
    return [turn.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def marked(turn):
    text = turn.text
    for start, end, label in reversed(turn.spans):
        text = f"{text[:start]}<{label} {text[start:end]}>{text[end:]}"
    return text


def dialogues(count, templates=SHIPPED, level=1, addresses=ADDRESSES, chat=()):
    generator, rng = Generator(templates, addresses, HOMOPHONES, chat, level), Random(0)
    return [generator.dialogue(rng) for _ in range(count)]


def transcript(made):
    return "\n".join(marked(turn) for dialogue in made for turn in dialogue)


@settings(max_examples=400)
@given(SEEDS, LEVELS)
def test_every_label_stays_on_its_own_words(seed, level):
    dialogue = Generator(NAMING_NOTHING, ADDRESSES, HOMOPHONES, (), level).dialogue(Random(seed))
    assert any(turn.spans for turn in dialogue)
    for turn in dialogue:
        edges = [edge for span in turn.spans for edge in span[:2]]
        assert edges == sorted(edges) and all(edge <= len(turn.text) for edge in edges)
        for text, label, *_ in entities(turn):
            assert text and re.fullmatch(SHAPES[label], text), marked(turn)
        # A false start is one character, before the entity that it starts.
        *before, last = (re.sub(f"[^{RARE}]", "", words) for words in outside(turn))
        assert not last and all(len(words) <= bool(level) for words in before), marked(turn)


@settings(max_examples=200)
@given(SEEDS, LEVELS)
def test_no_part_of_a_number_is_left_outside_its_label(seed, level):
    for turn in Generator(WORDLESS, ADDRESSES, HOMOPHONES, (), level).dialogue(Random(seed)):
        words = re.sub("一下|信号", "", " ".join(outside(turn)))
        assert not re.search(f"(?![个诶]){NUMBER}|[号栋幢楼层室组]", words), marked(turn)


@given(SEEDS)
def test_with_no_noise_the_answers_tell_the_address_in_order(seed):
    generator = Generator([Template("哪里", "在{next}")], FIXED, HOMOPHONES, (), 0)
    dialogue = generator.dialogue(Random(seed))
    assert [part for turn in dialogue for part in entities(turn)] == [*DIVISIONS, *DOOR]
    assert set("".join(word for turn in dialogue for word in outside(turn))) == set("哪里在")


def noise(seed):
    return Noise(ADDRESSES, HOMOPHONES, 1, Random(seed))


@given(SEEDS)
def test_a_pause_is_outside_any_entity(seed):
    (pause,) = noise(seed).pause()
    assert pause.label is None and pause.text in speech()["pauses"]


@given(SEEDS)
def test_a_repeat_is_two_entities(seed):
    first, second = entities(joined(noise(seed).repeat(Piece("婺鄞区", "district"))))
    assert first in [Piece("婺鄞", "district"), second] and second == Piece("婺鄞区", "district")


@given(SEEDS)
def test_a_restart_leaves_its_false_start_outside(seed):
    turn = joined(noise(seed).restart(Piece("婺鄞区", "district")))
    assert re.fullmatch("婺[^<]*<district 婺鄞区>", marked(turn))


@given(SEEDS)
def test_an_insertion_is_outside_the_entity_that_it_delays(seed):
    turn = joined(noise(seed).insert(Piece("3栋", "houseno")))
    assert entities(turn) == [Piece("3栋", "houseno")]
    assert outside(turn)[0].strip("，") in speech()["insertions"]


@given(SEEDS)
def test_a_repair_is_a_mistake_and_then_the_right_entity(seed):
    turn = joined(noise(seed).repair(Piece("缥缈路", "road")))
    wrong, right = entities(turn)
    assert wrong.text in ("瓢缈路", "缥藐路", "瓢藐路") and wrong.label == "road"
    assert right == Piece("缥缈路", "road") and outside(turn)[1] in speech()["repairs"]


def test_a_road_number_that_loses_its_suffix_is_glued_to_the_buildings():
    heard = {marked(joined(noise(seed).applied([DOOR[0], DOOR[2]]))) for seed in range(2000)}
    assert "<houseno 83栋>" in heard


def test_a_same_sound_error_keeps_the_sound_or_follows_an_accent():
    homophones, rng = Homophones(["青清亲蓝兰南路露马"]), Random(0)
    heard = {homophones.misheard("A青蓝路", rng) for _ in range(400)}
    assert [set(column) for column in zip(*heard, strict=True)] == list(
        map(set, ["A", "青清亲", "蓝兰南", "路"])
    )


@pytest.mark.parametrize(
    ("written", "label", "said"),
    [
        ("1201", "roomno", {"幺二零幺", "要二零腰", "一千二百零一", "十二零一", "幺两洞幺"}),
        ("2栋", "houseno", {"两栋", "二栋", "二洞"}),
        ("120号", "roadno", {"一百二十号", "一百二号"}),
        ("888", "roomno", {"三个八", "八八八"}),
        ("5-2", "roadno", {"五杠二", "五刚二"}),
        ("A座", "houseno", {"A座", "诶座"}),
    ],
)
def test_the_ways_to_say_a_number(written, label, said):
    rng = Random(0)
    heard = {spoken(Piece(written, label), rng) for _ in range(1500)}
    assert {Piece(text, label) for text in said} <= heard


@pytest.fixture(scope="module")
def sample():
    return transcript(dialogues(3000, chat=["这个能开发票吗"]))


@pytest.mark.parametrize(
    "pattern",
    [
        pytest.param(r">，嗯，<", id="pause"),
        pytest.param(r"<(\w+) (\w\w)>，?<\1 \2[省市区镇]>", id="repeat"),
        pytest.param(r"缥，?<road 缥缈路>", id="restart"),
        pytest.param(r"你听得到吗，?<", id="insert"),
        pytest.param(r"<(\w+) \w+>啊不是<\1 \w+>", id="repair"),
        pytest.param(r"<poi 螭魅苑>", id="same sound"),
        pytest.param(r"<roomno \w*幺", id="spoken digits"),
        pytest.param(r"<houseno \d+>-<cellno \d+>-<roomno \d+>", id="dashes"),
        pytest.param(r"<floorno \w+>[^<]*<roomno [0零]\w", id="floor and room"),
        pytest.param(r"<roadno \w+号附\w号>", id="sub-number"),
        pytest.param(r"<roadno \d+弄><houseno \d+号>", id="lane"),
        pytest.param(r"<poi 魑魅>\n.+\n<poi 苑>", id="cut by the listener"),
        pytest.param(r"<(district|town) \w+>，(<(province|city|district) \w+>)+的", id="any order"),
        pytest.param(r"哪个字？?\n?(\w)\w的\1", id="spelling"),
        pytest.param(r"不是<(\w+) \w+>，是<\1 \w+>", id="wrong read-back"),
        pytest.param(r"<poi \w+><assist 对面>", id="landmark"),
        pytest.param(r"<village_group 五组>", id="rural"),
        pytest.param(r"尾号\d+", id="other numbers"),
        pytest.param(r"\n这个能开发票吗\n", id="no address"),
        pytest.param(r"哪个省？，?<province", id="both speakers"),
    ],
)
def test_what_callers_do_is_in_the_dialogues(sample, pattern):
    assert re.search(pattern, sample)


def test_what_is_no_part_of_an_address_and_masked_digits_are_never_said():
    masked = address(*named("road"), Piece("000号", "roadno"), Piece("电联", "redundant"))
    text = transcript(dialogues(50, WORDLESS, 0, Addresses([masked], [], [PLACE])))
    assert "电联" not in text and "<roadno 0" not in text
    assert len(set(re.findall(r"<roadno \d+号>", text))) > 10


def test_a_users_names_and_parsed_addresses_are_drawn():
    parsed = address(Piece("天一广场", "poi"))
    addresses = Addresses([URBAN], [parsed], [PLACE], ["枫林三路", "桂语山居"])
    text = transcript(dialogues(100, WORDLESS, 0, addresses))
    assert all(each in text for each in ("<road 枫林三路>", "<poi 桂语山居>", "<poi 天一广场>"))


def test_the_agent_may_be_the_one_who_says_the_address():
    (dialogue,) = dialogues(1, [Template("是{rest}吗", "对")], level=0)
    assert re.fullmatch("是<.+>吗\n对", transcript([dialogue]))


def exchange(question, answer):
    """The two turns of a template, once the address has been told as far as its estate."""
    rng = Random(0)
    telling = Telling([*DOOR], FIXED, Noise(FIXED, HOMOPHONES, 0, rng), rng)
    telling.exchange(Template("", "{roadno}{poi}"))
    return [tagged_turn(line, told=True) for line in telling.exchange(Template(question, answer))]


def signed(turn):
    return [mark[1:] for mark in marks(turn)]


def test_a_wrong_read_back_is_stated_by_the_agent_and_denied_by_the_caller():
    question, answer = exchange("是{wrong}吗", "不是{wrong}，是{last}")
    ((wrong, *_),) = marks(question)
    assert (question.speaker, signed(question), question.acts) == ("agent", [("poi", "stated")], ())
    assert marks(answer) == [(wrong, "poi", "denied"), ("魑魅苑", "poi", "stated")]
    assert (answer.speaker, answer.acts) == ("caller", ("no",))


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        ("{wrong}啊不{last}", [("poi", "stated"), ("poi", "stated")]),
        ("以前在{other}", [("other", "stated")]),
        ("在{landmark}对面", [("note", "stated")]),
        ("电话{phone}，单号{digits}", [("phone", "stated")]),
        ("{spelling}", [("char", "stated")]),
    ],
)
def test_a_slot_is_marked_as_what_it_is_to_the_call(answer, wanted):
    assert signed(exchange("还有呢", answer)[1]) == wanted


@pytest.mark.parametrize("question", ["是{other}吗", "是{name}吗"])
def test_a_turn_whose_marks_are_unsure_keeps_only_its_entities(question):
    turn, _ = exchange(question, "嗯")
    assert turn.marks is None and turn.well_formed


@pytest.mark.parametrize(
    ("question", "answer", "acts"),
    [
        ("几栋", "{houseno}", ("inform", "none")),
        ("{poi}是吧", "对，{houseno}", ("inform", "yes", "none")),
        ("还有呢", "是{other}", ("inform", "no", "disown")),
        ("{all}对吗", "嗯", ()),
    ],
)
def test_an_act_is_labelled_only_as_far_as_the_slots_tell(question, answer, acts):
    assert exchange(question, answer)[1].acts == acts


def test_a_number_may_be_the_whole_answer_to_a_question_that_names_its_level():
    def answer(seed):
        telling = Telling([DOOR[2]], FIXED, noise(seed), Random(seed))
        return marked(joined(telling.exchange(Template("几栋", "{houseno}"))[1].pieces))

    assert set(map(answer, range(100))) == {"<houseno 3>", "<houseno 3栋>"}


def test_the_rest_of_a_name_that_the_listener_cut_is_continued():
    made = dialogues(1000, WORDLESS[:1], addresses=FIXED)
    told = [[mark for turn in each for mark in marks(turn)] for each in made if each[0].speaker]
    cut = [pair for each in told for pair in pairwise(each) if pair[1][2] == "continued"]
    assert (("魑魅", "poi", "stated"), ("苑", "poi", "continued")) in cut
    assert all(first[1] == rest[1] for first, rest in cut)


@settings(max_examples=200)
@given(SEEDS, LEVELS)
def test_marks_lie_on_entities_and_every_character_has_a_speaker_or_a_voice(seed, level):
    for turn in Generator(SHIPPED, ADDRESSES, HOMOPHONES, (), level).dialogue(Random(seed)):
        assert {mark[:3] for mark in turn.marks or () if mark.label in SHAPES} <= set(turn.spans)
        voiced = "".join(turn.text[start:end] for start, end, _ in turn.voices)
        assert voiced == ("" if turn.speaker else turn.text)


def test_several_hundred_distinct_templates_ship_and_leave_no_slot_open(sample):
    assert len(set(SHIPPED)) == len(SHIPPED) >= 300 and "{" not in sample
