import pytest
from analysis_cases import ANSWERABLE, PASS_FAIL, SIMILARITY, compare, gate, probe_set


@pytest.mark.parametrize(
    ("scoring", "before", "after", "verdict"),
    [
        (PASS_FAIL, 1, 1, "held"),
        (PASS_FAIL, 1, 0, "regressed"),
        (PASS_FAIL, 0, 0, "held"),
        (PASS_FAIL, 1, None, "inconclusive"),
        (PASS_FAIL, None, 0, "inconclusive"),
        (PASS_FAIL, None, 1, "held"),
        (PASS_FAIL, 0, None, "held"),
        (PASS_FAIL, [1, 1, 1], [1, 0, 1], "regressed"),
        (PASS_FAIL, [1, 1, 1], [1, None, 1], "inconclusive"),
        (PASS_FAIL, [1, 1, 1], [0, None, 1], "regressed"),
        (PASS_FAIL, [1, 0, 1], [0, 0, 1], "held"),
        (PASS_FAIL, [1, 0, 1], [0, 0, 0], "regressed"),
        (PASS_FAIL, 1, 0.75, "regressed"),
        (ANSWERABLE, 1, 0.2, "regressed"),
        (SIMILARITY, 1, 0.9, "held"),
        (SIMILARITY, 0.8, 0.3, "regressed"),
    ],
)
def test_one_probe_decides(scoring, before, after, verdict):
    probes = probe_set(200, scoring=lambda i: scoring, must_pass=lambda i: i == 0)
    found = compare(probes, [before] + [1] * 199, [after] + [1] * 199)
    assert gate(found, "mean").verdict == "held"
    assert found.verdict == verdict
    named = gate(found, "must_pass")
    assert (named.probes == ["p0000"]) == ("p0000" in named.reason) == (verdict != "held")


def test_an_improvement_stays_one():
    probes = probe_set(100, must_pass=lambda i: i == 0)
    assert compare(probes, [1, 0] * 50, [1] * 100).verdict == "improved"


@pytest.mark.parametrize("rest", [[1] * 980, [0] * 980])
def test_they_are_always_asked_and_leave_the_mean_as_it_was(rest):
    after = [0] * 20 + rest
    marked, plain = (
        compare(probe_set(1000, must_pass=mark), [1] * 1000, after, margin=0.1, sequential=True)
        for mark in (lambda i: i < 20, lambda i: False)
    )
    assert marked.gates[0] == plain.gates[0]
    assert plain.n_run < marked.n_run <= plain.n_run + 20
    assert gate(marked, "must_pass").probes == [f"p{i:04}" for i in range(20)]


def test_what_is_stored_is_bounded():
    found = compare(probe_set(300, must_pass=lambda i: True), [1] * 300, [0] * 300)
    assert len(gate(found, "must_pass").probes) == 100
    assert gate(found, "must_pass").reason.endswith("and 295 more.")
