"""A log of FunASR's websocket messages, in which several recordings may be mixed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from menpai.io.json_files import Item
from menpai.io.transcripts.calls import Fault, Label, Transcript, Utterance, sentences, shaped
from menpai.io.transcripts.funasr import spoken
from menpai.limits import InputError


class _Message(Struct):
    mode: str = ""
    wav_name: str | int | None = None
    text: str | None = None
    spk_name: Label = None
    is_final: bool = False
    is_speaking: bool = False
    is_end: bool = False


@dataclass
class _Recording:
    place: str
    said: list[Utterance] = field(default_factory=list)
    increments: list[str] = field(default_factory=list)

    def hear(self, message: _Message) -> None:
        # The servers disagree about `is_final`, so it is the mode that ends a sentence.
        if message.mode.endswith("offline"):
            text = spoken(message.text)
            # In plain offline mode, one message may hold a whole recording.
            said = sentences(text) if message.mode == "offline" else [Utterance(text)]
            self.said += [each._replace(speaker=message.spk_name) for each in said]
            self.increments.clear()
        else:
            self.increments.append(message.text or "")
            if message.mode == "online" and message.is_final:
                self.keep_increments()

    def keep_increments(self) -> None:
        self.said += sentences(spoken(self.increments))
        self.increments.clear()


def fits(document: dict[str, Any]) -> bool:
    modes = ("online", "offline", "2pass", "2pass-online", "2pass-offline")
    return document.get("mode") in modes


def read(items: Iterable[Item]) -> Iterator[Transcript | Fault]:
    recordings: list[tuple[str, _Recording]] = []
    running: dict[str, _Recording] = {}
    name = ""
    for item in items:
        try:
            message = shaped(item.value(), _Message)
        except InputError as error:
            yield Fault(item.place, str(error))
            continue
        name = name if message.wav_name is None else str(message.wav_name)
        if message.text:
            if name not in running:
                running[name] = _Recording(item.place)
                recordings.append((name, running[name]))
            running[name].hear(message)
        # Clients give every recording the same name, so only these messages part them.
        if message.is_end or (message.is_speaking and message.mode):
            running.pop(name, None)
    for name, recording in recordings:
        recording.keep_increments()
        yield Transcript(recording.said, name=name, place=recording.place)
