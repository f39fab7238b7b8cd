import random

import pytest
from analysis_cases import analyse, gate, numbered, probe_set

from gitbench.format.figures import Plan
from gitbench.format.results import Result, Usage
from gitbench.format.run_info import Prices

both_plans = pytest.mark.parametrize("sequential", [False, True])


def lengths(n):
    rng = random.Random(n)
    return [round(rng.lognormvariate(4, 1)) + 1 for _ in range(n)]


def spend(before, after, limit=1.5, sequential=False, probes=None, **prices):
    """Findings where every probe passes, from each reply's output tokens."""
    probes = probes or numbered(len(before))

    def run(tokens):
        usages = [n and Usage(input_tokens=10, output_tokens=n, seconds=0) for n in tokens]
        return [
            Result(id=p.id, score=1.0, output="yes", usage=usage)
            for p, usage in zip(probes, usages, strict=True)
        ]

    plan = Plan(margin=0.2, max_cost=limit, sequential=sequential)
    return analyse(probes, run(before), run(after), plan, **prices)


@both_plans
@pytest.mark.parametrize("n", [30, 100, 1000])
@pytest.mark.parametrize(("growth", "verdict"), [(1, "held"), (90, "regressed")])
def test_obvious_cases_are_decided_on_small_sets(growth, verdict, n, sequential):
    found = spend(lengths(n), [growth * tokens for tokens in lengths(n)], sequential=sequential)
    assert found.verdict == gate(found, "cost").verdict == verdict


def test_the_ratio_is_of_totals():
    cost = gate(spend([90] * 400, [90] * 380 + [2090] * 20), "cost").cost
    assert cost.low < cost.ratio == 2 < cost.high
    assert cost.unit == "tokens"


def test_prices_are_used_only_if_both_sides_have_them():
    cheap, dear = Prices(input=1.0, output=2.0), Prices(input=3.0, output=6.0)
    found = spend(lengths(100), lengths(100), prices_before=cheap, prices_after=dear)
    cost = gate(found, "cost").cost
    assert (found.verdict, cost.unit, cost.ratio) == ("regressed", "price", pytest.approx(3))
    assert gate(spend(lengths(100), lengths(100), prices_after=dear), "cost").cost.ratio == 1


def test_a_free_model_on_either_side():
    free, paid = Prices(input=0.0, output=0.0), Prices(input=1.0, output=1.0)
    found = [
        spend(lengths(50), lengths(50), prices_before=old, prices_after=new).verdict
        for old, new in ((free, paid), (paid, free), (free, free))
    ]
    assert found == ["regressed", "held", "held"]


@both_plans
@pytest.mark.parametrize(
    ("before", "after"),
    [([None], [None]), ([None], [50]), ([50], [None]), ([50] * 10, [50] * 9 + [None])],
)
def test_no_usage_never_passes_and_does_not_prolong_a_run(before, after, sequential):
    found = spend((before * 500)[:500], (after * 500)[:500], sequential=sequential)
    assert found.verdict == "inconclusive"
    assert "lack a count of input or output tokens" in gate(found, "cost").reason
    assert (found.n_run < 100) == sequential


def test_absurd_counts_and_prices_still_get_a_verdict():
    dear = Prices(input=1e300, output=1e300)
    found = spend([5] * 30, [10**400] * 30, prices_before=dear, prices_after=dear)
    assert found.verdict == "regressed"


def test_missing_usage_does_not_hide_a_rise():
    assert spend([50] * 100, [None] + [5000] * 99).verdict == "regressed"


def test_a_sequential_run_goes_on_until_the_cost_is_decided():
    found = spend(lengths(1000), lengths(1000), sequential=True)
    assert gate(found, "mean").n == gate(found, "cost").n == found.n_run == 200
    near = spend(lengths(1000), lengths(1000)[::-1], limit=1.01, sequential=True)
    assert (near.verdict, near.n_skipped) == ("inconclusive", 0)


def test_a_group_is_one_piece_of_evidence():
    before, after = [90] * 400, [90] * 300 + [490] * 100
    assert gate(spend(before, after), "cost").verdict == "regressed"
    grouped = probe_set(400, group=lambda i: i // 50)
    assert gate(spend(before, after, probes=grouped), "cost").verdict == "inconclusive"
