"""Sheets that hold more, or less, than each question's own cell shows."""

import pytest

from gitbench.errors import UsageError

TEMPLATE = r"--prompt-template '[^']*'"


@pytest.mark.parametrize(
    "marked", ["{} (correct)", "{}*", "*{}", "**{}**", "{} ✓", "✅ {}", "[x] {}", "{} <- correct"]
)
@pytest.mark.parametrize(
    "layout",
    [
        "question,A,B,answer\nCapital of Peru?,Quito,{0},B\n",
        "question,A,B,answer\nCapital of Peru?,Quito,{0},{0}\n",
        "question,options\nCapital of Peru?,Quito; {0}\n",
        'question,answer\n"Capital of Peru?\nA. Quito\nB. {0}",B\n',
    ],
)
def test_the_mark_on_the_right_option_is_removed(run, layout, marked):
    (probe,) = run(layout.format(marked.format("Lima"))).probes
    assert probe.prompt == "Capital of Peru?\nA. Quito\nB. Lima"
    assert probe.scoring.answer == "B"


def test_a_mark_that_contradicts_the_answer_is_a_fault(run):
    with pytest.raises(UsageError, match="option B is marked as right, and the answer is A"):
        run("question,A,B,answer\nCapital of Peru?,Quito,Lima ✓,A\n")


def test_a_star_in_a_name_stays(run):
    rows = "Which search?,BFS,A*,B\nWhich type?,char*,int,A\nWhich city?,Rome,Oslo,A\n"
    probes = run(f"question,A,B,answer\n{rows}").probes
    assert {"A*", "char*"} <= {text for probe in probes for text in probe.scoring.choices}


@pytest.mark.parametrize("year", ["fiscal_year", "year", "FY"])
def test_the_suggested_template_shows_the_company_and_the_year(advised, year):
    rows = "Acme,2022,What was revenue?,394\nAcme,2021,What was net income?,94\n"
    probes = advised(f"company,{year},question,answer\n{rows}", TEMPLATE).probes
    assert f"company: Acme\n\n{year}: 2022\n\nWhat was revenue?" in {p.prompt for p in probes}


@pytest.mark.parametrize(
    "content",
    [
        "company,fiscal_year,question,answer\nAcme,2022,What was Acme's FY22 revenue?,394\n",
        "year,question,answer\n2019,What is 6 times 7?,42\n2020,What is 5 times 7?,35\n",
    ],
)
def test_a_year_that_the_question_does_not_need_is_left_out(run, content):
    assert all(probe.prompt.startswith("What") for probe in run(content).probes)


@pytest.mark.parametrize("header", ["No", "id"])
@pytest.mark.parametrize(
    "labels", [("1", "1a", "1b", "12"), ("Q1", "Q1(i)", "Q1(ii)", "Q2"), ("1", "1.1", "1.2", "2")]
)
def test_a_stem_goes_with_its_parts(run, header, labels):
    rows = ("A box holds 12 eggs.,", "How many in 2?,24", "How many in 3?,36", "What is 2 + 2?,4")
    lines = "".join(f"{label},{row}\n" for label, row in zip(labels, rows, strict=True))
    groups = {p.prompt: p.group for p in run(f"{header},question,answer\n{lines}").probes}
    assert groups.pop("What is 2 + 2?") is None
    assert set(groups) == {f"A box holds 12 eggs.\n\nHow many in {n}?" for n in (2, 3)}
    assert len(set(groups.values()) - {None}) == 1


def test_a_row_with_no_answer_and_no_parts_is_still_faulty(run):
    with pytest.raises(UsageError, match="the answer is empty"):
        run("id,question,answer\n1,What is 1 + 1?,\n12,What is 2 + 2?,4\n")


MESSAGES = "ham,See you at noon{0}\nspam,WIN a prize now{0}\nham,On my way home{0}\n"


def test_labels_before_their_texts_are_suggested_as_the_answers(advised):
    content = "v1,v2,,\n" + MESSAGES.format(",,") + "spam,Call us for cash,and more,\n"
    probes = advised(content, "--prompt-column v2 --answer-column v1").probes
    assert {probe.scoring.answer for probe in probes} == {"ham", "spam"}
    assert all(probe.prompt.endswith("Answer with one of: ham, spam.") for probe in probes)


def test_labels_first_with_no_header_are_not_taken_for_prompts(advised):
    content = MESSAGES.format(" or later on.")
    probes = advised(content, f"--answer-column 1 {TEMPLATE}").probes
    assert {probe.scoring.answer for probe in probes} == {"ham", "spam"}
