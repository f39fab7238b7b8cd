import pytest
from analysis_cases import ANSWERABLE, COMMIT, analyse, flipped, numbered, probe, results, run_of
from hypothesis import given
from hypothesis import strategies as st

from gitbench.format.figures import Findings, Group, Plan
from gitbench.format.reply import ToolCall
from gitbench.format.results import Check, Result
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import paired_verdict

PROBES = load_probes([probe("a"), probe("b", tags=["t"]), probe("c", ANSWERABLE), probe("d")])


def compare(before, after, **plan):
    return analyse(PROBES, results(**before), results(**after), Plan(**plan), COMMIT)


def test_the_effect_is_on_the_unit_scale_and_the_delta_in_points():
    found = compare({"a": 1, "b": 1, "c": 1, "d": 1}, {"a": 1, "b": 1, "c": -1, "d": 1})
    assert (found.effect.mean, found.aggregate_delta.mean) == (-0.25, -0.5)
    assert found.aggregate_delta.by_type["calibration"] == Group(n=1, mean=-2)
    assert Findings.model_validate_json(found.model_dump_json()) == found


def test_flips_are_worst_first_on_the_unit_scale():
    found = compare({"a": 0, "b": 1, "c": 0.2, "d": 1}, {"a": 1, "b": 0, "c": -1, "d": 0})
    assert [flip.id for flip in found.flips] == ["b", "d", "c", "a"]
    assert (found.n_worse, found.n_better) == (3, 1)
    assert list(dict(found.flips[2]).values())[:5] == ["c", 0.2, -1, "c#0=0.2", "c#0=-1"]


def test_with_repeats_a_flip_shows_the_change_and_rounding_breaks_no_tie():
    found = compare(
        {"a": [0, 0, 1], "b": [1, 1, 1], "c": [1, 0.2, -1], "d": [1, 0, 1]},
        {"a": [0, 0, 0], "b": [1, 0, 1], "c": [-1, 1, 0.2], "d": [1, 1, 1]},
        repeats=3,
    )
    assert [(flip.before_output, flip.after_output) for flip in found.flips] == [
        ("a#2=1", "a#0=0"),
        ("b#0=1", "b#1=0"),
        ("d#1=0", "d#0=1"),
    ]


def test_the_delta_leaves_out_probes_unanswered_on_either_side():
    found = compare({"a": None, "b": 1, "c": 1, "d": 1}, {"a": 0, "b": None, "c": 1, "d": 0})
    assert (found.n_unanswered, found.aggregate_delta.n, found.effect.mean) == (2, 2, -0.5)
    assert found.aggregate_delta.by_tag == {"t": Group(n=0, mean=None)}
    assert [flip.id for flip in found.flips] == ["d"]


def test_no_pair_answered_on_both_sides():
    found = compare({"a": None, "b": None, "c": 1, "d": 1}, {"a": 1, "b": 1, "c": None})
    assert (found.verdict, found.n_unanswered, found.flips) == ("inconclusive", 4, [])
    assert found.aggregate_delta.mean is None
    assert "nothing was measured" in found.significance_note
    assert found.n_skipped == 0


def test_a_missing_repeat_counts_for_its_share_only():
    probes = numbered(50)
    before, after = run_of(probes, [[1, 1]] * 50), run_of(probes, [[1, None]] * 50)
    found = analyse(probes, before, after, Plan(repeats=2), COMMIT)
    assert found.effect.low == paired_verdict([1] * 50, [0.5] * 50).low
    assert found.effect.high == paired_verdict([1] * 50, [1] * 50).high


def test_repeats_are_not_counted_as_more_probes():
    probes = numbered(30)
    runs = [run_of(probes, [[score] * 5 for score in run]) for run in flipped(30, 3)]
    found = analyse(probes, *runs, Plan(repeats=5), COMMIT)
    assert found.effect.high == paired_verdict(*flipped(30, 3)).high > 0


@given(st.lists(st.tuples(*[st.none() | st.floats(0, 1)] * 2), min_size=1, max_size=30))
def test_analyse_agrees_with_paired_verdict(pairs):
    probes, runs = numbered(len(pairs)), list(zip(*pairs, strict=True))
    found = analyse(probes, *(run_of(probes, run) for run in runs), Plan(margin=0.5), COMMIT)
    of_mean = {"verdict": found.gates[0].verdict, **dict(found.effect)}
    assert of_mean == dict(paired_verdict(*runs, 0.5))


@pytest.mark.parametrize(("n", "noted"), [(15, True), (99, True), (100, False)])
def test_a_small_sample_is_noted(n, noted):
    run = run_of(numbered(n), [1] * n)
    note = analyse(numbered(n), run, run, Plan(), COMMIT).significance_note
    assert f"1/{n}" in note if noted else note is None


def test_empty_replies_are_counted_on_both_sides():
    call = ToolCall(name="refund", arguments={})
    before = [Result(id=p.id, score=0.0, output=" \n") for p in PROBES]
    after = [
        Result(id="a", score=0.0, output=""),
        Result(id="b", score=1.0, output="", tool_calls=[call]),
        Result(id="c", error="timed out"),
        Result(id="d", score=1.0, output="yes"),
    ]
    found = analyse(PROBES, before, after, Plan())
    assert (found.aggregate_before.n_empty, found.aggregate_after.n_empty) == (4, 1)


def test_a_flip_shows_tool_calls_and_the_checks_that_now_fail():
    def reply(score, called, **checks):
        return Result(
            id="a",
            score=score,
            output="",
            tool_calls=[ToolCall(name=called, arguments={})],
            checks=[Check(name=name, score=got, reason="") for name, got in checks.items()],
        )

    before = reply(1.0, "look_up", tool=1.0, tone=1.0, short=0.0, close=0.8)
    after = reply(0.0, "refund", tool=0.0, tone=1.0, short=0.0, close=0.7, new=0.0)
    (flip,) = analyse(PROBES, [before], [after], Plan()).flips
    assert (flip.before_tool_calls, flip.after_tool_calls) == (before.tool_calls, after.tool_calls)
    assert flip.failed_checks == ["tool"]
