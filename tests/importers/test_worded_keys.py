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
        (["120/80"], "What is normal?", ["120/80 mmHg", "120 over 80"], ["1.5", "150/100"]),
        (["120/80 mmHg"], "What is normal?", ["120/80"], ["1.5 mmHg"]),
        (["24/7"], "What are your hours?", ["We are open 24/7.", "Around the clock"], ["48/14"]),
        (["24/7"], "When is chat open?", ["24/7"], ["24 July"]),
        (["12/25"], "When is Christmas?", ["December 25th", "12/25"], ["0.48", "12/24"]),
        (["60/40"], "How is profit shared?", ["60-40", "60% and 40%"], ["3/2", "40/60"]),
        (["3/4"], "What is a waltz's time signature?", ["3/4 time"], ["6/8"]),
        (["1998/99"], "When did they win?", ["1998-1999", "1998/99"], ["1997/98"]),
        (["12/25"], "What is the probability of red?", ["0.48", "24/50"], ["13/25"]),
        (["6/36"], "What is the chance of a double?", ["1/6"], ["1/36"]),
        (["24/7"], "Share 24 pies among 7. How many each?", ["48/14"], ["3"]),
        (["3/4"], "How much is left?", ["0.75"], ["1/4"]),
        (["Non"], "Puis-je payer par chèque ?", ["Non, désolé."], ["Oui, mais non remboursé."]),
        (["Sí", "No"], "¿Hacen envíos?", ["Sí, enviamos."], ["No. Si quieres, avísame."]),
        (["はい"], "返品できますか？", ["はい、できます。"], ["いいえ、返品はいたしかねます。"]),
        (["Faux", "Oui", "Non"], "La Terre est plate.", ["C'est faux."], ["Vrai."]),
        (["Oui"], "Translate into French: yes", ["Oui"], ["Yes"]),
        (["SIM"], "Which card goes in a phone?", ["A SIM card"], ["Yes"]),
        (["None"], "Is there a fee?", ["No.", "None", "No, there is none."], ["Yes, none waived."]),
        (
            ["1-800-555-0199"],
            "Phone?",
            ["(800) 555-0199", "+1 800 555 0199", "8005550199"],
            ["1-888-555-0199", "555-800-0199"],
        ),
        (["+44 20 7946 0958"], "Phone?", ["+442079460958"], ["+44 20 7946 0959"]),
        (
            ["Mon-Fri 9am-5pm"],
            "What are your hours?",
            ["Monday to Friday, 9am to 5pm", "Monday through Friday, 9:00 AM – 5:00 PM"],
            ["Monday to Saturday, 9am to 5pm", "Monday to Friday, 9am to 6pm"],
        ),
        (
            ["Free"],
            "How much is shipping?",
            ["It is free.", "There is no charge.", "$0", "$0.00"],
            ["$0.99", "No, we charge $5.", "It is not free."],
        ),
        (["Free"], "Who sang All Right Now?", ["Free"], ["$0"]),
        (
            ["Aa"],
            "What is a carrier?",
            ["Aa", "A carrier is **Aa**, while AA is healthy.", "基因型是Aa"],
            ["AA", "aa", "It is AA, not Aa.", "Aa x Aa gives three kinds.\nAnswer: aa"],
        ),
        (["aa"], "Which genotype is affected?", ["aa"], ["Aa"]),
        (["CO", "Co"], "Which gas?", ["CO (carbon monoxide)"], ["Co", "CO2"]),
        (["Co"], "What is the symbol for cobalt?", ["Its symbol is Co."], ["CO"]),
        (["mW"], "Which unit?", ["mW"], ["MW"]),
        (["Rome", "rome"], "Which city?", ["ROME"], ["Oslo"]),
        (["YouTube"], "Which site?", ["Youtube"], ["Vimeo"]),
    ],
)
def test_the_first_key_of_a_column(column, prompt, right, wrong):
    scoring = AnswerKeys(column).scoring(column[0], prompt, [])
    passed = [reply for reply in right + wrong if score(scoring, reply, prompt=prompt).score]
    assert passed == right, scoring


@pytest.mark.parametrize(
    ("key", "scorer"),
    [
        ("Yes, but only if faulty", "judge"),
        ("Yes, with manager approval", "judge"),
        ("No, except at client dinners", "judge"),
        ("Yes - Enterprise plan only", "judge"),
        ("No, sale items are final.", "exact_match"),
        ("No, not even if it is unopened.", "exact_match"),
    ],
)
def test_a_yes_or_no_keeps_its_condition(key, scorer):
    assert AnswerKeys([key]).scoring(key, "Can I return it?", [])["type"] == scorer
