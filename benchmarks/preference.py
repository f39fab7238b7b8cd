"""Whether a judge that favours one position gives equal models an effect under `preference`.

    python benchmarks/preference.py [--runs N] [--probes N]

The judge and the models are stand-ins. A reply is a number, its quality. The judge sees the gap
between two replies through noise, and adds a bias for the one shown first. The control asks the
same judge in one order only, with the reply first.
"""

import argparse
import json
import random
import re
from statistics import fmean

from gitbench import Reply, load_probes, paired_verdict
from gitbench.scorers import Helpers, score_replies

NOISE = 0.5
TIE = 0.25
MARGIN = 0.1
POINTS = {"A": 1.0, "tie": 0.5, "B": 0.0}


class BiasedJudge:
    """Qualities have a standard deviation of 1, and `bias` is in the same unit."""

    def __init__(self, bias: float, draw: random.Random) -> None:
        self.bias, self.draw = bias, draw

    def pick(self, first: float, second: float) -> str:
        gap = first - second + self.bias + self.draw.gauss(0, NOISE)
        if abs(gap) < TIE:
            return "tie"
        return "A" if gap > 0 else "B"

    def __call__(self, prompt: str) -> str:
        first, second = map(float, re.findall(r"BEGIN REPLY [AB] \w+\n(.+)", prompt))
        return json.dumps({"better_reply": self.pick(first, second), "reason": "A stand-in."})


def one_run(bias: float, drop: float, size: int, seed: int) -> tuple[list[float], list[float]]:
    """The new model's scores against the old one's replies: in both orders, and in one.

    The old model's own scores are all 0.5, since its replies are the references.
    """
    draw = random.Random(seed)
    judge = BiasedJudge(bias, draw)
    old = [draw.gauss(0, 1) for _ in range(size)]
    new = [draw.gauss(-drop, 1) for _ in range(size)]
    probes = load_probes(
        {"id": n, "prompt": "Q?", "scoring": {"type": "preference", "reference": str(quality)}}
        for n, quality in enumerate(old)
    )
    both = [score_replies(p, [Reply(str(new[int(p.id)]))], Helpers(judge)).score for p in probes]
    return both, [POINTS[judge.pick(*pair)] for pair in zip(new, old, strict=True)]


def summary(runs: tuple[list[float], ...]) -> str:
    """The mean effect, and the shares of runs called improved and called a pass."""
    verdicts = [paired_verdict([0.5] * len(run), run, MARGIN).verdict for run in runs]
    improved = verdicts.count("improved") / len(runs)
    passed = improved + verdicts.count("held") / len(runs)
    return f"{fmean(map(fmean, runs)) - 0.5:+.3f} | {improved:.1%} | {passed:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--probes", type=int, default=200)
    options = parser.parse_args()
    print("| Drop | Bias | Effect | Improved | Passed | One order: effect | Improved | Passed |")
    for drop in (0, 0.5):
        for bias in (0, 1, 3):
            runs = [one_run(bias, drop, options.probes, seed) for seed in range(options.runs)]
            both, one = zip(*runs, strict=True)
            print(f"| {drop} | {bias} | {summary(both)} | {summary(one)} |", flush=True)


if __name__ == "__main__":
    main()
