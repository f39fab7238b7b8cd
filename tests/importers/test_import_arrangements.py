"""Files that do not have one question in each row."""

import csv
import io
import json

import pytest

from gitbench.errors import UsageError
from tests.importers.test_import_doubts import keys
from tests.importers.test_import_team_sheets import by_prompt

RIGHT = {"Capital of Peru?": "Lima", "What is 2+2?": 4}
FOLLOWS = "does everything that the user's last message asks"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("set.txt", "Q: Capital of Peru?\nA: Lima\n\nQ: What is 2+2?\nA: 4\n"),
        ("set.txt", "Q1. Capital of Peru?\nA1. Lima\nQ2. What is 2+2?\nA2. 4\n"),
        ("set.txt", "Capital of Peru?\nAnswer: Lima\n\nWhat is 2+2?\nAnswer: 4\n"),
        ("set.csv", "Q: Capital of Peru?\nA: Lima\nQ: What is 2+2?\nA: 4\n"),
        ("set.csv", "Q:,Capital of Peru?\nA:,Lima\nQ:,What is 2+2?\nA:,4\n"),
        ("set.csv", "Type,Text\nQ,Capital of Peru?\nA,Lima\nQ,What is 2+2?\nA,4\n"),
        ("set.csv", "Question,Answer,,Question,Answer\nCapital of Peru?,Lima,,What is 2+2?,4\n"),
        ("set.csv", "Capital of Peru?,Lima,,What is 2+2?,4\n"),
    ],
)
def test_each_question_finds_its_answer(run, name, content):
    assert keys(run(content, name)) == RIGHT


def test_a_question_in_a_text_file_keeps_its_commas_and_options(run):
    question = '"Largest", by mass?\nA: Mars\nB: Jupiter'
    assert keys(run(f"Q: {question}\nAnswer: B\n", "set.txt")) == {question: "B"}


def test_a_passage_above_captioned_lines_is_not_dropped(advised):
    text = "Ann lives in Leeds, near York.\n\nQ: Where does Ann live?\nA: Leeds\n"
    (probe,) = advised(text, r"--prompt-template '[^']*'", "set.txt").probes
    assert probe.prompt == "Ann lives in Leeds, near York.\n\nWhere does Ann live?"


def test_an_answer_that_runs_on_is_not_cut_short(run):
    with pytest.raises(UsageError, match="may be more of this answer"):
        run("Q: What do I bring?\nA: A pen\nand a pad\n\nQ: When?\nA: Monday\n", "set.txt")


def test_a_question_can_open_like_a_caption(run):
    sheet = "Question,Key fact\nA. Lincoln was born where?,Kentucky\nWho?,Bo\nWhere?,York\n"
    assert len(run(sheet, answer="Key fact").probes) == 3


def test_tables_with_other_columns_need_a_choice(advised):
    sheet = "Question,Answer,,Maths question,Maths answer\nCapital of Peru?,Lima,,What is 2+2?,4\n"
    assert keys(advised(sheet, "--sheet 'table 1'")) == {"Capital of Peru?": "Lima"}
    assert keys(advised(sheet, "--sheet 'table 2'")) == {"What is 2+2?": 4}


def test_two_questions_in_a_row_need_a_choice(advised):
    sheet = "Question 1,Answer 1,Question 2,Answer 2\nCapital of Peru?,Lima,What is 2+2?,4\n"
    second = "--prompt-column 'Question 2' --answer-column 'Answer 2'"
    assert keys(advised(sheet, second)) == {"What is 2+2?": 4}


def test_a_table_beside_the_questions_is_shown_whole(advised):
    sheet = "Question,Answer,,Plan,Price\nHow much is Pro?,$20,,Basic,$10\n,,,Pro,$20\n"
    (probe,) = advised(sheet, r"--prompt-template '\{table 2[^']*'").probes
    assert probe.prompt == "Plan | Price\nBasic | $10\nPro | $20\n\nHow much is Pro?"


def test_an_empty_column_can_be_a_mere_gap(run):
    sheet = "Question,Answer,,Category,Owner\nCapital of Peru?,Lima,,places,Bo\nWhat is 2+2?,4,,,\n"
    assert by_prompt(run(sheet), "Peru").tags == ["places"]


def exported(*rows):
    text = io.StringIO()
    csv.writer(text).writerows([("input", "expectedOutput"), *(map(json.dumps, r) for r in rows)])
    return text.getvalue()


@pytest.mark.parametrize(
    "wrap",
    [
        lambda text: text,
        lambda text: {"question": text},
        lambda text: {"messages": [{"role": "user", "content": text}]},
    ],
)
def test_cells_of_json_text_are_read(run, wrap):
    assert keys(run(exported(*((wrap(q), str(a)) for q, a in RIGHT.items())))) == RIGHT


def test_a_context_inside_json_text_is_shown(run):
    (probe,) = run(exported(({"context": "Bo is 5.", "query": "How old is Bo?"}, 5))).probes
    assert probe.prompt == "Bo is 5.\n\nHow old is Bo?"


def test_json_that_is_the_task_stays_as_it_is(run):
    row = {"instruction": "Count the keys.", "input": '{"query": "a"}', "output": "1"}
    assert run([row]).probes[0].prompt == 'Count the keys.\n\n{"query": "a"}'


SCRIPTS = [
    {"question_id": 1, "turns": ["Write a poem.", "Shorten it."]},
    {"question_id": 2, "turns": ["What is 3 times 4?", "Halve that."], "reference": ["12", "6"]},
]


@pytest.mark.parametrize("options", [{}, {"prompt": "turns"}])
def test_each_turn_is_a_probe_with_its_own_answer(run, options):
    probes = run(SCRIPTS, **options).probes.by_id
    assert (probes["2-1"].prompt, probes["2-1"].scoring.answer) == ("What is 3 times 4?", 12)
    assert (probes["2-2"].prompt, probes["2-2"].scoring.answer) == ("Halve that.", 6)
    assert probes["2-2"].turns == ["What is 3 times 4?"]
    assert probes["2-1"].group == probes["2-2"].group != probes["1-1"].group
    assert FOLLOWS in probes["1-2"].scoring.rubric


def test_one_answer_belongs_to_the_last_turn(run):
    (probe,) = run([{"turns": ["My cat is Bix.", "Who is my cat?"], "answer": "Bix"}]).probes
    assert (probe.turns, probe.scoring.answer) == (["My cat is Bix."], "Bix")


def test_prompts_with_only_the_settings_of_checks_get_a_judge(run, advised):
    row = {
        "key": 1001,
        "prompt": "Describe Rome in at least 50 words.",
        "instruction_id_list": ["length_constraints:number_words"],
        "kwargs": [{"relation": "at least", "num_words": 50}],
    }
    with pytest.raises(UsageError) as refusal:
        run([row])
    assert "as in" not in str(refusal.value)
    (probe,) = advised([row], "--scorer judge").probes
    assert probe.prompt == row["prompt"]
    assert FOLLOWS in probe.scoring.rubric


def test_a_judge_does_not_pass_over_a_column_that_may_be_its_rubric(run):
    with pytest.raises(UsageError, match="--answer-column guide"):
        run("question,guide\nWho are you?,Names the firm\n", scorer="judge")
