"""The model is told what to do, and sees what it needs, where the rows leave that out."""

import pytest

from gitbench.errors import UsageError

OPTIONS = "\nA. one\nB. two"
GAME = "The Hawks scored 21 points and the Owls scored 14."


def prompts(imported):
    return sorted(probe.prompt for probe in imported.probes)


@pytest.mark.parametrize(
    ("row", "prompt"),
    [
        ({"premise": "It fell.", "question": "cause"}, "Which option is the most likely cause?"),
        ({"premise": "It fell.", "asks-for": "Effect"}, "Which option is the most likely effect?"),
        ({"sentence": "Bo saw that _ fell."}, "Which option fills the blank?"),
        ({"goal": "open a jar"}, "Which option best achieves this goal?"),
        ({"input": "A pair"}, "Which option fits best?"),
        ({"input": "Pick the larger."}, ""),
        ({"question": "A pair is"}, ""),
    ],
)
def test_options_come_after_a_question(run, row, prompt):
    imported = run([row | {"choice1": "one", "choice2": "two", "answer": "B"}])
    text = next(iter(row.values()))
    assert prompts(imported) == [f"{text}\n\n{prompt}".strip() + OPTIONS]


def test_endings_are_asked_for_as_a_continuation(run):
    imported = run([{"ctx": "She counts to", "endings": ["one", "two"], "label": 0}])
    asked = "She counts to\n\nWhich option is the most likely continuation?"
    assert prompts(imported) == [asked + OPTIONS]


def test_a_template_keeps_its_own_question(run):
    row = {"premise": "It fell.", "question": "cause", "options": ["one", "two"], "label": 0}
    imported = run([row], template="{premise} What is the {question}?")
    assert prompts(imported) == ["It fell. What is the cause?" + OPTIONS]


@pytest.mark.parametrize(
    ("asking", "answering", "text"),
    [
        ("input", "expected", "Parcel {}"),
        ("question", "label", "Who is {}?"),
        ("text", "label", "{}"),
        ("instruction", "output", "Classify parcel {}."),
    ],
)
def test_every_label_is_offered_though_the_file_is_sorted(run, asking, answering, text):
    labels = ["lost"] * 150 + ["late"] * 150 + ["broken"]
    rows = [{asking: text.format(f"a b{n}"), answering: each} for n, each in enumerate(labels)]
    for probe in run(rows).probes:
        assert probe.prompt.endswith("\n\nAnswer with one of: broken, late, lost.")
        assert list(probe.scoring.labels) == ["broken", "late", "lost"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("question", "Who built mill {}?"),
        ("input", "Mill {}: Voss or Lind"),
        ("prompt", "Mill {}"),
        ("question", "Builder of mill {}"),
    ],
)
def test_answers_that_only_repeat_are_not_given_away(run, name, text):
    rows = [{name: text.format(n), "answer": "Voss" if n % 2 else "Lind"} for n in range(6)]
    assert prompts(run(rows)) == [text.format(n) for n in range(6)]


def test_inputs_that_ask_nothing_get_a_warning_or_beside_a_passage_a_refusal(run):
    assert "do not say what to do" in run([{"input": "Peru", "expected": "Lima"}]).notes[-2]
    with pytest.raises(UsageError, match="but no question"):
        run([{"code": "def f(x): return x + 1", "input": "2", "output": "3"}])


@pytest.mark.parametrize("title", ["subject", "title", "headline"])
def test_the_title_of_a_text_is_shown(run, title):
    rows = [{title: f"Win {n}", "body": "Click here now.", "label": n} for n in ("spam", "ham")]
    assert prompts(run(rows))[0].startswith(f"{title}: Win ham\n\nbody: Click here now.")


def test_a_reference_passage_is_not_shown_beside_a_retrieved_one(run):
    row = {"user_input": "Who won?", "reference_contexts": ["The Hawks won."], "reference": "Hawks"}
    assert prompts(run([row])) == ["The Hawks won.\n\nWho won?"]
    assert prompts(run([row | {"retrieved_contexts": [GAME]}])) == [f"{GAME}\n\nWho won?"]


def test_a_tables_header_stands_over_its_rows(run):
    table = {"header": ["team", "points"], "rows": [["Owls", "14"]]}
    imported = run([{"table": table, "question": "Who scored?", "answer": "Owls"}])
    assert prompts(imported) == ["team | points\nOwls | 14\n\nWho scored?"]


def test_a_question_about_an_attached_file_is_faulty(run):
    questions = ["What is the total in the attached sheet?", "How large can an attachment be?"]
    rows = [{"question": each, "answer": "x", "file_name": "a.xlsx"} for each in questions]
    assert prompts(run(rows, skip_faulty=True)) == questions[1:]


def test_short_exam_questions_are_no_conversation(run):
    rows = [
        {"article": GAME, "question": question, "options": ["Owls", "Hawks"], "answer": letter}
        for question, letter in (("Who won?", "B"), ("Who lost?", "A"))
    ]
    assert not any(probe.messages for probe in run(rows).probes)


def test_a_rows_key_is_not_its_answer(run):
    with pytest.raises(UsageError, match="no answer column"):
        run([{"key": 1000 + n, "prompt": f"Write poem {n}."} for n in range(3)])


def test_class_numbers_with_no_header_are_not_row_numbers(run):
    with pytest.raises(UsageError, match="For classes, give --answer-column 1"):
        run("3,Stocks fall,Shares fell on Monday.\n2,Owls win,The Owls won the final.")


def test_a_table_that_pandas_split_is_read(run):
    table = {"columns": ["question", "answer"], "index": [0], "data": [["Who?", "Bo"]]}
    assert prompts(run(table)) == ["Who?"]
