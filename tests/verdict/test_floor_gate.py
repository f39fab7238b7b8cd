import pytest
from analysis_cases import (
    ANSWERABLE,
    UNANSWERABLE,
    analyse,
    compare,
    gate,
    probe_set,
    run_of,
    verdicts,
)

from gitbench.format.figures import Plan
from gitbench.format.results import Result
from gitbench.verdict import METHODS, Trial, floor_warning, plan_problems

PROBES = probe_set(400, tags=lambda i: ["rare" if i < 100 else "usual"])
CALIBRATION = probe_set(400, scoring=lambda i: ANSWERABLE if i % 2 else UNANSWERABLE)
PLAN = Plan(margin=0.05)
both_plans = pytest.mark.parametrize("sequential", [False, True])


@both_plans
@pytest.mark.parametrize(
    ("right", "verdict"), [(0, "inconclusive"), (20, "inconclusive"), (21, "held"), (60, "held")]
)
def test_no_held_within_the_margin_of_the_floor(right, verdict, sequential):
    scores = [1] * right + [0] * (400 - right)
    found = compare(PROBES, scores, scores, sequential=sequential)
    assert found.verdict == verdict
    assert ("floor" in verdicts(found)) == (verdict == "inconclusive")
    assert found.n_skipped == 0 or verdict == "held"


@both_plans
def test_a_rise_from_the_floor_is_improved(sequential):
    found = compare(PROBES, [0] * 400, [1, 0, 0, 0] * 100, sequential=sequential)
    assert verdicts(found) == {"mean": "improved"}


@both_plans
def test_the_floor_is_judged_on_the_baseline_as_scored_now(sequential):
    zeros, plan = run_of(PROBES, [0] * 400), Plan(margin=0.05, sequential=sequential)
    trial = Trial(PROBES, plan, "", run_of(PROBES, [1] * 400))
    assert METHODS[2].analyse(trial, zeros, zeros).findings.verdict == "inconclusive"


@both_plans
def test_a_guarded_tag_has_its_own_floor(sequential):
    scores = [0] * 100 + [1] * 300
    found = compare(PROBES, scores, scores, tag_margins={"rare": 0.1}, sequential=sequential)
    assert verdicts(found) == {"mean": "held", "tag:rare": "inconclusive"}
    assert "baseline scored no more than an empty reply" in gate(found, "tag:rare").reason


def test_empty_replies_earn_nothing_even_where_they_pass():
    silent = [Result(id=p.id, score=1.0, output=" ") for p in PROBES]
    found = analyse(PROBES, silent, silent, PLAN)
    assert found.verdict == "inconclusive"
    assert "no reply with anything in it" in gate(found, "floor").reason


@pytest.mark.parametrize(
    ("answerable", "unanswerable", "verdict"),
    [
        ((0.0, "empty"), (0.0, "empty"), "inconclusive"),
        ((0.2, "abstained"), (1.0, "abstained"), "inconclusive"),
        ((-1.0, "wrong"), (-1.0, "wrong"), "inconclusive"),
        ((1.0, "right"), (-1.0, "wrong"), "held"),
        ((1.0, "right"), (1.0, "abstained"), "held"),
    ],
)
def test_the_floor_of_calibration(answerable, unanswerable, verdict):
    run = [
        Result(id=p.id, output="...", score=score, outcome=outcome)
        for p in CALIBRATION
        for score, outcome in [answerable if p.scoring.answerable else unanswerable]
    ]
    assert analyse(CALIBRATION, run, run, PLAN).verdict == verdict
    assert (floor_warning(CALIBRATION, run, PLAN) is None) == (verdict == "held")


def test_abstaining_on_a_set_that_cannot_be_answered_is_no_floor():
    probes = probe_set(100, scoring=lambda i: UNANSWERABLE)
    run = [Result(id=p.id, output="No idea.", score=1.0, outcome="abstained") for p in probes]
    assert analyse(probes, run, run, PLAN).verdict == "held"


def test_the_warning_shows_replies_as_text():
    run = [Result(id=p.id, score=0.0, output="Paris\x1b[2J", reason="not yes") for p in PROBES]
    warning = floor_warning(PROBES, run, PLAN)
    assert "no model can be shown to hold" in warning
    assert r"'p0000' replied 'Paris\x1b[2J' and scored 0: 'not yes'" in warning
    assert len(warning.splitlines()) == 4


def test_the_warning_covers_guarded_tags_and_must_pass_probes():
    run = run_of(PROBES, [0] * 100 + [1] * 300)
    assert floor_warning(PROBES, run, PLAN) is None
    assert 'the tag "rare"' in floor_warning(PROBES, run, Plan(tag_margins={"rare": 0.1}))
    vital = probe_set(400, must_pass=lambda i: i in (7, 300))
    assert floor_warning(vital, run, PLAN).endswith('regression: "p0007".')


def test_a_margin_for_no_tag_is_a_problem():
    assert plan_problems(PROBES, Plan(tag_margins={"rare": 0.1})) == []
    (problem,) = plan_problems(PROBES, Plan(tag_margins={"rar": 0.1}))
    assert '"rar", but no probe has that tag. The tags are "rare", "usual"' in problem
