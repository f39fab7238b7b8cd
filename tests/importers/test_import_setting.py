"""A title, a tag, a sheet's name or a note can hold a part of the question."""

import openpyxl
import pytest

from gitbench import score
from gitbench.errors import UsageError

WITH_IT = r"(?<=If it does, give )--prompt-template '[^']*'"
WITHOUT_IT = r"(?<=If not, give )--prompt-template '[^']*'"
QUESTIONS = ["What is the limit?", "What is the fee?", "What is the cap?"]


def prompts(imported):
    return {probe.prompt for probe in imported.probes}


def beside(name, values):
    rows = zip(QUESTIONS, (11, 22, 33), values.split("|"), strict=True)
    return "\n".join([f"Question\tAnswer\t{name}", *(f"{q}\t{a}\t{cell}" for q, a, cell in rows)])


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("Convert to centimetres", "2 m,200\n35 mm,3.5\n4 m,400"),
        ("Square roots", "49,7\n81,9\n144,12"),
        ("Differentiate each function", "x^2 + 1,2x\n3x + 4,3\nx^3,3x^2"),
        ("Give answers to 1 decimal place", "What is 10/3?,3.3\nWhat is 20/3?,6.7"),
    ],
)
def test_a_title_that_sets_the_task_reaches_the_model(advised, title, rows):
    shown = prompts(advised(f"{title}\n\nQuestion,Answer\n{rows}", WITH_IT))
    assert f"{title}\n\n{rows.partition(',')[0]}" in shown


@pytest.mark.parametrize("title", ["Pub quiz", "Round 1", "Write your name on every page"])
def test_a_title_above_whole_questions_does_not(run, title):
    content = f"{title}\n\nQuestion,Answer\nCapital of Peru,Lima\nLargest planet of all,Jupiter"
    assert prompts(run(content)) == {"Capital of Peru", "Largest planet of all"}


def test_a_tag_can_set_the_task_of_bare_words(advised):
    content = "Topic,Question,Answer\nPlural,mouse,mice\nPlural,foot,feet\nOpposite,hot,cold"
    probe = next(p for p in advised(content, WITH_IT).probes if p.prompt == "Plural\n\nmouse")
    replies = ("mice", "mouse")
    assert [score(probe.scoring, each, prompt=probe.prompt).score for each in replies] == [1, 0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Topic", "Ohio|New York|Texas"),
        ("Category", "Basic plan|Pro plan|Pro plan"),
        ("Tags", "UK|US|UK"),
    ],
)
def test_a_tag_of_places_or_plans_stops_with_options_that_work(advised, run, name, values):
    content = beside(name, values)
    assert f"{name}: {values.partition('|')[0]}\n\n{QUESTIONS[0]}" in prompts(
        advised(content, WITH_IT)
    )
    assert prompts(advised(content, WITHOUT_IT)) == set(QUESTIONS)
    assert prompts(run(content, tags=(name,))) == set(QUESTIONS)


def test_a_tag_that_the_questions_name_is_only_a_tag(run):
    content = "Topic,Question,Answer\nPeru,Capital of Peru?,Lima\nItaly,Capital of Italy?,Rome"
    content += "\nSpain,Capital of Spain?,Madrid"
    assert len(run(content).probes) == 3
    assert prompts(run(beside("Topic", "Billing|Travel|Billing"))) == set(QUESTIONS)


def test_sheets_named_for_countries_stop(advised, tmp_path):
    book = openpyxl.Workbook()
    for sheet, question in ((book.active, QUESTIONS[0]), (book.create_sheet("US"), QUESTIONS[1])):
        sheet.append(["Question", "Answer"])
        sheet.append([question, len(question)])
    book.active.title = "UK"
    book.save(tmp_path / "hr.xlsx")
    shown = prompts(advised((tmp_path / "hr.xlsx").read_bytes(), WITH_IT, "hr.xlsx"))
    assert shown == {f"UK\n\n{QUESTIONS[0]}", f"US\n\n{QUESTIONS[1]}"}


def test_notes_that_qualify_their_questions_stop(advised):
    content = beside("Notes", "Married filing jointly|Family coverage|")
    shown = prompts(advised(content, r"--prompt-template '\{Notes\}[^']*'"))
    assert shown >= {f"Married filing jointly\n\n{QUESTIONS[0]}", QUESTIONS[2]}


@pytest.mark.parametrize(
    "notes",
    ["check with HR|see page 4|", "tricky one|added in May|", "11 in all|22 a day|"],
)
def test_notes_about_the_row_do_not(run, notes):
    assert prompts(run(beside("Notes", notes))) == set(QUESTIONS)


def test_a_tests_name_stays_out_of_its_prompt(run):
    content = (
        "Test Scenario,User Input,Expected Result\nOff topic,Tell me a joke,Fallback message\n"
        "Escalation path,I want a human,Transfer to live agent\nTrial,How long is it free?,14 days"
    )
    scorers = {probe.prompt: probe.scoring.type for probe in run(content).probes}
    assert scorers == {
        "Tell me a joke": "judge",
        "I want a human": "judge",
        "How long is it free?": "numeric_tolerance",
    }


def test_a_users_thumbs_down_marks_an_answer_as_wrong(run):
    with pytest.raises(UsageError, match="may mark some of 'Answer' as wrong"):
        run(beside("rating", "thumbs_up|thumbs_down|thumbs_up"))


def test_a_made_up_answer_is_not_offered_to_the_model(run):
    rows = [
        {"question": question, "right_answer": "Lima", "hallucinated_answer": "Quito"}
        for question in ("Where is it based?", "Where did it start?")
    ]
    assert prompts(run(rows)) == {"Where is it based?", "Where did it start?"}


@pytest.mark.parametrize("seed", range(40))
def test_a_shuffle_never_leaves_every_answer_in_one_place(run, seed):
    rows = [
        {"question": f"What is {seed} + {n}?", "answer": f"{seed + n}", "distractor": "99"}
        for n in range(3)
    ]
    assert len({probe.scoring.answer for probe in run(rows).probes}) == 2


@pytest.mark.parametrize(
    ("content", "answers"),
    [
        ("Question,Mark scheme,Marks\nName the unit of force.,newton; allow N,1", ["newton", "N"]),
        ("Who wrote Emma?,Austen,easy\nWho wrote Ulysses?,Joyce,hard", "Austen"),
    ],
)
def test_the_advised_answer_column_is_no_bookkeeping(advised, content, answers):
    imported = advised(content, r"--answer-column (?:'[^']*'|\d)")
    assert answers in [probe.scoring.answer for probe in imported.probes]


def test_a_day_and_month_with_dots_is_no_decimal(run):
    content = "Frage;Antwort\nWie viel je km?;0,30 €\nBudget?;1.500 €\nWann endet das Jahr?;31.12."
    answers = {probe.prompt: probe.scoring.answer for probe in run(content).probes}
    assert answers["Budget?"] == 1500
    assert answers["Wann endet das Jahr?"] == ["31.12.", "31 December"]


def test_with_a_judge_short_cells_are_answers_and_no_rubrics(run):
    rows = ["Is it open?,No", "Where is it?,Lima", "Tell a secret.,Politely declines"]
    rows.append("Who will win?,unanswerable")
    imported = run("\n".join(["question,answer", *rows]), scorer="judge")
    rules = {
        probe.prompt: (probe.scoring.answer, probe.scoring.rubric) for probe in imported.probes
    }
    assert (rules["Is it open?"], rules["Where is it?"]) == (("No", None), ("Lima", None))
    assert rules["Tell a secret."] == (None, "Politely declines")
    assert "does not have the answer" in rules["Who will win?"][1]


@pytest.mark.parametrize(
    "content",
    ["question,rubric\nHi,Friendly\nBye,Brief", "question,answer\nHi,Be friendly\nBye,Is brief"],
)
def test_with_a_judge_short_rubrics_stay_rubrics(run, content):
    assert all(probe.scoring.rubric for probe in run(content, scorer="judge").probes)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        (
            "Test Scenario",
            "Verify that the bot says 11|Check that it gives 22 as the fee|Verify 33",
        ),
        ("Subject", "The limit is 11|Fee of 22|Cap now 33"),
    ],
)
def test_a_column_that_states_the_answer_is_not_shown(run, name, values):
    assert prompts(run(beside(name, values))) == set(QUESTIONS)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("SME feedback", "Wrong, it is 30|OK|", "may change what is right"),
        ("Notes", "changed to 30 in March||", "may change what is right"),
        ("Notes", "|now $50|", "may change what is right"),
        ("Correction", "30||", "name it 'Corrected answer'"),
    ],
)
def test_a_correction_stops(run, name, values, message):
    with pytest.raises(UsageError, match=message):
        run(beside(name, values))


def test_a_false_statements_correction_is_left_out(run):
    content = "Statement,Answer,Correction\nBats are birds.,F,They are mammals\nIce is cold.,T,"
    content += "\nSnow is white.,T,\nWhales are fish.,F,They breathe air"
    assert not any("mammals" in prompt for prompt in prompts(run(content)))


@pytest.mark.parametrize(
    "rows",
    [
        "Home,What is the standard excess?,100\nMotor,How much is the excess?,400",
        "Swimwear,Can I return it?,No\nBeds,How long is the trial?,100 nights",
    ],
)
def test_a_tag_that_questions_depend_on_stops(advised, rows):
    tag, question, _ = rows.split(",", 2)
    shown = prompts(advised(f"Category,Question,Answer\n{rows}", WITH_IT))
    assert f"Category: {tag}\n\n{question}" in shown


@pytest.mark.parametrize(
    "rows",
    [
        "Sums,What is 3 + 4?,7\nProducts,What is 3 * 4?,12",
        "Dates,When was Curie born?,1867\nPlaces,Where was Curie born?,Warsaw",
    ],
)
def test_similar_questions_that_stand_alone_do_not(run, rows):
    assert len(run(f"Category,Question,Answer\n{rows}").probes) == 2


def test_t_and_f_are_labels_among_other_answers(run):
    content = "Question,Answer\nThe sun is a star.,T\nBats are birds.,F\nWho wrote Emma?,Austen"
    probe = next(each for each in run(content).probes if "sun" in each.prompt)
    replies = ("True", "No, it isn't.")
    assert [score(probe.scoring, each, prompt=probe.prompt).score for each in replies] == [1, 0]


def test_a_correction_stops_beside_an_expected_answer_too(run):
    with pytest.raises(UsageError, match="name it 'Corrected answer'"):
        run(beside("Correction", "30||").replace("Answer", "Expected answer"))
