"""Probes, results and exact probabilities for the analysis tests."""

import math
from functools import cache

from gitbench.format.results import Result
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import SequentialTest
from gitbench.verdict.decide import decide

COMMIT = "0123456789abcdef0123456789abcdef01234567"

PASS_FAIL = {"type": "exact_match", "answer": "yes"}
ANSWERABLE = {"type": "calibration", "answerable": True, "answer": "yes"}
UNANSWERABLE = {"type": "calibration", "answerable": False}
SIMILARITY = {"type": "similarity"}


def probe(name, scoring=PASS_FAIL, **more):
    return {"id": name, "prompt": "?", "scoring": scoring, **more}


@cache
def numbered(n):
    return load_probes(probe(f"p{i:04}", SIMILARITY) for i in range(n))


def results(**scores):
    """A score, None for an error, or a list of those for repeats, by probe id."""
    return [
        Result(id=name, repeat=repeat, error="timed out")
        if score is None
        else Result(id=name, repeat=repeat, score=float(score), output=f"{name}#{repeat}={score}")
        for name, given in scores.items()
        for repeat, score in enumerate(given if isinstance(given, list) else [given])
    ]


def run_of(probes, scores):
    return results(**{p.id: score for p, score in zip(probes, scores, strict=False)})


def flipped(n, worse, better=0):
    """Pass/fail scores before and after."""
    same = [1] * (n - worse - better)
    return [1] * worse + [0] * better + same, [0] * worse + [1] * better + same


def play(differences, plan):
    """The verdict and the number of probes asked."""
    test = SequentialTest(plan, len(differences))
    test.count(differences, differences)
    return decide(test.interval(), plan.margin), test.n_run


def binomial(n, k, p):
    if p in (0, 1):
        return float(k == n * p)
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    return math.exp(ways + k * math.log(p) + (n - k) * math.log1p(-p))


def outcomes(n, worse, better):
    """Each count of worse and better probes that is not vanishingly rare, with its probability."""
    for b in range(n + 1):
        if (of_b := binomial(n, b, worse)) > 1e-7:
            for c in range(n - b + 1):
                chance = of_b * binomial(n - b, c, min(better / (1 - worse), 1))
                if chance > 1e-7:
                    yield b, c, chance
