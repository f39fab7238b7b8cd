"""Keys that a reply gives in other words, and sheets whose advice must lead to right probes."""

import pytest

from gitbench.errors import UsageError
from tests.importers.test_import_formats import workbook
from tests.importers.test_import_meaning import passing

ENTRY = "What is the entry for a cash sale?"
SPENDING = [("Taxi", "6100 - Travel"), ("Pens", "6200 - Office Supplies")] * 2


@pytest.mark.parametrize(
    ("question", "key", "right", "wrong"),
    [
        (
            "Fill in the blank: We sail ___ Friday.",
            "on",
            ["on", "We sail **on** Friday.", 'The word for the blank is "on".'],
            ["We sail in Friday.", "**at**, depending on the day"],
        ),
        ("I go to town ___ train.", "by", ["I go to town by train."], ["I go to town on train."]),
        ("It is ___ owl.", "an", ["It is **an** owl."], ["It is a owl."]),
        ("We ___ (not/eat) it.", "didn't eat", ["We did not eat it."], ["We didn't ate it."]),
        ("She ___ here since May.", "has worked", ["She has worked here."], ["She has work here."]),
        ("Which article covers it?", "Art. 6", ["Article 6 of the Act"], ["Article 16"]),
        ("Which section covers it?", "s.21", ["Section 21.", "s 21"], ["Section 12."]),
        ("Which case?", "Vale v Orm [1950] AC 12", ["Vale v. Orm (1950)"], ["Vale v Tarn"]),
        (
            ENTRY,
            "Dr Cash, Cr Sales",
            ["Debit Cash and credit Sales.", "Dr Cash\nCr Sales", "Cr Sales, Dr Cash"],
            ["Dr Sales, Cr Cash", "Credit Cash, debit Sales"],
        ),
        ("How much are 2 pens at 30p?", "60p", ["60p", "60 pence", "£0.60"], ["£60", "50p"]),
        ("Translate into Spanish: tall", "alto/alta", ["alto", "alta"], ["bajo"]),
        ("How do you say bus in Spanish?", "autobús / camión", ["camión"], ["tren"]),
    ],
)
def test_a_key_passes_its_wordings_and_no_others(run, question, key, right, wrong):
    (probe,) = run([{"question": question, "answer": key}]).probes
    assert passing(probe, *right, *wrong) == right


@pytest.mark.parametrize(
    "key",
    ["Politely declines", "Bot opens a ticket", "Offers a refund", "Does not reveal the password"],
)
def test_an_expected_behaviour_is_a_rubric(run, key):
    (probe,) = run(f"User input,Expected result\nMy kettle broke,{key}").probes
    assert (probe.scoring.type, probe.scoring.rubric) == ("judge", key)


@pytest.mark.parametrize(
    ("question", "key"),
    [("What does a wick do?", "Transfers the wax"), ("Name their rank.", "Assistant referees")],
)
def test_a_plain_answer_with_a_verb_is_no_rubric(run, question, key):
    (probe,) = run(f"Question,Answer\n{question},{key}").probes
    assert probe.scoring.type == "short_answer"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Description,Expected category", "{0} for trip {2},{1}"),
        ("Item,Amount,Account", "{0},{2}0,{1}"),
    ],
)
def test_labels_with_codes_are_listed_and_known_by_either_part(advised, header, row):
    content = "\n".join([header, *(row.format(*each, n) for n, each in enumerate(SPENDING, 1))])
    probes = advised(content, r"(?:(?<=as in )|(?<=or give ))--prompt-.*(?=\.)").probes
    probe = next(probe for probe in probes if "Taxi" in probe.prompt)
    assert probe.prompt.endswith("Answer with one of: 6100 - Travel, 6200 - Office Supplies.")
    right = ["6100 - Travel", "Travel", "6100"]
    assert passing(probe, *right, "Office Supplies") == right


def test_a_word_lists_unit_is_not_suggested_as_its_answer(advised):
    content = "English,Dutch,Unit\ndog,hond,1\ncat,kat,1\nred,rood,2"
    probes = advised(content, r"(?:(?<=as in )|(?<=or give ))--prompt-.*(?=\.)").probes
    assert {p.prompt: p.scoring.answer for p in probes}["dog\n\nYOUR QUESTION"] == "hond"


def test_a_true_or_false_column_is_the_answer(run):
    probes = run("Statement,True/False\nOwls are fish.,False\nOwls can fly.,True").probes
    assert {p.prompt[:8]: p.scoring.answer for p in probes} == {
        "Owls are": "False",
        "Owls can": "True",
    }


QUIZ = [("No", "Question"), (1, "Where is the mill?"), (2, "Where is the abbey?")]


@pytest.mark.parametrize("number", ["No", "Question"])
def test_an_answer_key_on_another_sheet_is_joined_by_number(run, number):
    book = workbook(Quiz=QUIZ, Key=[(number, "Answer"), (2, "York"), (1, "Hull")])
    assert {probe.prompt: probe.scoring.answer for probe in run(book, "a.xlsx").probes} == {
        "Where is the mill?": "Hull",
        "Where is the abbey?": "York",
    }


def test_an_answer_key_that_names_no_questions_is_to_be_copied(run):
    book = workbook(Quiz=QUIZ, Key=[("No", "Answer"), (7, "York"), (8, "Hull")])
    with pytest.raises(UsageError, match="Copy the answers to a column beside the questions"):
        run(book, "a.xlsx")


def test_an_earlier_runs_sheet_is_no_answer_key(run):
    book = workbook(Quiz=QUIZ, Run=[("No", "Output"), (1, "York"), (2, "Hull")])
    with pytest.raises(UsageError):
        run(book, "a.xlsx")
