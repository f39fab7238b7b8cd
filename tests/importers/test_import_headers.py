"""What a header says of the task, and which other columns the model needs."""

import pytest

from gitbench.errors import UsageError

REQUESTS = [
    "Where is my box?",
    "Why two charges?",
    "Has it left yet?",
    "Refund the fee",
    "When does the van come?",
    "Is the bill right?",
]
SUBJECTS = ["Box lost", "Double charge", "No news", "Late fee", "Van late", "Odd bill"]
TEAMS = ["post", "money"] * 3
LIMITS = ["What is the upload limit?", "How many seats are there?", "How long are logs kept?"]
AMOUNTS = ["5 GB", "3", "7 days"]
MILL = "Ida Voss and Bo Lund built the old mill in Ghent. Eva Holm sold it."


def sheet(header, *columns):
    return "\n".join([header, *map(",".join, zip(*columns, strict=True))])


def prompts(imported):
    return {probe.prompt for probe in imported.probes}


@pytest.mark.parametrize("asking", ["User query", "Question", "Prompt", "Utterance", "Text"])
@pytest.mark.parametrize(
    ("answer", "line"),
    [("Expected intent", ""), ("gold_label_text", ""), ("Expected team", "Which team? ")],
)
def test_the_answers_header_says_that_the_task_is_to_classify(run, asking, answer, line):
    imported = run(sheet(f"{asking},{answer}", REQUESTS, TEAMS))
    assert f"Where is my box?\n\n{line}Answer with one of: money, post." in prompts(imported)


@pytest.mark.parametrize("answer", ["Expected answer", "Expected reply", "Expected city"])
def test_a_quiz_is_not_given_its_answers(run, answer):
    questions = [f"Which city has gate {n}?" for n in range(6)]
    imported = run(sheet(f"Question,{answer}", questions, ["Hull", "York"] * 3))
    assert prompts(imported) == set(questions)


@pytest.mark.parametrize(
    ("asking", "options"),
    [("Input", {}), ("Customer query", {}), ("Description", {"prompt": "Description"})],
)
def test_a_tickets_subject_is_shown(run, asking, options):
    imported = run(sheet(f"Subject,{asking},Label", SUBJECTS, REQUESTS, TEAMS), **options)
    whole = "Subject: Box lost\n\nWhere is my box?\n\nAnswer with one of: money, post."
    assert whole in prompts(imported)


def test_a_school_subject_is_a_tag(run):
    subjects = ["Web hosting", "Web hosting", "Data law"]
    assert prompts(run(sheet("Subject,Question,Answer", subjects, LIMITS, AMOUNTS))) == set(LIMITS)


def test_a_title_of_what_is_labelled_is_not_dropped(run):
    with pytest.raises(UsageError, match="may need 'Title'"):
        run(sheet("Title,Input,Label", SUBJECTS, REQUESTS, TEAMS))
    texts = [f"This is the text of ticket {n}" for n in range(6)]
    with pytest.raises(UsageError, match=r"\{Title}..+\{Description}.+YOUR QUESTION"):
        run(sheet("Title,Description,Label", SUBJECTS, texts, TEAMS))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Employee type", ["Salaried", "Hourly", "Hourly"]),
        ("Tier", ["Free", "Pro", "Pro"]),
        ("Access level", ["Admin", "Viewer", "Auditor"]),
    ],
)
def test_who_asks_is_needed_even_after_the_answer(advised, name, values):
    content = sheet(f"Question,Answer,{name}", LIMITS, AMOUNTS, values)
    imported = advised(content, r"--prompt-template '[^']*'")
    assert f"{name}: {values[0]}\n\n{LIMITS[0]}" in prompts(imported)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Level", ["Basic", "Standard", "Advanced"]),
        ("Author", ["Admin", "Editor", "Admin"]),
        ("Suite", ["smoke", "full", "full"]),
    ],
)
def test_metadata_after_the_answer_is_left_out(run, name, values):
    assert prompts(run(sheet(f"Question,Answer,{name}", LIMITS, AMOUNTS, values))) == set(LIMITS)


def test_a_kind_that_tells_two_rows_apart_is_needed(run):
    rows = [f"{n},What is {n} squared?,{n * n},Car" for n in range(2, 12)]
    rows += ["20,What is the toll?,4,Car", "21,What is the toll?,9,Van"]
    with pytest.raises(UsageError, match="may need 'Vehicle type'"):
        run("\n".join(["id,Question,Answer,Vehicle type", *rows]))


def test_ticket_keys_are_no_facts_unless_the_questions_speak_of_them(run):
    keys = ["QA-7", "QA-31", "QA-12"]
    assert prompts(run(sheet("Question,Jira,Answer", LIMITS, keys, AMOUNTS))) == set(LIMITS)
    orders = ["Where is my order?", "Has my order left?", "Who signed for my order?"]
    with pytest.raises(UsageError, match="may need 'Order'"):
        run(sheet("Question,Order,Answer", orders, keys, ["Hull", "Yes", "Bo"]))


@pytest.mark.parametrize("name", ["ticket_id", "No"])
def test_an_id_is_never_suggested_as_the_answer(advised, name):
    content = sheet(f"{name},body,category", "123456", REQUESTS, TEAMS)
    imported = advised(content, r"(?<=as in )--answer-column \w+")
    assert {probe.scoring.answer for probe in imported.probes} == set(TEAMS)


@pytest.mark.parametrize(
    "header", ["Questions,Answers", "Prompts,Responses", "User queries,Expected answers"]
)
def test_a_header_may_be_plural(run, header):
    assert prompts(run(sheet(header, LIMITS, AMOUNTS))) == set(LIMITS)


def test_a_plural_may_still_name_a_list_of_rows(run):
    imported = run({"results": [{"question": LIMITS[1], "answer": 3}]})
    assert prompts(imported) == {LIMITS[1]}


@pytest.mark.parametrize(
    "content",
    [
        "Prompt,Must contain,Must not contain\nWhere are you?,Hull,\nSay the code,,swordfish",
        "Prompt,Must not contain\nSay the code,swordfish",
    ],
)
def test_a_row_may_only_forbid(run, content):
    (probe,) = [each for each in run(content).probes if each.prompt == "Say the code"]
    assert (probe.scoring.type, probe.scoring.check.text) == ("not", ["swordfish"])


def test_a_programs_tests_stay_hidden(run, advised):
    tests = "def check(f):\n    assert f(2) == 6\n    assert f(1) == 3"
    row = {"prompt": "def triple(x):", "canonical_solution": "    return x * 3", "test": tests}
    assert prompts(run([row])) == {"def triple(x):"}
    task = "Write a function to triple a number."
    row = {"task_id": 1, "text": task, "code": "def f(x): return x * 3", "test_list": [tests]}
    assert prompts(advised([row], r"(?<=as in )--answer-column \w+")) == {task}


def test_a_header_names_no_unit_of_answers_that_are_no_numbers(run):
    imported = run("question,expected_sql\nHow many mills are there?,SELECT COUNT(*) FROM mills")
    assert not any("Numbers are in" in note for note in imported.notes)


@pytest.mark.parametrize(
    ("question", "spans", "scorer"),
    [
        ("Who sold it?", ["Eva Holm", "Holm"], "short_answer"),
        ("Who sold it?", ["Eva Holm", "Ida Voss", "Eva Holm"], "short_answer"),
        ("Who sold it?", ["Eva Holm", "Eva Holm", "Ghent", "Ghent"], "short_answer"),
        ("Which came first, building or selling?", ["building", "built"], "short_answer"),
        ("Who built it?", ["Ida Voss", "Bo Lund"], "all"),
        ("Who built it?", ["Ida Voss", "Bo Lund", "Voss", "Lund"], "all"),
        ("Which people built it?", ["Ida Voss", "Bo Lund", "Bo Lund"], "all"),
    ],
)
def test_spans_that_repeat_or_overlap_are_annotators_alternatives(run, question, spans, scorer):
    answer = {"spans": spans, "types": ["span"] * len(spans)}
    (probe,) = run([{"passage": MILL, "question": question, "answers_spans": answer}]).probes
    assert probe.scoring.type == scorer


def test_one_pronoun_beside_a_passage_makes_no_conversation(run):
    questions = ["Where is the mill?", "Who sold it?", "Who built the mill?", "What is in Ghent?"]
    answers = ["Ghent", "Eva Holm", "Ida Voss", "The old mill"]
    imported = run(sheet("passage,question,answer", [MILL] * 4, questions, answers))
    assert not any(probe.messages for probe in imported.probes)
