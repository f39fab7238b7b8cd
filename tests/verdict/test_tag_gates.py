import random

import pytest
from analysis_cases import COMMIT, compare, gate, probe_set, run_of, verdicts

from gitbench.format.figures import Plan
from gitbench.verdict import METHODS, Trial, findings_sentence

PROBES = probe_set(2000, tags=lambda i: [f"t{i // 100:02}"])
BEFORE = [1] * 100 + [1, 1, 1, 0] * 475
RISEN = [1] * 1900
both_plans = pytest.mark.parametrize("sequential", [False, True])


def test_a_tag_that_halves_fails_a_set_that_rises():
    found = compare(PROBES, BEFORE, [1, 0] * 50 + RISEN)
    assert (found.verdict, verdicts(found)) == (
        "regressed",
        {"mean": "improved", "tag:t00": "regressed"},
    )
    assert (found.tags[0].name, found.tags[0].effect.mean, found.n_tags) == ("t00", -0.5, 20)
    assert 'the gate "tag:t00" fails' in findings_sentence(found, Plan())
    assert found.unchecked_tags == []


def test_a_finding_allows_for_the_number_of_tags():
    after = [0] * 14 + [1] * 86 + RISEN
    alone = probe_set(2000, tags=lambda i: ["t00"] if i < 100 else [])
    assert compare(alone, BEFORE, after).verdict == "regressed"
    assert compare(PROBES, BEFORE, after).verdict == "improved"


def test_tiny_tags_take_no_power_and_what_is_stored_is_bounded():
    probes = probe_set(2000, tags=lambda i: [f"own{i}", *(["t00"] if i < 100 else [])])
    after = [0] * 14 + [1] * 86 + RISEN
    found = compare(probes, BEFORE, after)
    assert verdicts(found) == {"mean": "improved", "tag:t00": "regressed"}
    assert (len(found.tags), found.n_tags, found.tags[0].name) == (200, 2001, "t00")
    early = compare(probes, [1] * 2000, [1] * 2000, sequential=True)
    assert len(early.unchecked_tags) == 200 < early.n_unchecked_tags


def test_a_persona_dimension_is_a_tag():
    probes = probe_set(2000, dimension=lambda i: "aa" if i < 30 else "dr")
    assert verdicts(compare(probes, [1] * 2000, [0] * 30 + [1] * 1970))["tag:aa"] == "regressed"
    guarded = compare(probes, [1] * 2000, [1] * 2000, tag_margins={"aa": 0.05})
    assert (verdicts(guarded)["mean"], verdicts(guarded)["tag:aa"]) == ("held", "inconclusive")


def test_errors_cannot_hide_a_tag():
    found = compare(PROBES, BEFORE, [None] * 100 + RISEN)
    assert (found.verdict, gate(found, "tag:t00").n) == ("inconclusive", 100)
    assert compare(PROBES, BEFORE, [None] + [1] * 1999).gates[1:] == []


def test_an_early_stop_names_the_tags_that_it_left():
    found = compare(PROBES, BEFORE, BEFORE, sequential=True)
    assert (found.verdict, found.n_unchecked_tags) == ("held", 20)
    sentence = findings_sentence(found, Plan(margin=0.05, sequential=True))
    assert 'left 20 tags unchecked: "t00", "t01"' in sentence


def test_a_suspicious_tag_is_asked_to_its_end():
    after = [1, 0] * 50 + BEFORE[100:]
    runs = [compare(PROBES, BEFORE, after, str(commit), sequential=True) for commit in range(20)]
    caught = [found for found in runs if found.verdict == "regressed"]
    assert len(caught) >= 8
    assert all(gate(found, "tag:t00").n == 100 and found.n_skipped for found in caught)
    assert all("t00" in found.unchecked_tags for found in runs if found not in caught)


@both_plans
@pytest.mark.parametrize(
    ("fallen", "verdict"), [(0, "held"), (10, "inconclusive"), (40, "regressed")]
)
def test_a_guarded_tag_must_be_shown_to_hold(fallen, verdict, sequential):
    after = [0] * fallen + [1] * (100 - fallen) + BEFORE[100:]
    found = compare(PROBES, BEFORE, after, tag_margins={"t00": 0.1}, sequential=sequential)
    assert found.verdict == gate(found, "tag:t00").verdict == verdict
    assert [tag.margin for tag in found.tags if tag.name == "t00"] == [0.1]
    assert "t00" not in found.unchecked_tags
    assert (found.n_run < 600) == sequential


def test_a_guarded_tag_may_fall_as_far_as_its_own_margin():
    found = compare(PROBES, BEFORE, [1, 1, 1, 0] * 25 + RISEN, tag_margins={"t00": 0.4})
    assert found.verdict == "improved"


def test_probes_picked_for_one_tag_do_not_bias_another():
    probes = probe_set(2000, tags=lambda i: ["wide", *(["hard"] if i < 60 else [])])
    after = [0] * 60 + [1] * 1940
    found = compare(
        probes, [1] * 2000, after, margin=0.2, tag_margins={"hard": 0.99}, sequential=True
    )
    wide = next(tag for tag in found.tags if tag.name == "wide")
    assert wide.n == gate(found, "mean").n < found.n_run
    assert wide.effect.mean == found.effect.mean


def test_false_findings_are_rare_with_every_tag_at_the_margin():
    rng, probes = random.Random(1), probe_set(300, tags=lambda i: [f"t{i % 5}"])
    runs = ([rng.random() > 0.1 for _ in range(300)] for _ in range(200))
    found = [compare(probes, [1] * 300, after, margin=0.1).verdict for after in runs]
    assert found.count("regressed") <= 10


@pytest.mark.parametrize(("size", "verdict"), [(11, "regressed"), (10, "inconclusive")])
def test_the_smallest_collapse_that_fails_among_twenty_tags(size, verdict):
    """At the margin all of 11 fall with chance 0.525 ** 11, which is under 0.025 / 20."""
    probes = probe_set(2000, tags=lambda i: ["small" if i < size else f"t{i % 19}"])
    found = compare(probes, [1] * 2000, [0] * size + [1] * (2000 - size))
    assert found.verdict == verdict
    assert found.tags[0].effect.high == pytest.approx(1 - 2 * (0.025 / 20) ** (1 / size))


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        ([0] * 4, "held"),
        ([0] * 5, "inconclusive"),
        ([0] * 4 + [1], "held"),
        ([0] * 4 + [None], "inconclusive"),
        ([0] * 6 + [1] * 2, "inconclusive"),
        ([0] * 5 + [1] * 3, "held"),
    ],
)
def test_a_small_tag_that_collapses_is_no_pass(after, verdict):
    size = len(after)
    probes = probe_set(600, tags=lambda i: ["small" if i < size else f"t{i % 19}"])
    before, after = run_of(probes, [1] * 600), run_of(probes, after + [1] * (600 - size))
    trial = Trial(probes, Plan(margin=0.05), COMMIT, before)
    found = METHODS[3].analyse(trial, before, after).findings
    assert (found.verdict, verdicts(found).get("tag:small", "held")) == (verdict, verdict)
    assert METHODS[2].analyse(trial, before, after).findings.verdict == "held"


def test_copies_of_one_question_are_no_collapse():
    probes = probe_set(
        2000,
        tags=lambda i: ["small" if i < 12 else "rest"],
        group=lambda i: "copies" if i < 12 else f"g{i}",
    )
    assert compare(probes, [1] * 2000, [0] * 12 + [1] * 1988).verdict == "held"
