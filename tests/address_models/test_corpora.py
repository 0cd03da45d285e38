import json

import pytest

from address_models.corpora import (
    CorpusError,
    read_addresses,
    read_dialogues,
    write_addresses,
    write_dialogues,
)
from address_models.holdout import unlike, untold
from address_models.labels import Example, Mark, Span, Utterance
from tests.address_models.turns import call, tagged

HANGZHOU = Example("杭州", (Span(0, 2, "city"),))
SAID = tagged("杭州", (0, 2, "city"))


def saved(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding))
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_addresses_with_a_run_of_digits_mixed_case_and_windows_line_ends(tmp_path, encoding):
    content = "浙 B-prov\r\n江\tI-prov\r\n12 B-subRoadno\r\n号 I-subroadno \r\n"
    spans = Span(0, 2, "province"), Span(2, 5, "subroadno")
    assert read_addresses(saved(tmp_path, "a.txt", content, encoding)) == [
        Example("浙江12号", spans)
    ]


def test_bioes_tags_and_what_is_outside_them(tmp_path):
    path = saved(tmp_path, "a.conll", "杭 B-city\n州 E-city\n电 O\n联 O\n旁 S-assist\n")
    spans = Span(0, 2, "city"), Span(2, 4, "redundant"), Span(4, 5, "assist")
    assert read_addresses(path) == [Example("杭州电联旁", spans)]


def test_files_joined_end_to_end_read_as_their_parts(tmp_path):
    path = saved(tmp_path, "a.txt", "\ufeff杭 B-city\n州 I-city\n\n" * 2)
    assert read_addresses(path) == [HANGZHOU] * 2


@pytest.mark.parametrize(
    "span", [[0.0, "2", "CITY "], {"start": 0, "end": 2, "label": "city", "x": 1}]
)
def test_a_span_in_json_is_a_list_or_an_object(tmp_path, span):
    row = {"text": "杭州", "chunks": [span], "turns": [{"text": "杭州", "entities": [span]}]}
    path = saved(tmp_path, "a.jsonl", json.dumps(row))
    assert (read_addresses(path), read_dialogues(path)) == ([HANGZHOU], [[SAID]])


def test_a_stutter_in_a_dialogue_gives_its_clean_part(tmp_path):
    path = saved(tmp_path, "a.tsv", "杭\2杭\2州\2州\tB-city\2B-city\2E-city\2E-city\n")
    assert read_dialogues(path) == [[Utterance("杭杭州州", (Span(1, 3, "city"),))]]


def test_an_entity_that_changes_its_label_is_ill_formed(tmp_path):
    ((turn,),) = read_dialogues(saved(tmp_path, "a.tsv", "杭\2州\tB-city\2E-town\n"))
    assert not turn.well_formed


def test_a_turn_that_was_never_labelled_is_told_from_one_with_no_entity(tmp_path):
    turns = [{"text": "在杭州", "entities": None}, {"text": "好", "entities": []}]
    path = saved(tmp_path, "a.jsonl", json.dumps({"turns": turns}))
    assert read_dialogues(path) == [[Utterance("在杭州"), tagged("好")]]


def one_turn(**more):
    return json.dumps({"turns": [{"text": "杭州", "entities": None, **more}]})


@pytest.mark.parametrize(
    ("named", "told"),
    [("agent", "agent"), ("Caller", "caller"), (None, None), ("客户", None), (1, None)],
)
def test_a_speaker_named_in_a_users_own_way_is_not_told(tmp_path, named, told):
    path = saved(tmp_path, "a.jsonl", one_turn(speaker=named))
    assert read_dialogues(path) == [[Utterance("杭州", speaker=told)]]


def test_a_marks_label_is_read_as_an_entitys_is(tmp_path):
    ((turn,),) = read_dialogues(
        saved(tmp_path, "a.jsonl", one_turn(marks=[[0, 2, "Prov", "denied"]]))
    )
    assert turn.marks == (Mark(0, 2, "province", "denied"),)


def test_json_keeps_every_kind_of_label_and_the_papers_format_entities_alone(tmp_path):
    voices = Span(0, 1, "agent"), Span(1, 2, "caller")
    whole = SAID._replace(voices=voices, marks=(Mark(0, 2, "other"),), acts=("inform", "yes"))
    dialogues = [[whole, Utterance("喂")], call("A: 您好", "C no: 不是{road-:文三路}")]
    write_dialogues(tmp_path / "a.jsonl", dialogues)
    assert read_dialogues(tmp_path / "a.jsonl") == dialogues
    write_dialogues(tmp_path / "a.tsv", [[whole]])
    assert read_dialogues(tmp_path / "a.tsv") == [[SAID]]


@pytest.mark.parametrize("name", ["a.tsv", "a.jsonl"])
def test_dialogues_are_read_as_they_were_written(tmp_path, name):
    spans = Span(2, 4, "city"), Span(4, 5, "cellno")
    dialogues = [[tagged(" 𠮷杭州二 ", *spans), tagged('"'), tagged("A: 喂")], [SAID]]
    write_dialogues(tmp_path / name, dialogues)
    assert read_dialogues(tmp_path / name) == dialogues


def test_addresses_are_read_as_they_were_written(tmp_path):
    addresses = [Example("杭州杭州12", (*HANGZHOU.spans, Span(2, 4, "city"), Span(4, 6, "roomno")))]
    write_addresses(tmp_path / "a.txt", addresses * 2)
    assert read_addresses(tmp_path / "a.txt") == addresses * 2


def address(text, *chunks):
    return "\n" + json.dumps({"text": text, "chunks": chunks})


@pytest.mark.parametrize(
    ("read", "name", "content", "cause"),
    [
        (read_addresses, "a", "杭 B-city\n州\n", "line 2: expected a token"),
        (read_addresses, "a", "杭 B-planet\n", "line 1: unknown tag"),
        (read_addresses, "a", "杭 city\n", "line 1: unknown tag"),
        (read_addresses, "a", "\n" + "杭 B-city\n" * 201, "line 2: .* an empty line must follow"),
        (read_addresses, "a.jsonl", address("杭州", [0, 2, "planet"]), "line 2: unknown label"),
        (read_addresses, "a.jsonl", address("杭州", [0, 3, "city"]), "line 2: span 0-3"),
        (read_addresses, "a.jsonl", address("杭州", [0, 2, "city"], [1, 2, "poi"]), "overlaps"),
        (read_addresses, "a.jsonl", address("杭州市", [0, 2, "city"]), "line 2: .* must cover"),
        (read_addresses, "a.jsonl", address("杭" * 201, [0, 201, "poi"]), "line 2: .* over 200"),
        (read_dialogues, "a", "\n杭\2州\tO\n", "line 2: expected characters"),
        (read_dialogues, "a", "杭\tB-redundant\n", "line 1: unknown tag"),
        (read_dialogues, "a.jsonl", '{"turns": []}\n{"turns": [', "line 2: .*truncated"),
        (read_dialogues, "a.jsonl", '{"turns": [{"text": "喂"}]}', "line 1: .*`entities`"),
        (read_dialogues, "a.jsonl", one_turn(marks=[[0, 3, "city", "stated"]]), "line 1: span 0-3"),
        (read_dialogues, "a.jsonl", one_turn(marks=[[0, 2, "assist", "stated"]]), "unknown label"),
        (read_dialogues, "a.jsonl", one_turn(marks=[[0, 2, "city", "-"]]), "line 1: .*'-'"),
        (read_dialogues, "a.jsonl", one_turn(acts=["maybe"]), "line 1: .*'maybe'"),
        (read_dialogues, "a.jsonl", one_turn(voices=[[1, 3, "agent"]]), "line 1: span 1-3"),
        (read_dialogues, "a", "\n\n", "empty"),
    ],
    ids=lambda value: ascii(value)[:30] if isinstance(value, str) else None,
)
def test_a_broken_corpus_names_the_place(tmp_path, read, name, content, cause):
    with pytest.raises(CorpusError, match=cause):
        read(saved(tmp_path, name, content))


def test_a_held_out_address_is_known_with_its_numbers_masked_or_its_suffixes_dropped():
    texts = [
        "浙江省杭州市西湖区文三路00号",
        "浙江杭州西湖文三路8号3栋",
        "浙江省杭州市江干区凯旋路8号",
    ]
    assert unlike(texts, ["浙江省杭州市西湖区文三路126号"]) == [False, False, True]
    assert unlike(texts, []) == [True] * 3 and unlike([], texts) == []


def test_an_address_is_told_if_one_dialogue_holds_all_its_names():
    spans = Span(0, 3, "road"), Span(3, 6, "poi")
    told, apart = Example("文三路翠竹苑", spans), Example("文三路青禾苑", spans)
    dialogues = [[tagged("在文三路"), tagged("翠竹，苑")], [tagged("青禾苑")]]
    assert untold([told, apart, HANGZHOU], dialogues) == [apart, HANGZHOU]
