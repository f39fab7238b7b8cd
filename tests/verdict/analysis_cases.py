"""Probes, results and exact probabilities for the analysis tests."""

import math
from functools import cache

from gitbench.format.figures import Plan
from gitbench.format.results import Result
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import METHOD, METHODS, StoppingRule, Trial
from gitbench.verdict.decide import deciding_gate
from gitbench.verdict.method_3 import judge
from gitbench.verdict.scores import Replies

COMMIT = "0123456789abcdef0123456789abcdef01234567"

PASS_FAIL = {"type": "exact_match", "answer": "yes"}
ANSWERABLE = {"type": "calibration", "answerable": True, "answer": "yes"}
UNANSWERABLE = {"type": "calibration", "answerable": False}
SIMILARITY = {"type": "similarity"}


def probe(name, scoring=PASS_FAIL, **more):
    return {"id": name, "prompt": f"{name}?", "scoring": scoring, **more}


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


def analyse(probes, before, after, plan, commit=COMMIT, **trial):
    """Today's findings."""
    return METHODS[METHOD].analyse(Trial(probes, plan, commit, before, **trial), before, after)[0]


def probe_set(n, **keys):
    """Pass/fail probes. Each key is a function from a probe's position to its value."""
    return load_probes(
        probe(f"p{i:04}", **{key: value(i) for key, value in keys.items()}) for i in range(n)
    )


def compare(probes, before, after, commit=COMMIT, **plan):
    """Findings from scores in the probes' order, under a margin of 0.05 unless told."""
    plan = Plan(**{"margin": 0.05, **plan})
    return analyse(probes, run_of(probes, before), run_of(probes, after), plan, commit)


def verdicts(found):
    return {gate.name: gate.verdict for gate in found.gates}


def gate(found, name):
    return next(each for each in found.gates if each.name == name)


def ask_live(trial, after):
    """The results that a run under the stopping rule would get, in the order asked."""
    rule, asked = StoppingRule(trial), []
    old, new = Replies(trial.probes.by_id, trial.registered), Replies(trial.probes.by_id, after)
    for each in rule.order:
        if rule.wants(each):
            rule.add(each, old.of(each.id), new.of(each.id))
            asked += new.of(each.id)
    assert rule.done
    return asked


def play(differences, plan):
    """The verdict and the number of probes asked, from as high a baseline as these allow."""
    probes = numbered(len(differences))
    before = [_result(p.id, min(1.0, 1 - d)) for p, d in zip(probes, differences, strict=True)]
    rule = StoppingRule(Trial(probes, plan, COMMIT, before))
    moves = {old.id: (old, d) for old, d in zip(before, differences, strict=True)}
    while not rule.done:
        old, d = moves[rule.next_probe.id]
        rule.add(rule.next_probe, [old], [_result(old.id, min(1.0, 1 + d))])
    return deciding_gate(judge(rule)[0]).verdict, len(rule.study.pairs)


@cache
def _result(name, score):
    return Result(id=name, score=score, output="reply")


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
