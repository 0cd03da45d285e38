"""Log-FGAER's Section 4.3: a language model rewrites templates and whole dialogues."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from address_models.generation.endpoint import Endpoint, EndpointError, ReplyError, RequestError
from address_models.generation.replies import Replies
from address_models.generation.rewrites import fault, marked, realigned, unmarked
from address_models.generation.similarity import mean_similarities
from address_models.generation.templates import Template
from address_models.labels import Dialogue
from address_models.training import fingerprint

MOST_FAILURES_IN_A_ROW = 5

_PROMPT = """\
Please rewrite the following {what} from a Chinese service call, and give me {count} rephrased \
results in spoken Chinese, each with the same meaning and the same number of sentences ({length}).
Copy every part in braces exactly, with its braces, in the same sentence and the same order. \
Add no place, number or braces, and no suffix such as 市 or 号 after the braces.
Answer with JSON only: a list of {count} lists, each of {length} strings.
{sentences}"""

_Sentences = tuple[str, ...]


@dataclass
class _Level:
    name: str
    what: str
    count: int
    requests: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    kept: list[tuple[str, str]] = field(default_factory=list)
    known: set[_Sentences] = field(default_factory=set)

    def prompt(self, sentences: _Sentences) -> str:
        as_json = msgspec.json.encode(sentences).decode()
        return _PROMPT.format(
            what=self.what, count=self.count, length=len(sentences), sentences=as_json
        )

    def keeps(self, original: _Sentences, rewrite: _Sentences) -> bool:
        if cause := fault(original, rewrite) or (
            "already known" if rewrite in self.known else None
        ):
            self.dropped[cause] += 1
            return False
        self.known.add(rewrite)
        self.kept.append((unmarked("".join(original)), unmarked("".join(rewrite))))
        return True

    def report(self) -> str:
        lines = [
            f"{self.name} level: asked for {self.requests * self.count} rewrites of "
            f"{self.requests}, kept {len(self.kept)}"
        ]
        if causes := [f"{cause} {count}" for cause, count in (+self.dropped).most_common()]:
            lines.append(f"  dropped: {', '.join(causes)}")
        if self.kept:
            means = (f"{name} {mean:.3f}" for name, mean in mean_similarities(self.kept).items())
            lines.append(f"  mean similarity: {', '.join(means)}")
        return "\n".join(lines)


class Paraphraser:
    def __init__(self, endpoint: Endpoint, seed: int, cache: Path | None = None) -> None:
        self._endpoint, self._seed, self._replies = endpoint, seed, Replies(cache)
        self._sentence = _Level("sentence", "question and answer", 3)
        self._dialogue = _Level("dialogue", "dialogue", 2)
        self._failures = 0

    def templates(self, templates: Iterable[Template]) -> list[Template]:
        """The new templates only."""
        rewritten = self._rewrite(self._sentence, map(tuple, templates))
        return [Template(*rewrite) for _, rewrite in rewritten]

    def dialogues(self, dialogues: Iterable[Dialogue]) -> list[Dialogue]:
        """The new dialogues only."""
        sources: dict[_Sentences, Dialogue] = {}

        def as_sentences(dialogue: Dialogue) -> _Sentences:
            sources[sentences := tuple(map(marked, dialogue))] = dialogue
            return sentences

        rewritten = self._rewrite(self._dialogue, map(as_sentences, dialogues))
        return [list(map(realigned, sources[old], new)) for old, new in rewritten]

    def report(self) -> str:
        return f"{self._sentence.report()}\n{self._dialogue.report()}"

    def _rewrite(
        self, level: _Level, originals: Iterable[_Sentences]
    ) -> list[tuple[_Sentences, _Sentences]]:
        offers: list[tuple[_Sentences, _Sentences]] = []
        for original in originals:
            level.known.add(original)
            offers += [(original, rewrite) for rewrite in self._ask(level, original)]
        # Judged last, since a rewrite may equal an original that comes later.
        return [offer for offer in offers if level.keeps(*offer)]

    def _ask(self, level: _Level, original: _Sentences) -> list[_Sentences]:
        level.requests += 1
        prompt = level.prompt(original)
        request = fingerprint(self._endpoint.model, self._seed, prompt)
        try:
            rewrites = self._answer(request, prompt)[: level.count]
        except RequestError as error:
            cause = "malformed reply" if isinstance(error, ReplyError) else "request failed"
            level.dropped[cause] += level.count
            self._failures += 1
            if self._failures >= MOST_FAILURES_IN_A_ROW:
                summary = f"{self._failures} requests in a row failed; the last: {error}"
                raise EndpointError(summary) from None
            return []
        self._failures = 0
        level.dropped["not given"] += level.count - len(rewrites)
        return [tuple(" ".join(sentence.split()) for sentence in each) for each in rewrites]

    def _answer(self, request: str, prompt: str) -> Sequence[Sequence[str]]:
        """Only a reply that can be read is kept, so that a later run asks for the others again."""
        with suppress(ReplyError):
            return _read(self._replies.get(request) or "")
        rewrites = _read(reply := self._endpoint.complete(prompt, self._seed))
        self._replies.keep(request, reply)
        return rewrites


def _read(reply: str) -> Sequence[Sequence[str]]:
    """Models wrap their JSON in thoughts, a code fence or a polite sentence."""
    answer = reply.rpartition("</think>")[2]
    try:
        return msgspec.json.decode(
            answer[answer.find("[") : answer.rfind("]") + 1], type=list[list[str]]
        )
    except msgspec.DecodeError:
        raise ReplyError("the model's reply is not a JSON list of lists of sentences") from None
