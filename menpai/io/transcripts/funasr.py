"""FunASR offline: what AutoModel.generate returns."""

import re
from typing import Any

from msgspec import Struct

from menpai.io.transcripts.calls import Label, Time, Transcript, Utterance, sentences, shaped

# Without a punctuation model, a space follows every character.
_NOT_SAID = re.compile(r"(?<=[一-鿿]) (?=[一-鿿])")
_MADE_UP_KEY = "rand_key_"


class _Sentence(Struct):
    text: str | list[str] | None = None
    sentence: str | list[str] | None = None
    start: Time = None
    spk: Label = None


class _Recording(Struct):
    key: str | int = ""
    text: str | list[str] | None = None
    sentence_info: list[_Sentence] | None = None


def fits(document: dict[str, Any]) -> bool:
    return "sentence_info" in document or {"key", "text"} <= document.keys()


def read(document: dict[str, Any]) -> list[Transcript]:
    recording = shaped(document, _Recording)
    timed = recording.sentence_info or ()
    said = [Utterance(spoken(s.text or s.sentence), s.spk, s.start) for s in timed]
    name = None if str(recording.key).startswith(_MADE_UP_KEY) else str(recording.key)
    return [Transcript(said or sentences(spoken(recording.text)), name=name)]


def spoken(text: str | list[str] | None) -> str:
    return _NOT_SAID.sub("", "".join(text or ""))
