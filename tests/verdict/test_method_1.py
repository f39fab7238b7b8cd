import random

import pytest
from analysis_cases import COMMIT, numbered, run_of
from hypothesis import given
from hypothesis import strategies as st

from gitbench.format.figures import Plan
from gitbench.verdict import paired_verdict, sample
from gitbench.verdict.decide import decide
from gitbench.verdict.looks import ordered_ids
from gitbench.verdict.method_1.analysis import analyse
from gitbench.verdict.method_1.betting import Bettor, anytime_interval
from gitbench.verdict.method_1.sequential import SequentialTest

PLAN = Plan(margin=0.05, sequential=True)
PROBES = numbered(300)
ORDER = [PROBES.by_id[name] for name in ordered_ids(PROBES.by_id, COMMIT)]
PASSES = run_of(ORDER, [1] * 300)


def play(differences, plan):
    """The verdict and the number of probes asked."""
    test = SequentialTest(plan, len(differences))
    test.count(differences, differences)
    return decide(test.interval(), plan.margin), test.n_run


def test_the_order_is_pinned():
    assert "".join(ordered_ids("abcdeé", COMMIT)) == "cdbeaé"


@pytest.mark.parametrize(
    ("after", "margin", "verdict"),
    [
        ([0, 1] * 150, 0.05, "regressed"),
        ([0, 1] * 150, None, "regressed"),
        ([1] * 300, 0.05, "held"),
    ],
)
def test_the_stop_is_rederived_and_later_results_are_ignored(after, margin, verdict):
    plan, run = Plan(margin=margin, sequential=True), run_of(ORDER, after)
    found = analyse(PROBES, PASSES, run, plan, COMMIT)
    stop = found.n_run
    assert (found.verdict, found.n_skipped, found.n_unanswered) == (verdict, 300 - stop, 0)
    assert found.aggregate_before.n == found.aggregate_after.n == stop < 200
    assert analyse(PROBES, PASSES, run[:stop], plan, COMMIT) == found

    short = analyse(PROBES, PASSES, run[: stop - 1], plan, COMMIT)
    assert (short.verdict, short.n_run, short.n_skipped) == ("inconclusive", stop - 1, 301 - stop)


@pytest.mark.parametrize("gap", [0, 3])
def test_a_probe_cannot_be_left_out(gap):
    found = analyse(PROBES, PASSES, PASSES[:gap] + PASSES[gap + 1 :], PLAN, COMMIT)
    assert (found.n_run, found.verdict) == (gap, "inconclusive")


def test_a_set_that_runs_out_gets_the_fixed_interval_at_the_alpha_left():
    probes, after = numbered(30), [0] * 5 + [1] * 25
    runs = run_of(probes, [1] * 30), run_of(probes, after)
    found = analyse(probes, *runs, Plan(sequential=True), COMMIT)
    assert (found.verdict, found.n_skipped) == ("regressed", 0)
    assert found.effect.high == pytest.approx(paired_verdict([1] * 30, after, alpha=0.035).high)


def test_worse_is_no_stop_while_the_margin_is_open():
    assert play([-1.0, 0, 0, 0, 0] * 60, Plan(margin=0.2, sequential=True)) == ("inconclusive", 300)


def test_an_improvement_stops_a_plan_without_a_margin():
    verdict, asked = play([1.0, 0] * 150, Plan(sequential=True))
    assert verdict == "improved" and asked < 30


def test_errors_alone_never_stop_a_run():
    found = analyse(PROBES, PASSES, run_of(ORDER, [None] * 300), PLAN, COMMIT)
    assert (found.verdict, found.n_run, found.n_unanswered) == ("inconclusive", 300, 300)


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=50), st.sampled_from([5.0, 50.0, 1e7]))
def test_the_interval_ends_where_the_bettor_reaches_the_goal(differences, goal):
    counts = {d: differences.count(d) for d in differences}
    low, high = anytime_interval(counts, counts, goal)
    for end, sign in (low, 1), (-high, -1):
        assert -1 <= end <= sign * sum(differences) / len(differences)
        if end > -0.999:
            bettor = Bettor(end)
            assert [bettor.play(sign * d) for d in differences][-1] == pytest.approx(goal, rel=1e-7)


def test_pooling_many_values_does_not_move_the_anytime_interval(monkeypatch):
    rng = random.Random(1)
    counts = {rng.random() - rng.random(): rng.choice([1, 5]) for _ in range(2000)}
    pooled = anytime_interval(counts, counts, 50)
    monkeypatch.setattr(sample, "_MANY", len(counts))
    assert pooled == pytest.approx(anytime_interval(counts, counts, 50), abs=1e-10)
