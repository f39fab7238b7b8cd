import itertools
import random

import pytest
from analysis_cases import COMMIT, compare, numbered, probe, probe_set, run_of
from hypothesis import given
from hypothesis import strategies as st

from gitbench.format.figures import Plan
from gitbench.importers.probe_file import load_probes
from gitbench.verdict import METHODS, Trial
from gitbench.verdict.groups import find_groups

both_plans = pytest.mark.parametrize("sequential", [False, True])


def test_groups_and_identical_inputs_link_up():
    probes = load_probes(
        [
            probe("a", group="x"),
            probe("b", group="x", prompt="same"),
            probe("c", group=7, prompt="same"),
            probe("d", group="7"),
            probe("e", prompt="same", system="Be brief."),
            probe("f", group=""),
            probe("g", group=""),
        ]
    )
    groups = find_groups(probes)
    assert groups["a"] == groups["b"] == groups["c"] == groups["d"]
    assert len(set(groups.values())) == 4


@both_plans
def test_copies_of_one_prompt_show_nothing(sequential):
    found = compare(
        probe_set(300, prompt=lambda i: "?"), [1] * 300, [1] * 300, sequential=sequential
    )
    assert (found.verdict, found.effect.low, found.n_groups) == ("inconclusive", -1, 1)


def test_five_copies_are_worth_about_one():
    after = [0] * 10 + [1] * 90
    once = compare(numbered(100), [1] * 100, after)
    fivefold = compare(probe_set(500, prompt=lambda i: f"{i % 100}?"), [1] * 500, after * 5)
    assert dict(fivefold.effect) == pytest.approx(dict(once.effect))
    assert (once.n_groups, fivefold.n_groups) == (None, 100)


def test_groups_that_do_not_move_together_cost_little():
    after = [0, 1, 1, 1, 1] * 100
    grouped = compare(probe_set(500, group=lambda i: i // 5), [1] * 500, after).effect
    assert grouped.low == pytest.approx(
        compare(numbered(500), [1] * 500, after).effect.low, abs=0.002
    )


def test_lone_probes_do_not_show_how_groups_move():
    probes = probe_set(300, group=lambda i: i // 30 if i < 150 else i)
    before, after = ([*[1] * 290, *scores * 5] for scores in ([1, 0], [0, 1]))
    assert compare(probes, before, after).effect.low < compare(probes, before, before).effect.low
    runs = run_of(probes, before), run_of(probes, after)
    trial = Trial(probes, Plan(margin=0.05), COMMIT, runs[0])
    verdicts = [METHODS[method].analyse(trial, *runs).findings.verdict for method in (2, 3, 4)]
    assert verdicts == ["held", "held", "inconclusive"]


def test_a_few_duplicates_hardly_delay_a_stop():
    probes = probe_set(2000, prompt=lambda i: f"{max(i, 9)}?")
    assert compare(probes, [1] * 2000, [1] * 2000, sequential=True).n_run < 120


@both_plans
def test_errors_where_whole_groups_flip(sequential):
    rng, probes = random.Random(5), probe_set(200, group=lambda i: i % 40)
    runs = ([rng.random() > 0.1 for _ in range(40)] * 5 for _ in range(200))
    found = [compare(probes, [1] * 200, run, margin=0.1, sequential=sequential) for run in runs]
    assert sum(each.verdict != "inconclusive" for each in found) <= 10


GROUPED = probe_set(60, group=lambda i: i // 4)


@given(st.integers(0, 10**6))
def test_the_interval_holds_whatever_is_unanswered(seed):
    rng = random.Random(seed)
    after = [float(rng.random() > 0.15) for _ in range(60)]
    gaps = rng.sample(range(60), 2)

    def interval(scores):
        given = dict(zip(gaps, scores, strict=True))
        return compare(GROUPED, [0.5] * 60, [given.get(i, s) for i, s in enumerate(after)]).effect

    wide = interval([None, None])
    for narrow in map(interval, itertools.product((0, 0.5, 1), repeat=2)):
        assert wide.low <= narrow.low + 1e-9 and narrow.high <= wide.high + 1e-9
