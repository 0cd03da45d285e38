"""How well `menpai label` marks calls whose marks were stripped, from their `=` lines alone.

python benchmarks/labelling.py address_models/data/calls/*.txt --sample 1000
python benchmarks/labelling.py benchmarks/calls/marked-held-out.txt --no-speakers

With --deaf the tagger is taken to hear no address in any turn, and to be sure of it. That is the
worst that strange speech can do.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from address_models.corpora import read_settled
from address_models.labels import ADDRESS_LABELS, Mark, Span, Utterance
from address_models.marked import MarkedCall
from address_models.tagger.context import Said
from address_models.tagger.frames import Frame
from menpai.labelling.aligning import aligned, read_all
from menpai.labelling.parts import sought_parts
from menpai.numbers import to_digits


def measured(
    calls: Iterable[MarkedCall], with_speakers: bool = True, is_deaf: bool = False
) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for turns, address in calls:
        said = [Said(turn.text, turn.speaker if with_speakers else None) for turn in turns]
        frames = [_unheard(turn.text) for turn in said] if is_deaf else list(read_all(said))
        labelled = aligned(said, frames, sought_parts(address) if address else [])
        for true, found, frame in zip(turns, labelled.turns, frames, strict=True):
            counts += compared(true, found, [mark[:3] for mark in frame.marks], address or "")
    return shares(counts)


def _unheard(text: str) -> Frame:
    return Frame(text, in_address=[0] * len(text), in_a_mark=[0] * len(text))


def compared(
    true: Utterance, found: Utterance, tagged: Sequence[object], address: str
) -> Counter[str]:
    """`tagged` has the tagger's own marks."""
    signs = {m[:3]: m.sign for m in true.marks or () if m.label in ADDRESS_LABELS}
    right = [mark for mark in found.marks or () if mark[:3] in signs]
    signed = [mark for mark in right if mark.sign]
    missed = signs.keys() - set(tagged)
    # The others are mostly values that were put right later, of which the address says nothing.
    final = {
        mark for mark in missed if to_digits(true.text[slice(*mark[:2])]) in to_digits(address)
    }
    marked, unknown = _offsets(true.marks or ()), _offsets(found.unknown)
    outside = set(range(len(true.text))) - _offsets(found.marks or ()) - unknown
    return Counter(
        {
            "true": len(signs),
            "found": len(found.marks or ()),
            "right": len(right),
            "signed": len(signed),
            "signed right": sum(mark.sign == signs[mark[:3]] for mark in signed),
            "missed by the tagger": len(missed),
            "final, and missed": len(final),
            "final, and taught": sum(mark[:3] in final for mark in right),
            "taught": sum(mark[:3] not in tagged for mark in right),
            "characters": len(true.text),
            "marked": len(marked),
            "unknown": len(unknown),
            "outside": len(outside - marked),
            "wrongly outside": len(outside & marked),
        }
    )


def shares(counts: Counter[str]) -> dict[str, float]:
    """In percent."""
    fractions = {
        "precision": (counts["right"], counts["found"]),
        "recall": (counts["right"], counts["true"]),
        "recall where the tagger fails": (counts["taught"], counts["missed by the tagger"]),
        "  and the address has the words": (
            counts["final, and taught"],
            counts["final, and missed"],
        ),
        "signs right": (counts["signed right"], counts["signed"]),
        "marked called outside": (counts["wrongly outside"], counts["marked"]),
        "outside called outside": (counts["outside"], counts["characters"] - counts["marked"]),
        "unlabelled": (counts["unknown"], counts["characters"]),
    }
    return {name: round(100 * part / max(whole, 1), 2) for name, (part, whole) in fractions.items()}


def _offsets(stretches: Iterable[Mark | Span]) -> set[int]:
    return {at for each in stretches for at in range(each.start, each.end)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, help="take only so many calls, by a fixed draw")
    parser.add_argument("--no-speakers", action="store_true")
    parser.add_argument("--deaf", action="store_true")
    options = parser.parse_args()
    calls = [call for path in options.files for call in read_settled(path)]
    calls = Random(2).sample(calls, min(options.sample or len(calls), len(calls)))
    print(f"{'calls':32}{len(calls):7}")
    for name, share in measured(calls, not options.no_speakers, options.deaf).items():
        print(f"{name:32}{share:7.2f}")


if __name__ == "__main__":
    main()
