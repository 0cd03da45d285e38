"""menpai generate"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from address_models.labels import Dialogue, Example
from menpai import models
from menpai_cli.output import fail
from menpai_cli.training_files import read_all, read_raw_addresses, read_sentences, reporting
from menpai_cli.training_places import training_places

if TYPE_CHECKING:
    from address_models.generation.addresses import Addresses
    from address_models.generation.paraphrase import Paraphraser

Files = list[Path] | None
Item = TypeVar("Item")


def generate(
    out: Annotated[Path, typer.Option(help="JSON Lines if it ends in .jsonl, or else a corpus.")],
    count: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many dialogues.")] = 1000,
    addresses: Annotated[Files, typer.Option(help="Labelled addresses.")] = None,
    raw: Annotated[Files, typer.Option(help="Unlabelled addresses, for APLT to label.")] = None,
    names: Annotated[Files, typer.Option(help="Roads, estates and buildings, one a line.")] = None,
    chat: Annotated[Files, typer.Option(help="Sentences with no address, one a line.")] = None,
    templates: Annotated[Files, typer.Option(help="YAML templates, added to ours.")] = None,
    templates_from: Annotated[
        Files, typer.Option(help="Labelled dialogues to extract templates from.")
    ] = None,
    hold_out: Annotated[
        Files, typer.Option(help="Labelled dialogues whose addresses must not be used.")
    ] = None,
    noise: Annotated[float, typer.Option(min=0, max=3, help="0 is clean speech.")] = 1,
    llm_url: Annotated[
        str | None,
        typer.Option(help="An OpenAI-compatible base URL, to paraphrase. Key: MENPAI_LLM_KEY."),
    ] = None,
    llm_model: Annotated[str | None, typer.Option(help="The model's name there.")] = None,
    llm_templates: Annotated[int, typer.Option(min=0, help="Templates to paraphrase.")] = 200,
    llm_dialogues: Annotated[int, typer.Option(min=0, help="Dialogues to paraphrase.")] = 500,
    llm_timeout: Annotated[float, typer.Option(help="Seconds to wait for a reply.")] = 60,
    seed: Annotated[int, typer.Option(min=0)] = 1,
) -> None:
    """Make labelled dialogues to train the tagger on. Each option for a file can be repeated."""
    from address_models.corpora import read_dialogues, write_dialogues
    from address_models.generation import templates as template_files
    from address_models.generation.dialogues import Generator
    from address_models.generation.endpoint import EndpointError
    from address_models.generation.homophones import Homophones

    if not addresses and not raw:
        raise typer.BadParameter("give --addresses, --raw or both")
    if bool(llm_url) != bool(llm_model):
        raise typer.BadParameter("--llm-url and --llm-model go together")
    _check_out(out, [addresses, raw, names, chat, templates, templates_from, hold_out])
    rng = Random(seed)
    written: Counter[str] = Counter()
    try:
        with reporting(f"{out} is as it was"):
            llm = _paraphraser(llm_url, llm_model, llm_timeout, seed, out)
            pairs = template_files.shipped_templates()
            pairs += read_all(template_files.read_templates, templates)
            pairs += template_files.extract_templates(read_all(read_dialogues, templates_from))
            sentences = read_all(read_sentences, chat)
            ontology = _ontology(addresses, raw, names, hold_out)
            homophones = Homophones([*map("".join, pairs), *sentences, *ontology.texts()])
            if llm:
                some = rng.sample(pairs, min(llm_templates, len(pairs)))
                pairs += llm.templates(_tracked(some, "paraphrasing templates"))
            generator = Generator(pairs, ontology, homophones, sentences, noise)
            made = (generator.dialogue(rng) for _ in _tracked(range(count), "generating"))
            dialogues = _with_paraphrases(made, llm, llm_dialogues) if llm else made
            write_dialogues(out, _counted(dialogues, written))
    except EndpointError as error:
        fail(str(error))
    typer.echo(
        f"{out}: {written['dialogues']} dialogues of {written['turns']} turns, "
        f"from {len(pairs)} templates and {len(ontology)} addresses"
    )


def _check_out(out: Path, inputs: Iterable[Files]) -> None:
    if (out.exists() and not out.is_file()) or not out.parent.is_dir():
        fail(f"{out}: --out must name a file in a folder that exists")
    if out.resolve() in {path.resolve() for paths in inputs for path in paths or ()}:
        fail(f"{out}: --out would replace one of the files to read")


def _with_paraphrases(
    dialogues: Iterable[Dialogue], llm: "Paraphraser", count: int
) -> Iterator[Dialogue]:
    first: list[Dialogue] = []
    for dialogue in dialogues:
        yield dialogue
        if len(first) < count:
            first.append(dialogue)
    yield from llm.dialogues(_tracked(first, "paraphrasing dialogues"))
    typer.echo(llm.report())


def _counted(dialogues: Iterable[Dialogue], counts: Counter[str]) -> Iterator[Dialogue]:
    for dialogue in dialogues:
        counts.update(dialogues=1, turns=len(dialogue))
        yield dialogue


def _ontology(addresses: Files, raw: Files, names: Files, hold_out: Files) -> "Addresses":
    from address_models.corpora import read_addresses, read_dialogues
    from address_models.generation.addresses import Addresses
    from address_models.holdout import untold

    labelled = read_all(read_addresses, addresses)
    texts = read_all(read_raw_addresses, raw)
    chunks = models.parser().parse_many(texts) if texts else []
    parsed = [Example(text, tuple(spans)) for text, spans in zip(texts, chunks, strict=True)]
    held = read_all(read_dialogues, hold_out)
    ontology = Addresses(
        untold(labelled, held),
        untold(parsed, held),
        training_places(),
        read_all(read_sentences, names),
    )
    if not ontology:
        fail("no address is left to fill the templates with")
    return ontology


def _paraphraser(
    url: str | None, model: str | None, timeout: float, seed: int, out: Path
) -> "Paraphraser | None":
    from address_models.generation.endpoint import Endpoint
    from address_models.generation.paraphrase import Paraphraser

    if not url or not model:
        return None
    endpoint = Endpoint(url, model, os.environ.get("MENPAI_LLM_KEY"), timeout)
    return Paraphraser(endpoint, seed, out.with_name(f"{out.name}.replies"))


def _tracked(items: Sequence[Item], description: str) -> Iterable[Item]:
    from address_models.training import progress_bar

    with progress_bar() as bar:
        yield from bar.track(items, description=description)
