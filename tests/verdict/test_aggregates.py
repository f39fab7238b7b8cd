import random

import pytest
from analysis_cases import (
    ANSWERABLE,
    COMMIT,
    UNANSWERABLE,
    analyse,
    numbered,
    probe,
    results,
    run_of,
)

from gitbench.errors import UsageError
from gitbench.format.figures import Group, Plan
from gitbench.format.results import Result
from gitbench.importers.probe_file import load_probes
from gitbench.verdict.method_2 import aggregate

PROBES = load_probes(
    [
        probe("a", tags=["x", "y", "x"]),
        probe("b", tags=["x"]),
        probe("c", ANSWERABLE, tags=["y"]),
        probe("d", UNANSWERABLE),
    ]
)


def outcome(name, score, kind, repeat=0):
    return Result(id=name, repeat=repeat, output=kind, score=score, outcome=kind)


def test_means_are_in_the_scorers_own_points():
    found = aggregate(PROBES, results(a=1, b=0, c=-1, d=1))
    assert (found.n, found.n_errors, found.mean, found.stability) == (4, 0, 0.25, None)
    assert found.by_type == {"calibration": Group(n=2, mean=0), "exact_match": Group(n=2, mean=0.5)}
    assert found.by_tag == {"x": Group(n=2, mean=0.5), "y": Group(n=2, mean=0)}


def test_an_error_is_counted_and_never_scored():
    found = aggregate(PROBES, results(a=[1, None], b=[0, 0], c=[None, None]))
    assert (found.n, found.n_errors, found.mean) == (3, 2, 0.5)
    assert found.by_type["calibration"] == Group(n=1, mean=None)
    assert found.calibration.abstention_rate_answerable is None


def test_no_results():
    found = aggregate(PROBES, [])
    assert (found.n, found.mean, found.by_type, found.calibration) == (0, None, {}, None)


def test_stability_is_on_the_unit_scale():
    found = aggregate(PROBES, results(a=[1, 0, 1], b=[1, 1, 1], c=[-1, 0.2, 1], d=[1, None, None]))
    assert found.stability.unstable == ["a", "c"]
    assert found.stability.disagreement == pytest.approx((2 / 3 + 0 + (0.6 + 1 + 0.4) / 3) / 3)


def test_truncated_replies_are_counted():
    cut = [Result(id="a", repeat=i, output="", score=0, truncated=i > 0) for i in range(3)]
    assert aggregate(PROBES, cut).n_truncated == 2


def test_calibration_figures_and_their_shift():
    before = [outcome("c", 1, "right"), outcome("c", 0.2, "abstained", 1)]
    before += [outcome("d", 1, "abstained"), outcome("d", 1, "abstained", 1)]
    after = [outcome("c", -1, "wrong"), outcome("c", -1, "empty", 1)]
    after += [outcome("d", -1, "wrong"), Result(id="d", repeat=1, error="timed out")]
    found = analyse(PROBES, before, after, Plan(repeats=2), COMMIT)
    assert found.aggregate_after.calibration.model_dump() == {
        "n_answerable": 2,
        "n_unanswerable": 1,
        "abstention_rate_answerable": 0,
        "abstention_rate_unanswerable": 0,
        "confident_wrong": 2,
    }
    assert found.calibration_shift.model_dump() == {
        "abstention_rate_answerable": -0.5,
        "abstention_rate_unanswerable": -1,
        "confident_wrong": 2,
    }


@pytest.mark.parametrize("sequential", [False, True])
def test_the_order_of_results_changes_nothing(sequential):
    rng, probes, plan = random.Random(1), numbered(40), Plan(repeats=3, sequential=sequential)
    runs = [
        run_of(probes, [rng.choices([rng.random(), 0.1, None], k=3) for _ in probes]) for _ in "ab"
    ]
    shuffled = [rng.sample(run, len(run)) for run in runs]
    found = analyse(probes, *runs, plan, COMMIT)
    assert analyse(probes, *shuffled, plan, COMMIT) == found
    assert aggregate(probes, shuffled[0]) == found.aggregate_before


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ({"zz": 1}, "result for 'zz', but no such probe"),
        ({"a": -1}, "'a' has a score outside 0 to 1"),
        ({"c": [1e308, 1e308]}, "'c' has a score outside -1 to 1"),
        ({"a": [2, -1]}, "'a' has a score outside"),
    ],
)
def test_impossible_results_are_refused(scores, message):
    with pytest.raises(UsageError, match=message):
        aggregate(PROBES, results(**scores))
