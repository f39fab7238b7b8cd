"""Keys that mean more than they show, given their question and their column."""

import pytest

from gitbench import score
from gitbench.importers.answer_keys import AnswerKeys

RINGED = "Which planet has rings?\n1. Mars\n2. Saturn\n3. Venus"


@pytest.mark.parametrize(
    ("column", "prompt", "right", "wrong"),
    [
        (["1", "0"], "Is the sun a star?", ["Yes", "True.", "1"], ["No", "0"]),
        ([0], "Is 1 even?", ["No.", "0"], ["Yes, 0 remainder."]),
        (["1", "0"], "What is 3 - 2?", ["It is one."], ["Yes"]),
        (["1"], "Can you work out 3 - 2?", ["Yes, it is 1."], ["Yes, it is 5."]),
        (["Y", "N"], "Is the sun a star?", ["Yes, it is.", "Y"], ["No."]),
        (["F", "T"], "The moon is a star.", ["False", "F"], ["True", "T"]),
        (["F", "K"], "What is fluorine's symbol?", ["F"], ["False"]),
        (["Ja", "Nein"], "Ist es so?", ["Ja, genau."], ["Nein, das ist ja falsch."]),
        (
            ["No, sale items are final."],
            "Can I return it?",
            ["No."],
            ["Yes, sale items are final."],
        ),
        (
            ["Yes, within 30 days."],
            "Can I return it?",
            ["Yes, within 30 days"],
            ["Yes, within 9 days"],
        ),
        (["Bern / Berne"], "Capital?", ["Bern", "Berne"], ["Zurich"]),
        (["New York|NYC"], "Largest city?", ["New York City", "NYC"], ["York"]),
        (["Mark Twain or Samuel Clemens"], "Who?", ["Mark Twain", "Clemens"], ["Dickens"]),
        (["Trick or Treat"], "Which film?", ["Trick or Treat"], ["Trick"]),
        (["miles / hour"], "Which unit?", ["miles per hour"], ["miles"]),
        (["ls | wc"], "Which command?", ["ls | wc"], ["ls"]),
        (["3.10"], "Which Python version?", ["Python 3.10", "v3.10"], ["3.1", "3.12"]),
        (
            ["(1,234)"],
            "What was net income?",
            ["-$1,234", "(1,234)", "A loss of $1,234"],
            ["1,234"],
        ),
        (["9:00 AM"], "When do we open?", ["At 9 AM.", "9am", "9:00 a.m."], ["9 PM", "9:30 AM"]),
        (["17:30"], "When do we close?", ["5:30 PM", "17:30"], ["5:30 AM"]),
        (["2"], RINGED, ["Saturn", "2", "2. Saturn", "Option 2"], ["Mars", "3", "1. Mars"]),
        (["2"], "How many are red?\n1. Mars\n2. Io\n3. Rust", ["Two."], ["Io"]),
        (["14%"], "What was growth?", ["14.29%", "14%"], ["14.6%"]),
        (["Al has 5+3=8.\nThe answer is: 8"], "How many?", ["8 pens"], ["5"]),
        ([0.2], "What is the VAT rate, in percent?", ["20%", "0.2", "20"], ["0.2%"]),
        (["0.142857142857143"], "What percentage of 7 is 1?", ["14.3%", "14.29%"], ["15%"]),
        (["0.5", "25", "40", "12"], "What percent is lost?", ["0.5%"], ["50%"]),
    ],
)
def test_the_first_key_of_a_column(column, prompt, right, wrong):
    scoring = AnswerKeys(column).scoring(column[0], prompt, [])
    passed = [reply for reply in right + wrong if score(scoring, reply, prompt=prompt).score]
    assert passed == right, scoring
