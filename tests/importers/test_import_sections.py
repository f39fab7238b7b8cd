"""Sheets that are laid out for people: headings, totals, and cells that stand for the one above."""

import pytest

from gitbench.errors import UsageError

PERU, EMMA = "What is the capital of Peru?", "Who wrote Emma?"
GAME = "The Hawks scored 21 points and the Owls scored 14."


def tags(imported):
    return {probe.prompt: list(probe.tags) for probe in imported.probes}


def keys(imported):
    return {probe.prompt: probe.scoring.answer for probe in imported.probes}


@pytest.mark.parametrize(
    "sheet",
    [
        "question,answer\nGeography,\n{},Lima\nBooks,\n{},Austen",
        "question,answer\nGeography\n{},Lima\n\nBooks\n{},Austen",
        "question,answer\nGeography,Geography\n{},Lima\nBooks,Books\n{},Austen",
        "no,question,answer\nGeography,,\n1,{},Lima\nBooks,,\n2,{},Austen",
        "category,question,answer\nGeography,,\n,{},Lima\nBooks,,\n,{},Austen",
        "Geography\nquestion,answer\n{},Lima\nBooks\nquestion,answer\n{},Austen",
        "Geography,\n{},Lima\nBooks,\n{},Austen",
    ],
)
@pytest.mark.parametrize("scorer", [None, "calibration"])
def test_a_heading_tags_the_rows_below_it(run, sheet, scorer):
    imported = run(sheet.format(PERU, EMMA), scorer=scorer)
    assert tags(imported) == {PERU: ["Geography"], EMMA: ["Books"]}


@pytest.mark.parametrize(
    ("heading", "question"),
    [("Translate into French", "dog"), ("Answer in French", PERU), (GAME, "Who won the game?")],
)
def test_a_heading_that_the_model_may_need_can_be_shown(advised, heading, question):
    sheet = f"question,answer\n{heading},\n{question},key"
    shown = advised(sheet, r"--prompt-template '[^']*'")
    assert keys(shown) == {f"{heading}\n\n{question}": "key"}
    assert tags(advised(sheet, "--tag-column heading")) == {question: [heading]}


def test_questions_that_lean_on_their_heading_get_it(advised):
    sheet = "question,answer\nPeru,\nWhat is its capital?,Lima\nChad,\nWhat is its lake?,Chad"
    imported = advised(sheet, r"--prompt-template '[^']*'")
    assert keys(imported)["heading: Peru\n\nWhat is its capital?"] == "Lima"


def test_a_short_question_with_no_answer_is_not_taken_for_a_heading(run):
    with pytest.raises(UsageError, match=":3: the answer is empty, and 'Capital of Chile' may"):
        run(f"question,answer\n{PERU},Lima\nCapital of Chile,\n{EMMA},Austen")


@pytest.mark.parametrize(
    "row", ["Total questions,2", "Subtotal,2", "Average,1.5", "Total: 2,", "Prepared by,Bo", "End,"]
)
def test_a_total_or_a_footer_is_no_probe(run, row):
    sheet = f"question,answer\n{PERU},Lima\n{EMMA},Austen\n{row}"
    with pytest.raises(UsageError, match=r":4: a (row of totals|footer)"):
        run(sheet, scorer="calibration")
    assert set(keys(run(sheet, skip_faulty=True))) == {PERU, EMMA}


@pytest.mark.parametrize("row", ["average,moyenne", "Total revenue in 2020,1200"])
def test_a_question_can_open_like_a_total(run, row):
    assert len(run(f"question,answer\ndog,chien\n{row}").probes) == 2


def test_a_difficulty_of_average_is_no_total(run):
    assert len(run("difficulty,question,answer\nAverage,2+2,4\nHard,17*3,51").probes) == 2


@pytest.mark.parametrize("question", ["Name the king of Mars", "The capital of Atlantis is:"])
def test_an_unanswerable_question_needs_no_question_mark(run, question):
    sheet = f"question,answer\n{question},\n{EMMA},Austen"
    assert question in tags(run(sheet, scorer="calibration"))


@pytest.mark.parametrize("cell", ["", '""""', "same as above"])
def test_a_passage_reaches_the_rows_that_lean_on_it(run, cell):
    imported = run(f"passage,question,answer\n{GAME},Who won it?,Hawks\n{cell},Who came last?,Owls")
    assert keys(imported)[f"{GAME}\n\nWho came last?"] == "Owls"


def test_a_row_about_something_else_gets_no_passage(run):
    imported = run(f"passage,question,answer\n{GAME},Who won it?,Hawks\n,{EMMA},Austen")
    assert keys(imported)[EMMA] == "Austen"


def test_an_answer_can_be_that_of_the_row_above(run):
    assert keys(run(f"question,answer\nWho wrote Sanditon?,Austen\n{EMMA},Ditto"))[EMMA] == "Austen"
