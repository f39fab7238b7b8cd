"""Encodings, workbooks, Parquet, YAML, and files with no header."""

import datetime
import io
import sys

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.errors import UsageError

ROWS = [("question", "answer"), ("Who’s in the café?", "Zoë"), ("What is half of 5?", 2.5)]
ASKED = dict(ROWS[1:])


def asked(imported):
    return {probe.prompt: probe.scoring.answer for probe in imported.probes}


def delimited(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\r\n" for row in rows)


def workbook(merge=None, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", delimited(ROWS).encode("cp1252")),
        ("a.txt", delimited(ROWS, "\t").encode("utf-16")),
        ("a.csv", delimited(ROWS).replace("\r\n", "\r")),
        ("a.csv", delimited([("Frage", "Antwort"), *ROWS[1:]], ";")),
        ("a.csv", delimited([("Q", "A"), *ROWS[1:]])),
        ("a.csv", delimited([("Subject:", "Trivia"), *ROWS])),
        ("a.tsv", delimited(ROWS[1:], "\t")),
        (
            "a.xlsx",
            workbook(About=[["Fill in the next sheet"], ["Thanks"]], Quiz=[["Quiz"], *ROWS]),
        ),
        ("a.xlsx", workbook(Quiz=ROWS, Old=[ROWS[0], ("Gone?", "yes")], hidden=["Old"])),
        ("a.jsonl", [list(row) for row in ROWS]),
        ("a.yaml", "".join(f"- question: {q}\n  answer: {a}\n" for q, a in ROWS[1:])),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_the_same_rows_in_each_kind_of_file(run, name, content):
    assert asked(run(content, name)) == ASKED


@given(st.lists(st.sampled_from(["€5", "°C", "½", "São", "→", "é"]), min_size=1, max_size=3))
def test_utf_8_is_never_taken_for_another_encoding(run, words):
    prompt = " ".join(words)
    assert asked(run(f"question,answer\n{prompt},4\n")) == {prompt: 4}


def test_parquet(run):
    import pyarrow
    import pyarrow.parquet

    rows = [{"question": "Q", "choices": {"text": ["x", "y"], "label": ["A", "B"]}, "answer": "B"}]
    saved = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), saved)
    assert run(saved.getvalue(), "a.parquet").probes.digest == run(rows).probes.digest


def test_parquet_without_its_extra_names_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UsageError, match=r"gitbench\[parquet\]"):
        run("PAR1", "a.parquet")


def test_a_workbook_s_cells_are_read_as_they_are_shown(run):
    cells = [(1234.0, "1234"), (0.1 + 0.2, "0.3"), (datetime.date(2024, 2, 1), "2024-02-01")]
    book = workbook(Quiz=[ROWS[0], *((f"Q{text}", cell) for cell, text in cells)])
    assert asked(run(book, "a.xlsx", scorer="exact_match")) == {f"Q{t}": t for _, t in cells}


def test_a_merged_passage_belongs_to_each_of_its_rows(run):
    rows = [("Passage", *ROWS[0]), ("Ida is 7.", "Who?", "Ida"), (None, "How old is Ida?", 7)]
    imported = run(workbook(merge="A2:A3", Quiz=rows), "a.xlsx")
    assert asked(imported) == {"Ida is 7.\n\nWho?": "Ida", "Ida is 7.\n\nHow old is Ida?": 7}


def test_sheets_are_joined_if_alike_and_otherwise_chosen(run, advised):
    alike = run(workbook(People=ROWS[:2], Sums=ROWS[::2]), "a.xlsx")
    assert asked(alike) == ASKED
    assert sorted(probe.tags for probe in alike.probes) == [["People"], ["Sums"]]
    chosen = advised(workbook(A=[("input", "target"), ("x", "y")], B=ROWS), "--sheet B", "a.xlsx")
    assert asked(chosen) == ASKED
    assert "Not read: 'A'" in chosen.notes


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_a_cell_may_open_with_a_quotation(run, name):
    rows = [ROWS[0], ('"Emma" is by whom?', "Austen"), ('"Two\nlines"', "b")]
    content = delimited(rows, "," if name == "a.csv" else "\t")
    assert asked(run(content, name)) == {'"Emma" is by whom?': "Austen", "Two\nlines": "b"}


def test_with_no_header_the_first_row_is_a_question(run, advised):
    options = run("Which is the output?,input,output,B\nWhich is a fish?,trout,otter,A\n")
    assert asked(options)["Which is the output?\nA. input\nB. output"] == "B"
    assert len(options.probes) == 2
    numbered = run("Quiz\n1,A fish?,eel,bat,cat,0\n2,A pet?,eel,bat,cat,2\n")
    assert asked(numbered)["A pet?\nA. eel\nB. bat\nC. cat"] == "C"
    assert asked(run("Ida is 7.\tHow old is she?\t7", "a.tsv")) == {
        "Ida is 7.\n\nHow old is she?": 7
    }
    extra = "What is 2+2?,easy,4\nWhat is 9*9?,hard,81\n"
    assert asked(advised(extra, "--prompt-column 1|--answer-column 3"))["What is 2+2?"] == 4
    assert asked(advised("Peru,Lima\nCuba,Havana", "--no-header"))["Peru"] == "Lima"


def test_a_cell_with_a_usual_name_is_not_taken_for_the_header(advised):
    table = "Satz,Art\nEs regnet heute.,statement\nRegnet es heute?,question\nGeh!,order\n"
    assert len(advised(table, "--prompt-column Satz --answer-column Art").probes) == 3


def test_a_row_of_totals_is_no_question(advised):
    assert asked(advised(delimited([*ROWS, ("Total", 2.5)]), "--skip-faulty")) == ASKED


def test_yaml_keeps_answers_as_they_were_typed(run):
    answers = ["No", "007", "1.10", "12:30", "2024-02-01"]
    text = "".join(f"- {{question: Q{answer}, answer: {answer}}}\n" for answer in answers)
    assert asked(run(text, "a.yaml", scorer="exact_match")) == {f"Q{a}": a for a in answers}


def test_yaml_that_expands_past_the_limit_is_refused(run):
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    with pytest.raises(UsageError, match="over the limit"):
        run("\n".join(["a0: &a0 x", *levels]), "a.yaml")
