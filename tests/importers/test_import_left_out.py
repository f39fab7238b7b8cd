"""A column is left out only if it is known to be bookkeeping."""

import pytest

from gitbench.errors import UsageError

QUESTIONS = ["What is the limit?", "What is the fee?", "What is the cap?"]
ANSWERS = ["11", "22", "33"]
WITH_IT = r"(?<=If it does, give )--prompt-template '.*?\{Question}'"
WITHOUT_IT = r"(?<=If not, give )--prompt-template '.*?'"


def rows(name, values):
    cells = zip(QUESTIONS, ANSWERS, values.split("|"), strict=True)
    return [
        {"Question": question, "Answer": answer, name: cell} for question, answer, cell in cells
    ]


def sheet(records):
    return "\n".join(",".join(line) for line in [records[0], *map(dict.values, records)])


@pytest.mark.parametrize("saved", [sheet, list])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Qty", "4|2|9"),
        ("Applies to", "Nurses|Porters|Cooks"),
        ("State", "Ohio|Utah|Ohio"),
        ("Language", "Spanish|French|Dutch"),
        ("Start date", "2020-01-01|2021-05-05|2022-02-02"),
        ("Test data", "red|blue|red"),
        ("Weight", "70|82|55"),
        ("Time", "2|3|5"),
        ("Actual", "120|515|950"),
        ("Baseline", "120|515|950"),
        ("order.status", "late|sent|lost"),
        ("Owner's age", "30|41|52"),
    ],
)
def test_any_other_column_stops_with_two_options_that_work(advised, saved, name, values):
    content = saved(rows(name, values))
    shown = {probe.prompt for probe in advised(content, WITH_IT).probes}
    assert f"{name}: {values.partition('|')[0]}\n\n{QUESTIONS[0]}" in shown
    assert {probe.prompt for probe in advised(content, WITHOUT_IT).probes} == set(QUESTIONS)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Tester", "Al|Bo|Al"),
        ("Last checked", "May|June|May"),
        ("question_type", "fact|list|fact"),
        ("Language", "en|en-GB|en"),
        ("Weight", "1|2|0.5"),
        ("Actual", "11|22|30"),
        ("Where", "https://a.example|https://b.example|terms.pdf"),
        ("Kind of thing", "limit|fee|cap"),
        ("Wave", "two|two|two"),
        ("Other phrasing", "How high may I go?|How much is it?|Where does it end?"),
    ],
)
def test_bookkeeping_is_left_out(run, name, values):
    assert f"Columns left out: {name!r}" in run(sheet(rows(name, values))).notes


def test_the_template_has_every_needed_column_in_order(advised):
    content = "Site,Question,Budget,Actual,Answer,Owner\n"
    content += "Hull,What is the gap?,10,12,2,Al\nYork,What is the excess?,50,55,5,Bo"
    shown = {probe.prompt for probe in advised(content, WITH_IT).probes}
    assert "Site: Hull\n\nBudget: 10\n\nActual: 12\n\nWhat is the gap?" in shown


def test_a_date_that_questions_speak_of_is_needed(run):
    content = "Question,Answer,Date\nWhich weekday is the date?,Friday,2024-03-01\n"
    with pytest.raises(UsageError, match="may need 'Date'"):
        run(content + "Which quarter has the date?,Q2,2024-05-06")


def test_a_data_set_with_options_keeps_its_reasons_and_odd_fields_to_itself(run):
    records = [
        {"question": f"Which is {n}?", "choices": ["odd", "even"], "answer": "AB"[n % 2 == 0]}
        | {"fact1": f"Half of {n} tells us which it is.", "clarity": n / 7}
        for n in range(4)
    ]
    assert "Columns left out: 'fact1', 'clarity'" in run(records).notes


@pytest.mark.parametrize("question", ["Who founded Mill {n}?", "What is {n} times 7?"])
def test_a_data_set_whose_questions_stand_alone_keeps_its_odd_fields_to_itself(run, question):
    records = [
        {"question": question.format(n=n), "answer": str(7 * n), "show_number": 900 - n * n}
        for n in range(4)
    ]
    assert "Columns left out: 'show_number'" in run(records).notes


def test_supporting_facts_are_no_part_of_a_passage(run):
    record = {"context": "Ida built the mill.", "question": "Who built it?", "answer": "Ida"}
    imported = run([record | {"supporting_facts": [["Old Ghent Mill", 0], ["Ida Voss", 1]]}])
    assert "Columns left out: 'supporting_facts'" in imported.notes
