"""The one entry in config.yml. At training it adds the plugin's parts to the bot's own files."""

import copy
from typing import Any

import msgspec
from rasa.core.policies.rule_policy import DEFAULT_ACTION_MAPPINGS
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.structures import StoryGraph, StoryStep
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.importers.rasa import RasaFileImporter
from rasa.shared.utils.common import cached_method

from menpai import InputError
from menpai.gazetteer.region import read_region, region_names
from menpai_components.plugin.listener import AddressListener
from menpai_components.plugin.policy import AddressPolicy
from menpai_components.plugin.settings import (
    FIELDS,
    GIVE_ADDRESS,
    OWN_SLOTS,
    REPLY,
    Options,
    Settings,
)
from menpai_components.plugin.silence import SilencePadder
from menpai_components.plugin.stories import answered_during

_SAY_REPLY = f"utter_{REPLY}"
_SET_BY_PLUGIN = [{"type": "custom"}]


class AddressPlugin(RasaFileImporter):
    def __init__(
        self,
        config_file: str | None = None,
        domain_path: str | None = None,
        training_data_paths: list[str] | str | None = None,
    ) -> None:
        super().__init__(config_file, domain_path, training_data_paths)
        # Rasa drops the options that a constructor does not name, and a misspelt one with them.
        self._options = _read_options(super().get_config(), type(self).__name__)

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        # Once ours are in these lists, Rasa would no longer fill an empty one with its defaults.
        unset = {key for key in ("pipeline", "policies") if config.get(key) is None}
        config = DefaultV1Recipe.complete_config(config, unset)
        settings = msgspec.json.decode(msgspec.json.encode(self._settings()))
        padder, listener, policy = (
            {"name": f"{part.__module__}.{part.__name__}", **settings}
            for part in (SilencePadder, AddressListener, AddressPolicy)
        )
        config["pipeline"] = [padder, *config["pipeline"], listener]
        config["policies"].append(policy)
        return config

    @cached_method
    def get_domain(self) -> Domain:
        theirs = super().get_domain()
        if theirs.is_empty():
            return theirs
        options = self._options
        data = copy.deepcopy(theirs.as_dict())
        slots = data.setdefault("slots", {})
        _check_slots(options, theirs)
        _check_forms(options, theirs)
        for name in (options.slot, *options.fields.values(), *_own_slots(options)):
            slots.setdefault(
                name, {"type": "any", "influence_conversation": False, "mappings": _SET_BY_PLUGIN}
            )
        # A from_text mapping would fill it with words that nobody has confirmed.
        slots[options.slot] = {**slots[options.slot], "mappings": _SET_BY_PLUGIN}
        responses = data.setdefault("responses", {})
        for form in _forms(options, theirs):
            # This name outranks utter_ask_<slot>, which a bot may have from before.
            question = [{"text": f"{{{options.question_slot(form)}}}"}]
            responses.setdefault(f"utter_ask_{form}_{options.slot}", question)
        responses.setdefault(_SAY_REPLY, [{"text": f"{{{REPLY}}}"}])
        added = sorted({GIVE_ADDRESS, *options.endings().values()} - set(theirs.intents))
        data["intents"] = [*data.get("intents", []), *({i: {"use_entities": []}} for i in added)]
        return Domain.from_dict(data)

    def get_stories(self, exclusion_percentage: int | None = None) -> StoryGraph:
        theirs = super().get_stories(exclusion_percentage)
        domain = self.get_domain()
        rules = [
            _ending_rule(form, intent)
            for form in _forms(self._options, domain)
            for intent in sorted(set(self._options.endings().values()))
            if intent not in answered_during(form, theirs.story_steps)
        ]
        steps = YAMLStoryReader(domain).read_from_parsed_yaml({"version": "3.1", "rules": rules})
        return theirs.merge(StoryGraph(steps))

    @cached_method
    def _settings(self) -> Settings:
        domain = self.get_domain()
        forms = _forms(self._options, domain)
        steps = self.get_stories().story_steps if forms else []
        return Settings(
            self._options,
            forms,
            their_intents={form: _their_intents(steps, form) for form in forms},
            their_entities={form: _their_entities(domain, form) for form in forms},
        )


def _read_options(config: dict[str, Any], name: str) -> Options:
    entries = [e for e in config.get("importers") or [] if e["name"].rpartition(".")[2] == name]
    if len(entries) != 1:
        raise InvalidConfigException(f"{name} must be listed once under `importers`.")
    try:
        options = msgspec.convert({k: v for k, v in entries[0].items() if k != "name"}, Options)
    except msgspec.ValidationError as error:
        known = ", ".join(Options.__struct_fields__)
        raise InvalidConfigException(f"{name}: {error}. Its options are {known}.") from error
    if unknown := sorted(set(options.fields) - set(FIELDS)):
        raise InvalidConfigException(
            f"{name}: `fields` has {', '.join(unknown)}. The fields are {', '.join(FIELDS)}."
        )
    return options


def _check_slots(options: Options, domain: Domain) -> None:
    declared = {slot.name for slot in domain.slots}
    mapped = {s.name for s in domain.slots if s.mappings and s.mappings != _SET_BY_PLUGIN}
    filled = [options.slot, *options.fields.values()]
    if not _forms(options, domain):
        fault = f"no form has {options.slot!r} in its required_slots"
    elif options.on_file and options.on_file not in declared | set(filled):
        fault = f"`on_file` is {options.on_file!r}, and the domain has no such slot"
    elif options.on_file == options.slot:
        fault = "`on_file` needs a slot of its own, since a form skips a slot that is filled"
    elif len(set(filled)) < len(filled):
        fault = "one slot is named twice in `slot` and `fields`"
    elif taken := sorted(set(_own_slots(options)) & {*filled, options.on_file, *mapped}):
        fault = f"the slot {taken[0]!r} is the plugin's own; choose another name"
    else:
        return
    raise InvalidConfigException(f"AddressPlugin: {fault}.")


def _check_forms(options: Options, domain: Domain) -> None:
    if unknown := sorted(options.forms.keys() - _forms(options, domain)):
        fault = f"`forms` has {unknown[0]!r}, and no form of that name requires {options.slot!r}"
        raise InvalidConfigException(f"AddressPlugin: {fault}.")
    try:
        for region in options.region, *(wanted.region for wanted in options.forms.values()):
            read_region(region_names(region) or ())
    except InputError as error:
        raise InvalidConfigException(f"AddressPlugin: {error}.") from error


def _own_slots(options: Options) -> tuple[str, ...]:
    return (*OWN_SLOTS, *map(options.question_slot, options.forms))


def _forms(options: Options, domain: Domain) -> tuple[str, ...]:
    return tuple(f for f in domain.form_names if options.slot in domain.required_slots_for_form(f))


def _their_intents(steps: list[StoryStep], form: str) -> list[str]:
    answered = answered_during(form, steps)
    # What their classifier can't place is a failed try, or the form would ask for ever.
    return sorted((answered | set(DEFAULT_ACTION_MAPPINGS)) - {"nlu_fallback", GIVE_ADDRESS})


def _their_entities(domain: Domain, form: str) -> list[str]:
    required = domain.required_slots_for_form(form)
    mappings = (mapping for s in domain.slots if s.name in required for mapping in s.mappings)
    return sorted({mapping["entity"] for mapping in mappings if mapping["type"] == "from_entity"})


def _ending_rule(form: str, intent: str) -> dict[str, Any]:
    return {
        "rule": f"menpai: leave {form} on {intent}",
        "condition": [{"active_loop": form}],
        "steps": [
            {"intent": intent},
            {"action": "action_deactivate_loop"},
            {"active_loop": None},
            {"action": _SAY_REPLY},
        ],
    }
