"""What stands beside a sheet's questions: notes, other sheets, limits and struck-out text."""

import io

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from gitbench.errors import UsageError
from tests.importers.test_import_formats import asked, workbook
from tests.importers.test_import_team_sheets import TEMPLATE, by_prompt, passes

PRICES = "What is $8 with tax?,10\nWhat is $20 with tax?,25\nWhat is $40 with tax?,50"
SALES = {"Data": [("Region", "Sales"), ("North", 10), ("East", 30)]}


@pytest.mark.parametrize(
    ("sheet", "shown"),
    [
        (f"Tax rate,25%\nQuestion,Answer\n{PRICES}", "Tax rate 25%"),
        (f"Product:,Aero 200\nOwner:,Sales\nQuestion,Answer\n{PRICES}", "Aero 200"),
        (f"Question,Answer\n{PRICES}\n* Assume a rate of 25%.,", "a rate of 25%"),
        ("Question,Answer,Assumptions\n" + PRICES.replace("\n", ",Rate: 25%\n", 1), "Rate: 25%"),
        (
            "Preconditions,Question,Answer\nGold tier,What is the fee?,$0",
            "Gold tier",
        ),
        (
            "Question,Answer,Weight (kg)\nWhat is 2 mg/kg for this child?,40 mg,20\n"
            "What is 3 mg/kg for this child?,60 mg,20",
            "Weight (kg): 20",
        ),
    ],
)
def test_import_stops_at_what_the_model_needs_and_its_option_shows_it(advised, sheet, shown):
    assert all(shown in probe.prompt for probe in advised(sheet, TEMPLATE).probes)


@pytest.mark.parametrize("title", ["Pass mark,80%", "Owner:,Sales", "Version,2"])
def test_a_note_about_the_sheet_itself_stops_nothing(run, title):
    assert len(run(f"{title}\nQuestion,Answer\n{PRICES}").probes) == 3


def test_a_scale_in_the_title_reaches_the_prompt(advised):
    sheet = "Figures in $ millions,\nQuestion,Answer\nWhat was revenue?,450\nWhat was debt?,150"
    probe = by_prompt(advised(sheet, TEMPLATE), "revenue")
    assert passes(probe, "$450 million")
    assert not passes(probe, "$450 billion")


def test_a_sheet_that_the_questions_name_can_be_shown(advised, run):
    quiz = [("Question", "Answer"), ("Using the Data tab, who sold most?", "East")]
    (probe,) = advised(workbook(Quiz=quiz, **SALES), TEMPLATE, "a.xlsx").probes
    assert probe.prompt == f"Region | Sales\nNorth | 10\nEast | 30\n\n{quiz[1][0]}"
    unrelated = workbook(Quiz=[quiz[0], ("Who wrote Emma?", "Austen")], **SALES)
    assert asked(run(unrelated, "a.xlsx")) == {"Who wrote Emma?": "Austen"}


@pytest.mark.parametrize("again", ["", "Which is a mammal?"])
def test_a_row_for_each_option_is_one_question(run, again):
    rows = f"Which is a mammal?,trout,\n{again},otter,x\n{again},newt,"
    (probe,) = run(f"Question,Answer,Correct\n{rows}").probes
    assert (probe.scoring.answer, probe.scoring.choices) == ("B", ["trout", "otter", "newt"])


def test_columns_of_limits_are_the_range_that_passes(run):
    rows = "What is the clearance?,87.512,83.1,91.9\nWhat is the gap?,-4,-5,-3\nMy score?,2,2,2"
    imported = run(f"Question,Answer,Lower Limit,Upper Limit\n{rows}")
    for word, right, wrong in (
        ("clearance", "88", "92"),
        ("gap", "-3.5", "4"),
        ("score", "2", "3"),
    ):
        assert passes(by_prompt(imported, word), f"About {right}")
        assert not passes(by_prompt(imported, word), f"About {wrong}")
    assert not any("Warning" in line for line in imported.checks)


def test_a_note_can_withdraw_its_row(run):
    sheet = "Question,Answer,Notes\nWho wrote Emma?,Austen,outdated - do not use\nWhat is 2 + 3?,5,"
    assert asked(run(sheet, skip_faulty=True)) == {"What is 2 + 3?": 5}


def test_struck_out_text_is_no_answer(run):
    book = openpyxl.Workbook()
    corrected = CellRichText(TextBlock(InlineFont(strike=True), "Pro"), " Enterprise")
    for row in (("Question", "Answer"), ("Which plan has SSO?", corrected), ("Who pays?", "Bo")):
        book.active.append(row)
    book.active["B3"].font = Font(strike=True)
    book.active["A2"].comment = Comment("Check this.", "Sales")
    book.save(saved := io.BytesIO())
    with pytest.raises(UsageError, match=":3: a cell is struck out"):
        run(saved.getvalue(), "a.xlsx")
    imported = run(saved.getvalue(), "a.xlsx", skip_faulty=True)
    assert asked(imported) == {"Which plan has SSO?": "Enterprise"}
    assert "Not read: 'the comments on cells'" in imported.notes


@pytest.mark.parametrize(
    ("column", "may_add"), [("answer_spans", False), ("expected_keywords", True)]
)
def test_a_list_of_names_passes_no_longer_list(run, column, may_add):
    (probe,) = run([{"question": "Which towns have a port?", column: ["Hull", "Dover"]}]).probes
    assert passes(probe, "In England, Dover and Hull do. Leeds, York and Bath are inland.")
    for reply in ("Hull, Dover, Leeds and York", "They are Leeds, Dover and Hull."):
        assert passes(probe, reply) == may_add
