import pytest

from address_models.corpora import CorpusError
from address_models.generation.templates import Template, extract_templates, read_templates
from tests.address_models.turns import tagged


def read(folder, content, encoding="utf-8"):
    (folder / "own.yaml").write_bytes(content.encode(encoding))
    return read_templates(folder / "own.yaml")


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ('# 燃气\n- ["007", "在{district}"]\n', "utf-8"),
        ('- ["007", "在{district}"]\r\n\r\n', "gbk"),
        ('[["007", "在{district}"]]', "utf-8-sig"),
        ("- - 007\n  - 在{district} ", "utf-16"),
        ("- [007, 在｛district｝]", "utf-8"),
    ],
)
def test_a_users_file_as_people_write_it(tmp_path, content, encoding):
    assert read(tmp_path, content, encoding) == [Template("007", "在{district}")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('- ["哪", "{quxian}"]', "unknown slot {quxian}"),
        ('- ["哪", "{subroad}"]', "unknown slot {subroad}"),
        ('- ["哪", "{district"]', "a brace"),
        ('- ["哪", "{ district }"]', "a brace"),
        ('- ["哪", "{next}", "好"]', "each template is written"),
        ("- [哪, {next}]", "with those quotes"),
        ("- [哪, 在{next}]", "with those quotes"),
        ("- [“哪”，“在”]", "with those quotes"),
        ('- ["哪", "{next}"', "each template is written"),
    ],
)
def test_a_bad_template_names_its_line(tmp_path, line, cause):
    with pytest.raises(CorpusError) as caught:
        read(tmp_path, f'# 燃气\n- ["喂", "你好"]\n{line}\n- ["好", "好"]\n')
    assert "own.yaml, line 3: " in str(caught.value) and cause in str(caught.value)


@pytest.mark.parametrize(
    "content", ["", "问: 答", "- [\a, 答]", pytest.param("[" * 600, id="deep")]
)
def test_a_file_that_is_no_list_of_templates_is_refused(tmp_path, content):
    with pytest.raises(CorpusError, match=r"own\.yaml"):
        read(tmp_path, content)


def test_extraction_turns_entities_into_slots_and_skips_what_is_ill_formed():
    question = tagged("杭州{哪}", (0, 2, "city"))
    answer = tagged("西湖区的青禾巷", (0, 3, "district"), (4, 7, "subroad"))
    stutter = tagged("西西湖湖", (1, 3, "district"))._replace(well_formed=False)
    dialogues = [[question, answer, question, stutter, question], [question, answer]]
    assert extract_templates(dialogues) == [Template("{city} 哪 ", "{district}的{road}")]
