"""Which of a call's speakers is the agent: by the user's word, by label, or by what is said."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from menpai.io.tables.reading import bare_name
from menpai.io.tables.rows import cell_text
from menpai.io.transcripts.calls import Label, Utterance
from menpai.io.vocabulary import any_of, each_of
from menpai.limits import InputError
from menpai.result import Speaker

_ROLES: tuple[Speaker, ...] = ("agent", "caller")
_LONGEST_LABEL = 40
# In cues: the agent's lead over the caller, and the score of a second agent after a transfer.
_SURE_AGENT = 2


def key_of(label: Label) -> str:
    """One form for 1, "1", spk1, 说话人 1 and SPEAKER_01. It is empty where nobody is named."""
    return _key(cell_text(label)[:_LONGEST_LABEL])


@lru_cache(maxsize=1024)
def _key(label: str) -> str:
    key = bare_name(re.sub(r"(?<=\d)\.0+$", "", label.strip()))
    if any_of("speakers", "nobody").fullmatch(key):
        return ""
    prefix = any_of("speakers", "numbered").pattern
    numbered = re.fullmatch(rf"(?:{prefix})?(?:0*(\d+)|([a-z]))", key)
    return numbered[1] or numbered[2] if numbered else key


@lru_cache(maxsize=1024)
def named_role(key: str) -> Speaker | None:
    return next((role for role in _ROLES if any_of("speakers", role).search(key)), None)


def is_system(label: Label) -> bool:
    return bool(any_of("speakers", "system").fullmatch(key_of(label)))


def roles(said: Sequence[Utterance], agents: Collection[str]) -> dict[str, Speaker | None]:
    """By each speaker's key; None where it can't be told. `agents` are the user's labels."""
    found = {key: named_role(key) for u in said if (key := key_of(u.speaker))}
    if chosen := found.keys() & map(key_of, agents):
        return {key: "agent" if key in chosen else "caller" for key in found}
    unknown = [key for key, role in found.items() if not role]
    if not unknown or len(found) == 1:
        return found
    if agents and "agent" not in found.values():
        raise InputError(f"--agent names none of its speakers, who are {', '.join(found)}")
    if len(found) == 2 and len(unknown) == 1:
        return found | {unknown[0]: "caller" if "agent" in found.values() else "agent"}
    return found | _by_cues(_scores(said, unknown), "agent" in found.values())


def _scores(said: Sequence[Utterance], keys: Collection[str]) -> dict[str, int]:
    scores = Counter(dict.fromkeys(keys, 0))
    for text, speaker, *_ in said:
        if (key := key_of(speaker)) in scores:
            scores[key] += sum(bool(cue.search(text)) for cue in each_of("speakers", "agent_says"))
            scores[key] -= sum(bool(cue.search(text)) for cue in each_of("speakers", "caller_says"))
            if any_of("headers", "address_cell").search(text):
                scores[key] += 1 if any_of("speakers", "asking").search(text) else -1
    return scores


def _by_cues(scores: Mapping[str, int], has_agent: bool) -> dict[str, Speaker | None]:
    """A caller who is taken for the agent is not believed, so a near tie decides nothing."""
    best, worst = max(scores.values()), min(scores.values())
    least = _SURE_AGENT if has_agent else max(min(best, _SURE_AGENT), worst + 1, best // 2)
    agents = {key for key, score in scores.items() if score >= least}
    clear = best >= 0 and best - worst >= _SURE_AGENT and len(agents) < len(scores)
    if not (has_agent or clear):
        return dict.fromkeys(scores)
    return {key: "agent" if key in agents else "caller" for key in scores}
