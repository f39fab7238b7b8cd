"""A quick version of benchmarks/statistics_targets.py, with its hardest cases."""

import random
import statistics
from collections import Counter
from functools import cache

import pytest
from analysis_cases import binomial, outcomes, play

from gitbench.format.figures import Plan
from gitbench.verdict.decide import decide
from gitbench.verdict.fixed import fixed_interval
from gitbench.verdict.power import OTHER_MODEL, SAME_MODEL, detectable_drop, probes_needed


@cache
def interval(n, worse, better, drop=-1.0, gain=1.0):
    counts = +Counter({drop: worse, 0.0: n - worse - better, gain: better})
    return fixed_interval(counts, counts, 0.05)


def chances(n, worse, better, margin=None, sizes=()):
    """The exact probability of each verdict."""
    total = Counter()
    for b, c, chance in outcomes(n, worse, better):
        total[decide(interval(n, b, c, *sizes), margin)] += chance
    return total


def flips(rng, n, worse, better):
    return rng.choices([-1.0, 1.0, 0.0], [worse, better, 1 - worse - better], k=n)


@pytest.mark.parametrize("n", [15, 21, 30, 41, 72, 100, 147, 200])
def test_errors_on_pass_fail_probes(n):
    for margin in 0, 0.01, 0.02, 0.05, 0.1, 0.2:
        for better in 0, 0.009, 0.02, 0.1, (1 - margin) / 2:
            rates = chances(n, margin + better, better, margin)
            assert rates["regressed"] <= 0.035
            assert rates["held"] + rates["improved"] <= 0.035


@pytest.mark.parametrize(("worse", "better"), [(0.002, 0.001), (0.005, 0), (0.01, 0.01)])
def test_errors_when_few_of_2000_probes_flip(worse, better):
    rates = chances(2000, worse, better, worse - better)
    assert max(rates["regressed"], rates["held"] + rates["improved"]) <= 0.035


@pytest.mark.parametrize("sizes", [(-0.4, 0.6), (-1.0, 0.05), (-0.05, 1.0)])
@pytest.mark.parametrize("n", [15, 31, 57, 107])
def test_errors_on_lopsided_scores(n, sizes):
    drop, gain = sizes
    for margin in 0, 0.02:
        for changed in 0.5, 1:
            worse = (changed * gain + margin) / (gain - drop)
            rates = chances(n, worse, changed - worse, margin, sizes)
            assert max(rates["regressed"], rates["held"] + rates["improved"]) <= 0.035


@pytest.mark.parametrize("sequential", [False, True])
@pytest.mark.parametrize("n", [15, 150])
def test_errors_on_a_mixture_of_scores(n, sequential):
    rng, plan = random.Random(n), Plan(margin=0.05, sequential=sequential)
    pool = [rng.betavariate(2, 1) - rng.betavariate(2, 1) for _ in range(15)]
    pool += [-d for d in pool] + [-1.0] * 7 + [1.0] * 2 + [-0.4, -0.4, 0.4, 0.4] + [0.0] * 57
    assert statistics.mean(pool) == pytest.approx(-0.05)
    verdicts = Counter(play(rng.choices(pool, k=n), plan)[0] for _ in range(600))
    assert max(verdicts["regressed"], verdicts["held"] + verdicts["improved"]) <= 0.035 * 600


def test_errors_of_a_long_sequential_run():
    rng, plan = random.Random(2), Plan(margin=0.05, sequential=True)
    verdicts = Counter(play(flips(rng, 600, 0.1, 0.05), plan)[0] for _ in range(300))
    assert max(verdicts["regressed"], verdicts["held"] + verdicts["improved"]) <= 0.035 * 300


@pytest.mark.parametrize(
    ("n", "worse", "better", "power"), [(30, 0.25, 0, 0.8), (200, 0.1, 0.02, 0.9)]
)
def test_power(n, worse, better, power):
    assert chances(n, worse, better)["regressed"] >= power


@pytest.mark.parametrize("n", [15, 30, 200])
def test_whatever_the_exact_mcnemar_test_finds_is_found(n):
    for changed in range(6, n + 1):
        tail, better = 0, -1
        while (tail := tail + binomial(changed, better + 1, 0.5)) <= 0.025:
            better += 1
        assert interval(n, changed - better, better)[1] < 0


@pytest.mark.parametrize(
    ("worse", "better", "verdict", "calls"),
    [(0.125, 0.025, "regressed", 350), (0.02, 0.02, "held", 155)],
)
def test_sequential_runs_save_calls(worse, better, verdict, calls):
    rng, plan = random.Random(3), Plan(margin=0.05, sequential=True)
    runs = [play(flips(rng, 2000, worse, better), plan) for _ in range(100)]
    # A median of so few runs can be a tenth out.
    assert statistics.median(asked for _, asked in runs) <= 1.1 * calls
    assert sum(found == verdict for found, _ in runs) >= 98


@pytest.mark.parametrize("noise", [0, SAME_MODEL, OTHER_MODEL])
@pytest.mark.parametrize("margin", [None, 0.05, 0.2])
@pytest.mark.parametrize("n", [30, 100, 200])
def test_the_promised_drop_is_detected_about_four_times_in_five(n, margin, noise):
    drop = detectable_drop(n, Plan(margin=margin), noise)
    assert 0.74 <= chances(n, noise + drop, noise, margin)["regressed"] <= 0.9


@pytest.mark.parametrize("margin", [0.02, 0.05, 0.1, 0.2, 0.5])
@pytest.mark.parametrize("sequential", [False, True])
def test_the_least_probes_for_a_margin_is_exact(margin, sequential):
    plan = Plan(margin=margin, sequential=sequential)
    n = probes_needed(plan, 0)
    assert [play([0.0] * size, plan)[0] for size in (n - 1, n)] == ["inconclusive", "held"]


@pytest.mark.parametrize("margin", [0.05, 0.1, 0.2])
def test_the_probes_asked_for_show_held_about_four_times_in_five(margin):
    rates = chances(probes_needed(Plan(margin=margin), SAME_MODEL), SAME_MODEL, SAME_MODEL, margin)
    assert 0.74 <= rates["held"] + rates["improved"] <= 0.88


def test_the_promises_hold_for_a_sequential_plan():
    rng, plan = random.Random(4), Plan(margin=0.05, sequential=True)
    n = probes_needed(plan, SAME_MODEL)
    for drop, verdict in (0, "held"), (detectable_drop(n, plan, SAME_MODEL), "regressed"):
        found = [play(flips(rng, n, SAME_MODEL + drop, SAME_MODEL), plan)[0] for _ in range(200)]
        assert 0.74 <= found.count(verdict) / 200 <= 0.92
