import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.errors import UsageError

ROWS = [{"question": 'Who, "really"?', "answer": "Zoë"}, {"question": "Half of 5?", "answer": 2.5}]
CSV = 'question,answer\n"Who, ""really""?",Zoë\nHalf of 5?,2.5\n'


def scorings(imported):
    return {
        probe.prompt: probe.scoring.model_dump(exclude_defaults=True, by_alias=True)
        for probe in imported.probes
    }


def test_scorers_are_chosen_by_the_answer_and_reported(run):
    imported = run(CSV, tolerance=0.1)
    assert scorings(imported) == {
        'Who, "really"?': {"type": "short_answer", "answer": "Zoë"},
        "Half of 5?": {"type": "numeric_tolerance", "answer": 2.5, "tolerance": 0.1},
    }
    assert "Scorers: numeric_tolerance (1), short_answer (1)" in imported.notes


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("a.csv", 'sep=;\nQuestion;Answer;\n"Who, ""really""?";Zoë;\n;;\nHalf of 5?;2,5;\n'),
        ("a.csv", "Quiz, spring term\n\n" + CSV + CSV),
        ("a.tsv", 'Target \tINPUT\n2.5\tHalf of 5?\nZoë\tWho, "really"?\n'),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.json", json.dumps({"version": 1, "examples": ROWS})),
        ("a.jsonl", "\n".join(map(json.dumps, ROWS))),
    ],
)
def test_the_same_rows_give_the_same_set_however_they_were_saved(run, name, content):
    assert run(content, name).probes.canonical == run(CSV).probes.canonical


def test_named_columns(run):
    table = 'No,Frage,Lösung,Fach,Level,Notiz\n7,Wo?,"[""Bern"", ""Berne""]","geo, ch",2,x\n'
    imported = run(
        table,
        prompt="frage",
        answer="Lösung",
        id="No",
        tags=["Fach", "Level"],
        scorer="short_answer",
    )
    (probe,) = imported.probes
    assert (probe.id, probe.tags, probe.scoring.answer) == (
        "7",
        ["2", "ch", "geo"],
        ["Bern", "Berne"],
    )
    assert "Columns left out: 'Notiz'" in imported.notes


@pytest.mark.parametrize(
    ("cell", "scorer", "scoring"),
    [
        (
            "$1,200.50",
            None,
            {"type": "numeric_tolerance", "answer": 1200.5, "decimals": 2, "unit": "$"},
        ),
        ("−40 %", None, {"type": "numeric_tolerance", "answer": -40, "unit": "%"}),
        ("0.125", None, {"type": "numeric_tolerance", "answer": 0.125, "decimals": 3}),
        ("1.5E+03", None, {"type": "numeric_tolerance", "answer": 1500, "decimals": -2}),
        ("007", None, {"type": "exact_match", "answer": "007"}),
        ("", "calibration", {"type": "calibration", "answerable": False}),
        ("4", "calibration", {"type": "calibration", "answerable": True, "answer": "4"}),
        ("(b)", "choice", {"type": "choice", "answer": "B"}),
        ("^a+$", "regex", {"type": "regex", "pattern": "^a+$"}),
        ("Is kind", "judge", {"type": "judge", "rubric": "Is kind"}),
        ('{"type": "array"}', "json_schema", {"type": "json_schema", "schema": {"type": "array"}}),
    ],
)
def test_answer_cells(run, cell, scorer, scoring):
    assert scorings(run(f"prompt\tanswer\nQ\t{cell}\n", "a.tsv", scorer=scorer)) == {"Q": scoring}


def test_an_ambiguous_number_is_settled_by_its_column_or_the_option_and_never_guessed(run):
    table = "prompt;answer\nQ;1,250\n"
    assert scorings(run(table + "R;0.5\n"))["Q"]["answer"] == 1250
    assert scorings(run(table + "R;0,5\n"))["Q"]["answer"] == 1.25
    assert scorings(run(table, decimal="."))["Q"]["answer"] == 1250
    with pytest.raises(UsageError, match=r"set\.csv:2: .*1250 or 1\.25.*--decimal-mark"):
        run(table)


def test_options_make_a_choice_probe_and_join_the_prompt(run):
    expected = {"Q\nA. ash\nB. oak": {"type": "choice", "answer": "B", "choices": ["ash", "oak"]}}
    assert scorings(run("question,A,B,C,answer\nQ,ash,oak,,b\n")) == expected
    row = {"question": "Q", "choices": ["ash", "oak"], "answer": "oak"}
    assert scorings(run(json.dumps(row), "a.jsonl")) == expected
    with pytest.raises(UsageError, match="--answer-as from-0 if it means 'oak'"):
        run(json.dumps(row | {"answer": 1}), "a.jsonl")


def test_an_array_of_probes_is_taken_as_it_is(run):
    probes = run(CSV).probes
    array = json.dumps([json.loads(probe.canonical()) for probe in probes])
    assert run(array, "a.json").probes.digest == probes.digest


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.xlsx", "PK", {}, "not a workbook.*as CSV"),
        ("a.parquet", "PAR1", {}, "broken Parquet"),
        ("a.yaml", "- a: [", {}, "broken YAML.*line"),
        ("a.docx", "PK", {}, "Save it as one of .csv"),
        ("a.csv", "question,answer\nСтолица России?,Москва".encode("cp1251"), {}, "as UTF-8"),
        ("a.csv", "", {}, "no rows"),
        ("a.csv", "x,y\n1,2", {}, "no prompt column among 'x', 'y'.*--prompt-column"),
        ("a.csv", CSV, {"id": "key"}, "no column 'key'"),
        ("a.csv", "prompt,answer,answer\nQ,1,2", {}, "two columns"),
        ("a.csv", "prompt,answer\nWell, who?,me", {}, ":2: 3 cells under 2 columns"),
        ("a.csv", 'prompt,answer\n"Q,1\nR,2', {}, ":2: broken quoting"),
        ("a.csv", "prompt,answer\nQ?,\n,1\nR,#N/A", {}, "(?s):2: the answer.*:3: the prompt.*:4: "),
        ("a.csv", "prompt,answer\nQ,1\nQ,2", {}, ":3: asks the same as .*:2, with another answer"),
        ("a.csv", CSV, {"scorer": "numeric_tolerance"}, "'Zoë' is not a number"),
        ("a.csv", CSV, {"scorer": "fuzzy"}, "Unknown scorer"),
        ("a.csv", CSV, {"tolerance": float("nan")}, "0 or more"),
        ("a.csv", CSV, {"scorer": "regex", "tolerance": 1}, "does not apply"),
        ("a.json", "[{]", {}, "broken JSON.*line 1"),
        ("a.json", "[1]", {}, "item 1: not a JSON object"),
        ("a.jsonl", json.dumps(ROWS[0]) + "\n{", {}, ":2: broken JSON"),
        ("a.jsonl", '{"input": [{"role": "user"}], "ideal": "x"}', {}, "prompt is empty"),
        ("a.jsonl", '{"prompt": ["a", "b"], "ideal": "x"}\n' * 2, {}, "prompt is not text"),
    ],
)
def test_bad_input_names_cause_and_place(run, name, content, options, message):
    with pytest.raises(UsageError, match=message):
        run(content, name, **options)


CELL = st.text('ab ,;"\n\té', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.dictionaries(CELL, CELL, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_survive_and_ids_ignore_row_order(run, rows, delimiter):
    def imported(pairs):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([("prompt", "answer"), *pairs])
        return run(text.getvalue(), scorer="exact_match").probes

    assert {probe.prompt: probe.scoring.answer for probe in imported(rows.items())} == rows
    assert imported(rows.items()).digest == imported(reversed(rows.items())).digest
