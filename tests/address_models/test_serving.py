"""The exported models, as the engine finds and runs them."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from address_models.onnx_model import SHIPPED, ModelError
from address_models.parser.runner import Parser
from address_models.tagger.runner import Tagger
from menpai import models
from tests.running import menpai

PARTS = ["浙江省", "杭州", "西湖区", "文三路", "126号", "翠竹苑", "3栋", "B座", "-", " ", "𠮷"]
SERVE = """
import sys
import menpai, menpai_cli.main, menpai_db.service
menpai.parse_many(["杭州市文三路8号"])
assert menpai.Call().hear("我在杭州市西湖区", speaker="caller")["turns"]
print(*{name.partition(".")[0] for name in sys.modules})
"""


def test_the_shipped_models_fit_in_60_mb_and_hold_no_path():
    files = [(SHIPPED / name).read_bytes() for name in ("tagger.onnx", "parser.onnx")]
    assert sum(map(len, files)) <= 60_000_000
    assert not any(b"site-packages" in file or b'.py"' in file for file in files)


def test_serving_imports_neither_paddle_nor_pytorch():
    imported = set(subprocess.check_output([sys.executable, "-c", SERVE], text=True).split())
    assert "onnxruntime" in imported and not imported & {"paddle", "paddlenlp", "torch"}


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=6).map("".join), max_size=8))
def test_many_addresses_parse_as_each_does_alone(texts):
    parser = models.parser()
    assert parser.parse_many(texts) == [parser.parse(text) for text in texts]


def test_so_do_more_addresses_of_one_length_than_a_batch_holds():
    parser = models.parser()
    texts = [f"{city}市{'文三路翠竹苑' * 15}" for city in ("杭州", "宁波", "长沙", "拉萨")] * 3
    assert parser.parse_many(texts) == [parser.parse(text) for text in texts]


def test_a_file_that_is_not_the_model_asked_for_is_named(tmp_path):
    (cut := tmp_path / "parser.onnx").write_bytes((SHIPPED / "parser.onnx").read_bytes()[:999])
    with pytest.raises(ModelError, match="cut short"):
        Parser(cut)
    with pytest.raises(ModelError, match=r"parser\.onnx: not a tagger"):
        Tagger(SHIPPED / "parser.onnx")


def test_the_first_folder_that_has_a_model_gives_it(own_models, tmp_path):
    for folder, name in (("a", "parser.onnx"), ("b", "parser.onnx"), ("b", "tagger.onnx")):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / name).write_bytes(b"no model")
    own_models(os.pathsep.join(str(tmp_path / folder) for folder in "ab"))
    for load, path in ((models.parser, "a/parser.onnx"), (models.tagger, "b/tagger.onnx")):
        with pytest.raises(ModelError) as caught:
            load()
        assert str(tmp_path / path) in str(caught.value)


def test_a_folder_with_no_model_is_an_error_and_not_passed_over(own_models, tmp_path):
    own_models(tmp_path)
    done = menpai("parse", "宁波市中山东路9号")
    assert done.returncode == 1 and f"MENPAI_MODELS: {tmp_path} is not" in done.stderr
