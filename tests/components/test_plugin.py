"""What the plugin adds to a bot's files, and what it refuses. tests/examples runs the bot."""

import shutil
from pathlib import Path

import pytest
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.utils.io import read_yaml_file, write_yaml

EXAMPLE = Path(__file__).parents[2] / "examples" / "shop_bot"
PLUGIN = "menpai_components.plugin.AddressPlugin"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "bot", ignore=shutil.ignore_patterns("models"))


def change(path, **keys):
    write_yaml({**read_yaml_file(path), **keys}, path)


def load(project, **options):
    change(project / "config.yml", importers=[{"name": PLUGIN, **options}])
    return TrainingDataImporter.load_from_config(
        str(project / "config.yml"), str(project / "domain.yml"), [str(project / "data")]
    )


def added_rules(importer):
    names = (step.block_name for step in importer.get_stories().story_steps)
    return {name.split()[-1] for name in names if name.startswith("menpai:")}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "missing required field `slot`"),
        ({"slot": "address", "onfile": "known_address"}, "unknown field `onfile`"),
        ({"slot": "adress"}, "no form has 'adress'"),
        ({"slot": "address", "fields": {"street": "street"}}, "`fields` has street"),
        ({"slot": "address", "fields": {"city": "address"}}, "named twice"),
        ({"slot": "address", "fields": {"city": "address_status"}}, "the plugin's own"),
        ({"slot": "address", "on_file": "home"}, "no such slot"),
        ({"slot": "address", "on_file": "address"}, "a slot of its own"),
        ({"slot": "address", "purpose": "return"}, "purpose"),
        ({"slot": "address", "forms": {"order_form": {}}}, "`forms` has 'order_form'"),
        ({"slot": "address", "forms": {"return_form": {"region": "亚特兰蒂斯"}}}, "region"),
    ],
)
def test_a_wrong_option_is_named(project, options, cause):
    with pytest.raises(InvalidConfigException, match=cause):
        load(project, **options).get_domain()


def test_a_slot_of_the_bots_with_one_of_our_names_is_refused(project):
    slots = dict(read_yaml_file(project / "domain.yml")["slots"])
    slots["address_status"] = {"type": "text", "mappings": [{"type": "from_text"}]}
    change(project / "domain.yml", slots=slots)
    with pytest.raises(InvalidConfigException, match="'address_status' is the plugin's own"):
        load(project, slot="address").get_domain()


def test_no_entity_is_added_and_only_the_plugin_fills_the_address_slot(project):
    theirs = read_yaml_file(project / "domain.yml")
    theirs["slots"]["address"]["mappings"] = [{"type": "from_text"}]
    change(project / "domain.yml", slots=theirs["slots"])
    domain = load(project, slot="address", fields={"phone": "phone"}).get_domain()
    assert sorted(domain.entities) == ["city", "known_address", "order_number"]
    mappings = {slot.name: slot.mappings for slot in domain.slots}
    assert mappings["address"] == [{"type": "custom"}]
    assert mappings["phone"] == theirs["slots"]["phone"]["mappings"]


def test_a_default_rule_is_added_only_where_the_bot_has_none(project):
    assert added_rules(load(project, slot="address")) == {
        "address_cancelled",
        "address_handed_over",
    }
    importer = load(project, slot="address", hand_over_intent="ask_human")
    assert added_rules(importer) == {"address_cancelled"}


def test_an_intent_is_the_bots_if_it_has_an_answer_during_the_form(project):
    start = [{"intent": "change_address"}, {"action": "delivery_form"}]
    during = [{"active_loop": "delivery_form"}, {"intent": "why"}, {"action": "utter_store"}]
    stories = [
        {"story": "during", "steps": start + during},
        {"story": "elsewhere", "steps": [{"intent": "affirm"}, {"action": "utter_welcome"}]},
    ]
    write_yaml({"version": "3.1", "stories": stories}, project / "data" / "stories.yml")
    intents = read_yaml_file(project / "domain.yml")["intents"]
    change(project / "domain.yml", intents=[*intents, "why", "affirm"])
    theirs = load(project, slot="address").get_config()["pipeline"][-1]["their_intents"]
    assert {"why", "greet", "track_order"} <= set(theirs["delivery_form"])
    assert not {"affirm", "change_address", "nlu_fallback"} & set(theirs["delivery_form"])
    assert "change_address" in theirs["return_form"]


def test_a_bot_that_leaves_its_policies_to_rasa_still_gets_them(project):
    change(project / "config.yml", policies=None)
    names = [policy["name"] for policy in load(project, slot="address").get_config()["policies"]]
    assert {"RulePolicy", "TEDPolicy"} < set(names)
    assert names[-1].endswith("AddressPolicy")
