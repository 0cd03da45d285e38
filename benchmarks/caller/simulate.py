"""A simulated caller, heard through a noisy recogniser, gives the bot an address.

    python benchmarks/caller/simulate.py [--calls 1000] [--seed 1] [--by-ear] [--show N]

The caller checks the read-back as text, as in a chat. With --by-ear, a name that sounds right
passes, unless the bot spells the character that is wrong.
"""

import argparse
from collections import Counter
from random import Random
from statistics import mean, median

from addresses import wrong_fields
from callers import Caller

import menpai

PATIENCE = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--by-ear", action="store_true")
    parser.add_argument("--show", type=int, default=0, help="print this many calls that went wrong")
    options = parser.parse_args()
    endings: Counter[str] = Counter()
    lengths = []
    for index in range(options.calls):
        caller, call = Caller(Random(f"{options.seed}/{index}"), options.by_ear), menpai.Call()
        result, lines = call.result, list[str]()
        while result["status"] == "open" and len(lines) < PATIENCE:
            result = call.hear(text := caller.reply(result))
            lines.append(f"  {text} → {(result['question'] or {'text': result['status']})['text']}")
        ending = {"open": "hung up", "handed_over": "handed over"}.get(
            result["status"], "cancelled"
        )
        if result["status"] == "confirmed":
            ending = "confirmed wrong" if wrong_fields(caller.address, result) else "right"
            if ending != "right" and not wrong_fields(caller.address, result, by_ear=True):
                endings["confirmed wrong, in spelling alone"] += 1
        endings[ending] += 1
        lengths.append(len(lines))
        if ending != "right" and options.show:
            options.show -= 1
            print(ending, "".join(caller.address.values()), *lines, sep="\n")
    for ending, count in endings.most_common():
        print(f"{ending}: {100 * count / options.calls:.1f}%")
    print(f"caller turns: median {median(lengths):g}, mean {mean(lengths):.1f}")


if __name__ == "__main__":
    main()
