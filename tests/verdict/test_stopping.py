import math
import random

import pytest
from analysis_cases import (
    ANSWERABLE,
    COMMIT,
    ask_live,
    compare,
    numbered,
    probe,
    probe_set,
    run_of,
)
from hypothesis import given
from hypothesis import strategies as st

from gitbench.format.figures import Effect, Plan
from gitbench.format.headline import Headline
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import METHODS, StoppingRule, Trial, paired_verdict
from gitbench.verdict.arithmetic import power
from gitbench.verdict.decide import PASSES, decide

PLAN = Plan(margin=0.05, sequential=True)
PROBES = numbered(300)
PASSING = run_of(PROBES, [1] * 300)
MIXED = probe_set(
    80,
    scoring=lambda i: ANSWERABLE,
    tags=lambda i: [f"t{i % 3}", f"u{i % 2}"],
    group=lambda i: min(i, 70),
    must_pass=lambda i: i == 5,
)
analyse = METHODS[2].analyse


def test_each_attempt_has_its_own_pinned_order():
    probes = load_probes(map(probe, "abcdeé"))
    orders = [StoppingRule(Trial(probes, PLAN, COMMIT, [], order=j)).order for j in (1, 2)]
    assert ["".join(p.id for p in order) for order in orders] == ["cébead", "acbéed"]


def test_fixing_only_the_failures_shown_does_not_pass_the_retry():
    probes = numbered(2000)
    before, after = run_of(probes, [1] * 2000), run_of(probes, [0, 1, 1, 1, 1] * 400)
    shown = {r.id for r in ask_live(Trial(probes, PLAN, COMMIT, before), after)}
    fixed = [old if old.id in shown else new for old, new in zip(before, after, strict=True)]
    for order in range(2, 8):
        trial = Trial(probes, PLAN, COMMIT, before, order)
        assert analyse(trial, before, fixed).findings.verdict == "regressed"


@pytest.mark.parametrize(("after", "verdict"), [([0, 1] * 150, "regressed"), ([1] * 300, "held")])
def test_only_the_probes_that_the_rule_asks_make_a_complete_run(after, verdict):
    trial, everything = Trial(PROBES, PLAN, COMMIT, PASSING), run_of(PROBES, after)
    asked = ask_live(trial, everything)
    found, complete = analyse(trial, PASSING, asked)
    assert (found.verdict, found.n_run, complete) == (verdict, len(asked), True)
    assert found.n_run < 150
    assert analyse(trial, PASSING, everything) == (found, False)
    for lacking in asked[:-1], asked[1:], []:
        short, complete = analyse(trial, PASSING, lacking)
        assert (short.verdict, complete) == ("inconclusive", False)


def test_a_set_that_runs_out_gets_the_fixed_interval_at_the_alpha_left():
    after = [0] * 5 + [1] * 25
    found = compare(numbered(30), [1] * 30, after, margin=0.0, sequential=True)
    assert (found.verdict, found.n_skipped) == ("regressed", 0)
    assert found.effect.high == pytest.approx(paired_verdict([1] * 30, after, alpha=0.035).high)


def test_errors_alone_never_stop_a_run():
    found = compare(PROBES, [1] * 300, [None] * 300, sequential=True)
    assert (found.verdict, found.n_run, found.n_unanswered) == ("inconclusive", 300, 300)


def test_a_baseline_that_is_scored_again_is_compared_as_scored_now():
    stored = run_of(PROBES, [0.5] * 300)
    found, _ = analyse(Trial(PROBES, PLAN, COMMIT, stored), PASSING, stored)
    assert (found.verdict, found.effect.mean) == ("regressed", -0.5)


@given(st.integers(0, 10**6), st.sampled_from([None, 0.1, 0.4]), st.sampled_from([1, 3]))
def test_a_live_run_and_its_analysis_agree(seed, margin, repeats):
    rng = random.Random(seed)
    guards = {"t0": 0.3} if seed % 2 else {}
    plan = Plan(margin=margin, sequential=True, repeats=repeats, tag_margins=guards)
    leanings = [[rng.random() ** 3, 0.2, rng.random(), 0.01] for _ in "ab"]
    before, after = (
        run_of(MIXED, [rng.choices([-1, 0.2, 1, None], weights, k=repeats) for _ in MIXED])
        for weights in leanings
    )
    trial = Trial(MIXED, plan, COMMIT, before)
    rule, refused = StoppingRule(trial), set()
    while not rule.done:
        name = rule.next_probe.id
        rule.add(rule.next_probe, *([r for r in run if r.id == name] for run in (before, after)))
        unwanted = {p.id for p in MIXED if not rule.wants(p)}
        assert refused <= unwanted
        refused = unwanted

    asked = [result for result in after if result.id in rule.study.pairs]
    found, complete = analyse(trial, before, asked)
    assert complete and "p0005" in rule.study.pairs
    assert found.effect.low <= found.effect.mean <= found.effect.high
    assert found.verdict not in PASSES or all(gate.verdict in PASSES for gate in found.gates)
    undecided = [g for g in found.gates if g.name == "mean" and g.verdict == "inconclusive"]
    assert not (undecided and found.n_skipped and found.verdict != "regressed")


@given(st.floats(1, 1e6), st.floats(0, 40))
def test_power_agrees_with_the_library(base, exponent):
    assert power(base, exponent) == pytest.approx(base**exponent, rel=1e-9)


def test_a_power_too_large_is_infinite():
    assert power(50.0, 1e6) == math.inf


@pytest.mark.parametrize(
    ("low", "high", "fitting"),
    [
        (0.01, 0.1, {"improved", "inconclusive", "regressed"}),
        (-0.01, 0.1, {"held", "inconclusive", "regressed"}),
        (-0.1, 0.1, {"inconclusive", "regressed"}),
        (-0.2, -0.1, {"regressed"}),
    ],
)
def test_a_sealed_verdict_is_never_better_than_its_interval(low, high, fitting):
    effect = Effect(mean=low, low=low, high=high)
    for verdict in "improved", "held", "inconclusive", "regressed":
        headline = Headline.model_construct(verdict=verdict, effect=effect, plan=PLAN)
        assert METHODS[2].fits(headline) == (verdict in fitting)
        assert METHODS[1].fits(headline) == (verdict == decide((low, high), PLAN.margin))
