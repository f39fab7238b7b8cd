import pytest
from analysis_cases import COMMIT, analyse, ask_live, gate, probe_set, verdicts
from hypothesis import given, settings
from hypothesis import strategies as st

from gitbench.format.figures import Plan
from gitbench.format.results import Result
from gitbench.verdict import Trial, findings_sentence

RIGHT, WRONG, UNSURE = "right", "wrong", "unsure"
PLAN = Plan(margin=0.05)
both_plans = pytest.mark.parametrize("sequential", [False, True])


def runs(n, moves, **keys):
    """`moves` counts the probes that go from one kind of reply to another. The rest stay right."""
    pairs = [pair for pair, times in moves.items() for _ in range(times)]
    pairs += [(RIGHT, RIGHT)] * (n - len(pairs))
    probes = probe_set(n, **keys)
    before, after = (
        [
            Result(
                id=p.id, repeat=at, output=kind, score=float(kind == RIGHT), unsure=kind == UNSURE
            )
            for p, pair in zip(probes, pairs, strict=True)
            for at, kind in enumerate(pair[side].split())
        ]
        for side in (0, 1)
    )
    return probes, before, after


def compared(n, moves, plan=PLAN, **keys):
    probes, before, after = runs(n, moves, **keys)
    return analyse(probes, before, ask_live(Trial(probes, plan, COMMIT, before), after), plan)


@both_plans
def test_gains_on_misread_replies_do_not_hide_a_drop(sequential):
    plan = Plan(margin=0.05, sequential=sequential)
    found = compared(400, {(UNSURE, RIGHT): 70, (RIGHT, WRONG): 40}, plan)
    assert found.verdict == "inconclusive"
    assert verdicts(found) == {"mean": "improved", "reading": "inconclusive"}
    assert (gate(found, "reading").n, found.n_skipped) == (70, 0)
    assert "it is not shown to hold. To rule that out, import" in findings_sentence(found, plan)


def test_the_same_gains_on_plainly_wrong_replies_count():
    assert verdicts(compared(400, {(WRONG, RIGHT): 70, (RIGHT, WRONG): 40})) == {"mean": "improved"}


def test_a_rise_that_may_be_only_better_reading_is_held():
    found = compared(400, {(UNSURE, RIGHT): 70, (RIGHT, WRONG): 4})
    assert found.verdict == "held"
    assert verdicts(found) == {"mean": "improved", "reading": "held"}
    assert findings_sentence(found, PLAN).count("If those were right, it only holds") == 1


def test_with_no_margin_such_a_rise_is_no_pass():
    assert compared(400, {(UNSURE, RIGHT): 70}, Plan(margin=0)).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("moves", "verdict"),
    [
        ({(UNSURE, RIGHT): 20, (WRONG, RIGHT): 60, (RIGHT, WRONG): 10}, "improved"),
        ({(UNSURE, RIGHT): 34, (RIGHT, UNSURE): 28}, "held"),
        ({(UNSURE, UNSURE): 100}, "held"),
        ({(UNSURE, WRONG): 100}, "held"),
        ({(RIGHT, UNSURE): 10, (RIGHT, WRONG): 80}, "regressed"),
        ({(RIGHT, UNSURE): 20, (RIGHT, WRONG): 24}, "regressed"),
        ({(RIGHT, UNSURE): 8, (RIGHT, WRONG): 16}, "inconclusive"),
        ({(UNSURE, RIGHT): 20, (RIGHT, WRONG): 90}, "regressed"),
        ({(UNSURE, RIGHT): 20, (RIGHT, WRONG): 40}, "inconclusive"),
    ],
)
def test_it_is_silent_where_the_outcome_does_not_rest_on_a_surplus(moves, verdict):
    assert verdicts(compared(400, moves)) == {"mean": verdict}


def test_a_fall_that_rests_on_unsure_failures_still_fails_and_says_so():
    found = compared(400, {(RIGHT, UNSURE): 70})
    assert found.verdict == "regressed"
    assert verdicts(found) == {"mean": "regressed", "reading": "inconclusive"}
    assert "Read those flips before you reject the model" in findings_sentence(found, PLAN)


def test_an_undecided_fall_that_rests_on_them_names_the_remedy():
    found = compared(400, {(RIGHT, UNSURE): 20})
    assert verdicts(found) == {"mean": "inconclusive", "reading": "inconclusive"}
    sentence = findings_sentence(found, PLAN)
    assert "--scorer judge" in sentence
    assert "register more probes" not in sentence


def test_a_guarded_tag_cannot_hold_on_misread_replies():
    plan = Plan(margin=0.2, tag_margins={"refunds": 0.1})
    moves = {(UNSURE, RIGHT): 25, (RIGHT, WRONG): 15}
    found = compared(400, moves, plan, tags=lambda i: ["refunds"] if i < 150 else [])
    assert verdicts(found) == {"mean": "held", "tag:refunds": "held", "reading": "inconclusive"}
    assert '25 probes of the tag "refunds"' in gate(found, "reading").reason


def test_only_the_unsure_share_of_repeats_is_in_doubt():
    plan, right = Plan(margin=0.05, repeats=2), "right right"
    rest = {(right, "wrong wrong"): 30, (right, right): 290}
    half = compared(400, {("unsure wrong", right): 80, **rest}, plan)
    whole = compared(400, {("unsure unsure", right): 80, **rest}, plan)
    assert (half.verdict, whole.verdict) == ("held", "inconclusive")


KINDS = st.sampled_from([RIGHT, WRONG, UNSURE])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.dictionaries(st.tuples(KINDS, KINDS), st.integers(0, 20)))
def test_doubt_never_makes_a_verdict_better_or_fails_a_run(moves):
    probes, before, after = runs(200, moves)
    sure = [[r.model_copy(update={"unsure": False}) for r in run] for run in (before, after)]
    was, now = analyse(probes, *sure, PLAN), analyse(probes, before, after, PLAN)
    assert now.effect == was.effect
    allowed = {"improved": {"held", "inconclusive"}, "held": {"inconclusive"}}
    assert now.verdict in {was.verdict, *allowed.get(was.verdict, ())}
