"""The tagger without PSL, without the CRF and without generated data, under one small budget.

python benchmarks/ablations/tagger.py fgaer-dia/train.tsv generated.tsv SCORED...

Every run reads the same number of characters: generated dialogues take labelled ones' place.
Only the paper's head learns and is scored: a .tsv holds entities alone, and no marked call is used.
"""

import sys
import tempfile
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from statistics import mean

from address_models.corpora import read_dialogues
from address_models.evaluation.frames import head_scores
from address_models.labels import Dialogue
from address_models.settings import TaggerSettings
from address_models.tagger.train import Corpora, fit, predict
from address_models.training import Run
from menpai_cli.training_places import division_names

CHARACTERS_AN_EPOCH = 30_000
SEEDS = (1, 2, 3)
SMALL = TaggerSettings(layers=1, learning_rate=4e-4, batch_characters=400, marked_share=0)
EPOCHS = SMALL.psl_epochs + SMALL.crf_epochs
VARIANTS = {
    "PSL, CRF and generated data": (SMALL, 0.5),
    "no PSL": (replace(SMALL, logic_weight=0), 0.5),
    "no CRF": (replace(SMALL, psl_epochs=EPOCHS, crf_epochs=0), 0.5),
    "no generated data": (SMALL, 0),
}


def first(dialogues: list[Dialogue], characters: float) -> list[Dialogue]:
    totals = accumulate(sum(len(turn.text) for turn in dialogue) for dialogue in dialogues)
    return [each for each, total in zip(dialogues, totals, strict=True) if total <= characters]


if __name__ == "__main__":
    labelled, generated, *scored = (read_dialogues(Path(name)) for name in sys.argv[1:])
    names = division_names()
    for variant, (settings, generated_share) in VARIANTS.items():
        own = first(labelled, (1 - generated_share) * CHARACTERS_AN_EPOCH)
        more = first(generated, generated_share * CHARACTERS_AN_EPOCH * EPOCHS)
        rows = []
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as folder:
                corpora = Corpora(own, own[:1], names, more)
                run = Run(Path(folder), {})
                network, characters, _ = fit(corpora, run, replace(settings, seed=seed))
            rows.append([head_scores(predict(network, characters, d))["entities"] for d in scored])
        cells = (
            f"{mean(f1):.1f} ({min(f1):.1f} to {max(f1):.1f})" for f1 in zip(*rows, strict=True)
        )
        print(f"{variant}: {', '.join(cells)}", flush=True)
