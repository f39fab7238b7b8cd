"""A tolerance is an amount, or a percentage of each answer."""

import pytest

from gitbench.errors import UsageError

ROWS = [
    {"question": "What was revenue?", "answer": "12,450.0"},
    {"question": "What was net income?", "answer": "-320"},
    {"question": "What was the margin?", "answer": "40.5%"},
    {"question": "What was the debt?", "answer": "$2.5 million"},
]


def tolerances(imported):
    found = {probe.prompt: probe.scoring for probe in imported.probes}
    assert all(scoring.decimals is None for scoring in found.values())
    return [found[row["question"]].tolerance for row in ROWS]


def test_a_percentage_is_a_share_of_each_answer(run):
    assert tolerances(run(ROWS, tolerance="1%")) == [124.5, 3.2, 0.405, 25_000]


def test_a_column_may_mix_amounts_and_percentages_and_the_option_replaces_it(run):
    cells = ("2 %", "0,5%", 0.1, "1000")
    rows = [row | {"tolerance": cell} for row, cell in zip(ROWS, cells, strict=True)]
    assert tolerances(run(rows)) == [249, 1.6, 0.1, 1000]
    assert tolerances(run(rows, tolerance="0")) == [0, 0, 0, 0]


@pytest.mark.parametrize("written", ["-1%", "%", "nan", "1e999", "1%%", "some", "1,000"])
def test_any_other_tolerance_is_refused(run, written):
    with pytest.raises(UsageError, match="such as 1%"):
        run(ROWS, tolerance=written)
    with pytest.raises(UsageError, match="such as 1%"):
        run([row | {"tolerance": written} for row in ROWS])
