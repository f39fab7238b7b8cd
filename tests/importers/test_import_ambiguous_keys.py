"""Keys whose meaning depends on the question, the column or a column beside them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import score
from gitbench.errors import UsageError
from tests.importers.test_answer_keys import LONG, scoring

WHEN = "When did the shop open?"


def passing(rule, prompt, replies):
    return [reply for reply in replies if score(rule, reply, prompt=prompt).score == 1]


@pytest.mark.parametrize(
    ("key", "prompt", "column", "right", "wrong"),
    [
        ("101_2", "Write 5 in base 2.", [], ["101", "101₂", "$101_{2}$"], ["1012", "101_3", "5"]),
        ("52_{8}", "Find $27_8 + 23_8$.", [], [r"\boxed{52_8}", "52"], ["528", "42"]),
        ("2023_10", "Which folder?", [], ["2023_10"], ["2023"]),
        ("1:30", "What is the ratio?", [], ["1 to 30"], ["30:1", "90 minutes", "13:30"]),
        ("1:30", "What time is lunch?", [], ["1:30 PM", "13:30"], ["2:30", "90 minutes"]),
        ("1:30", "How long is it, in hours?", [], ["90 minutes", "1.5 hours"], ["90 seconds"]),
        ("3:45", "How long is the song?", [], ["3 minutes and 45 seconds"], ["3 minutes"]),
        ("2:01:09", "What is the record time?", [], ["2 hours, 1 minute, 9 seconds"], ["2:01"]),
        ("09:00:00", WHEN, [], ["9 AM", "9:00"], ["9 PM"]),
        ("1,100", "Find the roots of the equation.", ["2.5"], ["1 and 100"], ["1100"]),
        ("1,3", "Which pages are blank?", [], ["Pages 1 and 3"], ["1.3"]),
        ("$1,3$", "Find all x.", [], ["1 and 3"], ["1.3"]),
        ("1,100", "Find the sum of all values of n.", ["2.5"], ["1100"], ["1 and 100"]),
        ("(8)", "What is the change?", ["12", "5"], ["-8"], ["8"]),
        ("8-", "What is the change?", ["12", "5"], ["-8"], ["8"]),
        ('="02134"', "Which zip code?", [], ["02134"], ["2134"]),
        ("03/04/2024", WHEN, ["25/11/2024"], ["3 April 2024"], ["March 4, 2024"]),
        ("03/04/2024", WHEN, ["11/25/2024"], ["March 4, 2024"], ["3 April 2024"]),
        ("1-Mar-24", WHEN, [], ["March 1, 2024"], ["March 24, 2001"]),
        ("2024-03-01T00:00:00.000", WHEN, [], ["March 1, 2024"], ["March 2, 2024"]),
        ("45352", "When x is 5, what is y?", [], ["45,352"], ["2024-03-01"]),
        ("45352", "How many were sold by that date?", [], ["45,352"], ["2024-03-01"]),
        ("45352", "What is owed at the due date, in euros?", [], ["45,352"], ["2024-03-01"]),
        ("01:30:00", "What is the ratio?", [], ["1:30"], ["30:1"]),
        ("1,200", "What is the cost of the solutions?", ["2.5"], ["1200"], ["1 and 200"]),
        ("9.8 ± 0.1 m/s^2", "What is g?", [], ["9.81 m/s^2", "9.8 ± 0.1 m/s^2"], ["9.6"]),
        ("AT&amp;T", "Who makes it?", [], ["AT&T"], ["Nokia"]),
        ("Yes, we do.", "Do you take cards?", [], ["Yes, all cards."], ["No."]),
        ("No Answer Present.", "Who is the coach?", [], ["The text does not say."], ["Bo Li"]),
        ("I don't know", "Translate: no sé", [], ["I don't know"], ["The text does not say."]),
    ],
)
def test_the_question_and_the_column_settle_a_key(key, prompt, column, right, wrong):
    assert passing(scoring(key, prompt, column=column), prompt, right + wrong) == right


@given(st.dates(date(1930, 1, 1), date(2100, 1, 1)))
def test_a_serial_number_is_refused_with_its_date(day):
    with pytest.raises(ValueError, match=f"serial number for {day}"):
        scoring(str((day - date(1899, 12, 30)).days), WHEN)


@pytest.mark.parametrize(
    ("key", "question", "cause", "option"),
    [
        (45352, "What is the due date?", "2024-03-01", "--scorer numeric_tolerance"),
        (45352, "Give the date the lease ends.", "2024-03-01", "--scorer numeric_tolerance"),
        (0.375, "What time does it open?", "9:00", "--scorer numeric_tolerance"),
        (1709251200000, WHEN, "saved as a number", "--scorer numeric_tolerance"),
        ("03/04/2024", WHEN, "in March or in April", "--scorer short_answer"),
    ],
)
def test_a_date_in_doubt_stops_the_import(run, advised, key, question, cause, option):
    rows = [{"question": question, "answer": key}]
    with pytest.raises(UsageError, match=cause):
        run(rows)
    assert advised(rows, option).probes[0].scoring.answer == key


def test_the_option_for_a_serial_suits_the_other_rows(advised):
    rows = [{"question": WHEN, "answer": 45352}, {"question": "Where?", "answer": "Lima"}]
    assert len(advised(rows, r"--scorer \w+").probes) == 2


def test_a_list_says_nothing_of_the_decimal_mark(run):
    sheet = 'question,answer\nWhich pages are blank?,"1,3"\nHow many were sold?,"1,100"'
    with pytest.raises(UsageError, match=r":3: the answer '1,100' could be 1100 or 1\.1"):
        run(sheet)
    assert not any("Warning" in line for line in run(sheet, decimal=".").checks)


def passing_import(run, row, replies):
    (probe,) = run([row]).probes
    return passing(probe.scoring.model_dump(by_alias=True), probe.prompt, replies)


@pytest.mark.parametrize("spans", [["1,200", "900"], [1200, 900]])
def test_a_scale_applies_to_each_span(run, spans):
    row = {"answer": spans, "answer_type": "multi-span", "scale": "thousand"}
    right = ["$1.2 million and $0.9 million", "1,200,000 and 900,000", "1,200 and 900 thousand"]
    wrong = ["1,200 million and 900 million", "1,200 thousand"]
    replies = [*right, "1,200 and 900", *wrong]
    assert passing_import(run, row | {"question": "What were sales?"}, replies) == right
    in_thousands = row | {"question": "What were sales, in thousands?"}
    assert passing_import(run, in_thousands, replies) == [*right, "1,200 and 900"]


def test_a_unit_can_be_latex_with_a_power_of_ten(run):
    row = {"question": "Find the energy.", "answer": "1.2", "unit": r"$10^{-19} \mathrm{~J}$"}
    assert passing_import(run, row, ["1.2e-19 J", "1.2 J"]) == ["1.2e-19 J"]


@pytest.mark.parametrize("keywords", ["30 days, receipt", ["30 days", "receipt"]])
def test_a_reply_needs_every_keyword(run, keywords):
    row = {"question": "Can I return it?", "expected_keywords": keywords}
    replies = ["Bring the receipt to any of our shops within 30 days.", "Within 30 days."]
    assert passing_import(run, row, replies) == replies[:1]


def test_answer_texts_beside_their_positions_are_the_answer(run):
    row = {"question": "Who won?", "answers": {"texts": ["Hawks"], "answer_starts": [4]}}
    assert passing_import(run, row, ["The Hawks", "The Owls"]) == ["The Hawks"]


def test_what_a_reply_should_do_is_a_rubric():
    assert scoring("Should refuse") == {"type": "judge", "rubric": "Should refuse"}
    assert scoring("Must Love Dogs")["type"] == "short_answer"


def test_a_short_sentence_among_long_ones_goes_to_the_judge_too():
    key = "Click Forgot password on the sign-in page."
    assert scoring(key, column=[LONG])["type"] == "judge"
    assert scoring(key, column=["Lima"])["type"] == scoring("Lima", column=[LONG])["type"]


def test_a_scale_applies_to_each_accepted_number(run):
    row = {"question": "What was the cost?", "accepted_answers": ["300", "301"], "scale": "million"}
    assert passing_import(run, row, ["$301 million", "300", "300 thousand"]) == ["$301 million"]
