"""How an import ends: one finished probe, the check of the set, and never a traceback."""

import json
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from gitbench.cli import app
from gitbench.errors import UsageError
from gitbench.importers.probe_file import load_probes
from gitbench.importers.questions.self_check import check_set

SUMS = [{"question": f"Twice {n}?", "answer": 2 * n} for n in range(1, 9)]


def test_the_command_shows_a_probe_and_the_check_and_prints_only_probes(tmp_path):
    (tmp_path / "a.csv").write_text("system,question,answer\nBe brief.,Twice\x1b[2J 4?,8\n,Half?,2")
    result = CliRunner().invoke(app, ["probes", "import", str(tmp_path / "a.csv")])
    assert [json.loads(line)["scoring"]["type"] for line in result.stdout.splitlines()] == [
        "numeric_tolerance"
    ] * 2
    assert "system:\n    Be brief.\n  prompt:\n    Twice\\x1b[2J 4?\n  scoring:" in result.stderr
    assert "own key 2 of 2, another row's key 0 of 2" in result.stderr


def test_a_set_with_two_labels_passes_the_check(run):
    rows = [{"question": f"Is {n} odd?", "answer": "yes" if n % 2 else "no"} for n in range(20)]
    assert run(rows).checks == [
        "Replies that pass: own key 20 of 20, another row's key 0 of 20, "
        "an echo of the prompt 0 of 20"
    ]


def test_a_set_that_passes_other_rows_keys_names_the_option_that_fixes_it(run, advised):
    loose = [row | {"tolerance": 100} for row in SUMS]
    assert len(advised(loose, "--tolerance 0").checks) == 1
    assert "Warning: another row's key passes most" in run(SUMS, tolerance=100).checks[1]


def test_a_set_that_fails_its_own_keys_is_refused_with_a_scorer_that_was_tried():
    scoring = {"type": "numeric_tolerance", "answer": 1}
    probes = load_probes([{"id": "a", "prompt": "Who?", "scoring": scoring}])
    with pytest.raises(UsageError, match=r"the key itself.*fails a\. Give --scorer short_answer"):
        check_set(probes, {"a": "Ida"}, may_refuse=True)


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ([{"question": "Say Lima", "assert": ["contains: Lima"]}], "repeats the prompt"),
        ([row | {"answer": "same"} for row in SUMS], "one reply, 'same', passes all 8"),
        ([*SUMS, {"id": "late", "question": "Next?", "answer": "TBD"}], "placeholder in late"),
    ],
)
def test_warnings(run, rows, warning):
    assert warning in run(rows).checks[-1]


def test_faulty_rows_are_skipped_only_when_asked_and_are_counted(run):
    rows = [*SUMS, {"question": "Odd?", "answer": ""}, {"question": "Twice 1?", "answer": 3}]
    with pytest.raises(UsageError, match="the 7 other rows, give --skip-faulty"):
        run(rows)
    imported = run(rows, skip_faulty=True)
    assert {probe.prompt for probe in imported.probes} == {row["question"] for row in SUMS[1:]}
    assert "Skipped 3 faulty rows:" in imported.notes


NAMES = """question questions input context answer answers choices A B 1 label text role content
    messages tools name system vars assert type value tests prompts defaultTest id group scoring
    tool_calls function incorrect_answers aliases tolerance options metadata x
    turn dialog_id spans types answer_type unit scale hint"""
CELLS = st.sampled_from([None, True, 0, 1, 2.5, "", "A", "user", "contains", "[]", "Why is it?"])


def records(values):
    return st.dictionaries(st.sampled_from(NAMES.split()), values, max_size=4)


VALUES = st.recursive(
    CELLS, lambda inner: st.lists(inner, max_size=3) | records(inner), max_leaves=8
)
SOUND = st.sampled_from([{}, SUMS[0], {"vars": {"question": "Q"}, "assert": ["A"]}])


@settings(max_examples=150)
@given(st.lists(st.builds(dict.__or__, SOUND, records(VALUES)), min_size=1, max_size=2))
def test_any_records_give_probes_or_a_refusal(run, rows):
    with suppress(UsageError):
        assert len(run(rows).probes) > 0
