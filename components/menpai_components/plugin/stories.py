"""What a bot's rules and stories answer while one of its forms waits."""

from collections import defaultdict

from rasa.shared.core.events import ActionExecuted, ActiveLoop, UserUttered
from rasa.shared.core.training_data.structures import STORY_START, RuleStep, StoryStep


def answered_during(form: str, steps: list[StoryStep]) -> set[str]:
    """The intents that get an action other than the form itself."""
    # Rasa cuts a rule or a story into steps at each `or` and each checkpoint.
    after: dict[str, list[StoryStep]] = defaultdict(list)
    for step in steps:
        for checkpoint in step.start_checkpoints:
            after[checkpoint.name].append(step)
    # A rule applies during any form, unless it says otherwise.
    pending: list[tuple[StoryStep, str | None, str | None]] = [
        (step, form if isinstance(step, RuleStep) else None, None) for step in after[STORY_START]
    ]
    seen, answered = set(), set()
    while pending:
        step, active, intent = pending.pop()
        if (id(step), active, intent) in seen:
            continue
        seen.add((id(step), active, intent))
        for event in step.events:
            if isinstance(event, ActiveLoop):
                active = event.name
            elif isinstance(event, UserUttered):
                intent = event.intent_name if active == form else None
            elif isinstance(event, ActionExecuted):
                if intent and event.action_name != form:
                    answered.add(intent)
                intent = None
        pending += [(s, active, intent) for end in step.end_checkpoints for s in after[end.name]]
    return answered
