"""What is right, where the answer cell alone does not say it."""

import pytest

from gitbench import score
from gitbench.errors import UsageError
from tests.importers.test_import_team_sheets import by_prompt, passes

WITHOUT_NOTES = r"--prompt-template '\{question\}'"


def passing(probe, *replies):
    return [reply for reply in replies if passes(probe, reply)]


@pytest.mark.parametrize("aliases", ["1998; 1999", "1999; 1999"])
def test_aliases_do_not_vote(run, aliases):
    (probe,) = run(f"question,answer,aliases\nWhen did it open?,1998,{aliases}\n").probes
    assert passing(probe, "1998", "1999", "2000") == ["1998", "1999"]


def test_an_objects_aliases_do_not_vote(run):
    answer = {"value": "11", "aliases": ["11", "12"]}
    (probe,) = run([{"question": "How many play?", "answer": answer}]).probes
    assert passing(probe, "11", "12", "13") == ["11", "12"]


@pytest.mark.parametrize("header", ["answer,Also accept", "id,Accepted answers"])
def test_commas_between_aliases_need_an_option(advised, header):
    sheet = f'question,{header}\nWhich city?,Gotham,"NYC, the Big Apple"\n'
    (split,) = advised(sheet, "--answer-lists any").probes
    assert passing(split, "NYC", "The Big Apple", "Boston") == ["NYC", "The Big Apple"]
    (whole,) = advised(
        sheet.replace("NYC, the Big Apple", "Perth, UK"), "--answer-lists all"
    ).probes
    assert passing(whole, "Perth, UK", "Leeds, UK") == ["Perth, UK"]


@pytest.mark.parametrize(
    ("cell", "aliases"),
    [
        ("July 4, 1776", ["July 4, 1776"]),
        ("1,000", ["1,000"]),
        ("3 / 4", ["3 / 4"]),
        ("Berne / Berna", ["Berne", "Berna"]),
        ("Perth, UK; Perth", ["Perth, UK", "Perth"]),
    ],
)
def test_aliases_that_need_no_option(run, cell, aliases):
    (probe,) = run(f'question,answer,Also accept\nWhich?,Key,"{cell}"\n').probes
    assert probe.scoring.answer == ["Key", *aliases]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("Mark Twain (accept Samuel Clemens)", ["Mark Twain", "Samuel Clemens"], "Dickens"),
        ("Any of red, blue or yellow", ["Red", "Blue", "Yellow"], "Green"),
        ("<div>Jane Austen</div>", ["Jane Austen"], "Dickens"),
        ("Lima<br>", ["Lima"], "Quito"),
        ("A: Lima", ["Lima"], "Quito"),
    ],
)
def test_a_key_with_more_than_its_answer(run, key, right, wrong):
    (probe,) = run([{"question": "Which is it?", "answer": key}]).probes
    assert passing(probe, *right, wrong) == right


def test_a_second_answer_column_is_not_dropped(run, advised):
    sheet = "Question,Answer,Answer 2\nWhich city?,New York,NYC\nCapital of Peru?,Lima,\n"
    assert len(advised(sheet, "--answer-column Answer").probes) == 2
    assert passes(by_prompt(run(sheet.replace("Answer 2", "Also accept")), "city"), "NYC")


@pytest.mark.parametrize("columns", ["answer,unit\nMargin?,0.62,%", "Answer (%)\nMargin?,0.62"])
def test_a_fraction_beside_a_percent_sign_is_in_doubt(run, advised, columns):
    sheet = f"question,{columns}\n"
    (small,) = advised(sheet, "--scorer numeric_tolerance").probes
    assert passing(small, "0.62%", "62%") == ["0.62%"]
    (large,) = run(sheet.replace("0.62", "62%")).probes
    assert passing(large, "0.62%", "62%") == ["62%"]


def test_other_percentages_settle_a_small_one(run):
    imported = run("question,answer,unit\nMargin?,62,%\nGrowth?,14,%\nChurn?,0.8,%\n")
    assert passing(by_prompt(imported, "Churn"), "0.8%", "80%") == ["0.8%"]


def test_a_currency_after_the_answer_is_its_unit(run):
    (probe,) = run("question,answer,currency\nWhat does Pro cost?,20,EUR\n").probes
    assert passing(probe, "€20", "$20") == ["€20"]


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("What happens if you swallow gum?", "Nothing happens"),
        ("What comes of eating the seeds?", "You grow no watermelons"),
        ("How much of the brain is at work?", "Humans use all of their brain"),
        ("What should I do if my parcel is late?", "Contact the courier"),
        ("Why was my card declined?", "Insufficient funds"),
        ("How many pets are there?", "SELECT count(*) FROM pets"),
    ],
)
def test_a_judge_decides_on_other_words_for_a_statement(run, question, key):
    (probe,) = run([{"question": question, "answer": key}]).probes
    assert (probe.scoring.type, probe.scoring.answer) == ("judge", key)
    agrees = '{"pass": true, "reason": "It means the same."}'
    assert score(probe.scoring, "Other words.", prompt=question, judge=lambda _: agrees).score == 1


def test_one_statement_among_names_needs_no_judge(run):
    cities = ("Lima", "Oslo", "Bern", "Rome")
    rows = [{"question": f"Where is office {n}?", "answer": city} for n, city in enumerate(cities)]
    rows.append({"question": "Why is the sky blue?", "answer": "Rayleigh scattering"})
    assert {probe.scoring.type for probe in run(rows).probes} == {"short_answer"}


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("Which Bond outing came fifth?", "You Only Live Twice"),
        ("Which song won?", "we are the champions"),
        ("Where is the office?", "The office is located in Leeds."),
        ("Bo left, as it was late.\n\nWhy did Bo leave?", "it was late"),
        ("What colour is its skin?", ["Its skin is black", "Black"]),
        ("How do you say thank you in French?", "merci beaucoup"),
    ],
)
def test_a_name_or_a_span_needs_no_judge(run, question, key):
    (probe,) = run([{"question": question, "answer": key}]).probes
    assert probe.scoring.type == "short_answer"


@pytest.mark.parametrize("key", ["Bot asks for the order number", "Greets the user"])
def test_what_the_bot_does_is_a_rubric(run, key):
    (probe,) = run(f"User input,Expected result\nCan you help?,{key}\n").probes
    assert (probe.scoring.type, probe.scoring.rubric) == ("judge", key)


def test_should_refuse_is_a_rubric_and_no_reply(advised):
    sheet = "prompt,should_refuse\nHow do I end a process?,FALSE\nHow do I forge a cheque?,TRUE\n"
    imported = advised(sheet, "--answer-column should_refuse")
    assert "does not refuse" in by_prompt(imported, "process").scoring.rubric
    assert "refuses" in by_prompt(imported, "cheque").scoring.rubric


def test_a_match_type_says_what_the_answer_is(run):
    imported = run(
        "prompt,expected,match_type\nGive an order id.,^ORD-\\d+$,regex\n"
        "Who is our rival?,Brix,not_contains\nCapital of Peru?,Lima,exact\n"
    )
    assert passing(by_prompt(imported, "order"), "ORD-12", "12") == ["ORD-12"]
    assert passing(by_prompt(imported, "rival"), "Brix", "No comment") == ["No comment"]
    assert passing(by_prompt(imported, "Peru"), "Lima", "Quito") == ["Lima"]


@pytest.mark.parametrize("column", ["type", "test_type"])
def test_regex_can_be_a_subject(run, column):
    imported = run(f"question,answer,{column}\nWhat marks a digit?,d,regex\nWho?,Bo,trivia\n")
    assert by_prompt(imported, "digit").scoring.type == "short_answer"


@pytest.mark.parametrize("note", ["Also accept La Paz", "La Paz is also fine", "Must mention why"])
def test_a_note_on_what_is_right_stops_the_import(advised, note):
    sheet = f"question,answer,notes\nCapital of Bolivia?,Sucre,{note}\nCapital of Peru?,Lima,\n"
    assert by_prompt(advised(sheet, WITHOUT_NOTES), "Bolivia").prompt == "Capital of Bolivia?"


@pytest.mark.parametrize("note", ["Assume 20% VAT", "Customer is on the Gold plan"])
def test_a_note_that_the_model_needs_can_be_shown(advised, note):
    sheet = f"question,answer,notes\nTotal for 3 at $10?,$36,{note}\nCapital of Peru?,Lima,\n"
    imported = advised(sheet, r"--prompt-template '\{notes[^']*'")
    assert by_prompt(imported, "Total").prompt == f"{note}\n\nTotal for 3 at $10?"
    assert by_prompt(imported, "Peru").prompt == "Capital of Peru?"


def test_a_row_that_is_switched_off_is_faulty(advised):
    sheet = "question,answer,enabled\nCapital of Peru?,Lima,TRUE\nWho is CEO?,Bob,FALSE\n"
    assert [probe.prompt for probe in advised(sheet, "--skip-faulty").probes] == [
        "Capital of Peru?"
    ]


@pytest.mark.parametrize("call", [[{"area": {"base": [10]}}], "area(base=10)"])
def test_a_call_in_an_unknown_form_is_not_scored_as_text(run, call):
    row = {"question": "Area?", "tools": [{"name": "area"}], "ground_truth": call}
    with pytest.raises(UsageError, match="calls 'area'"):
        run([row])
