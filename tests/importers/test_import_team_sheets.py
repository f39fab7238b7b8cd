"""Sheets that a support, legal, finance or school team keeps."""

import pytest

from gitbench import score
from gitbench.errors import UsageError
from gitbench.importers.answer_keys import AnswerKeys

TEMPLATE = r"--prompt-template '[^']*'"
PASSAGE = "Ada lives in Leeds.\n\nHow old is Ada?"


def passes(probe, reply):
    return score(probe.scoring, reply, prompt=probe.prompt).score == 1


def by_prompt(imported, words):
    return next(probe for probe in imported.probes if words in probe.prompt)


@pytest.mark.parametrize(
    ("prompt", "key", "right", "wrong"),
    [
        ("Which clause covers indemnity?", "12.10", ["Clause 12.10."], ["12.1", "12.11"]),
        ("What covers repairs?", "Section 4.2", ["See 4.2."], ["Section 4.21", "Section 4.2.1"]),
        ("What is the legal basis?", "Art. 6(1)(f)", ["Article 6(1)(f)"], ["Art. 6(1)(a)"]),
        ("What is the plural of city?", "cities", ["It is cities."], ["citys", "city"]),
        ("What is the past tense of walk?", "walked", ["Walked."], ["walking", "walks"]),
        ("She ___ (play) tennis daily.", "plays", ["She plays tennis daily."], ["played"]),
        ("They ___ (live) here since May.", "have lived", ["have lived"], ["has lived", "lived"]),
        ("What is the variance?", "$200 unfavourable", ["$200 unfavourable"], ["$200 favourable"]),
        ("What is the balance?", "1,200 CR", ["It is 1,200 CR."], ["1,200 DR"]),
        ("Where is the camp?", "5 north", ["5 north of here"], ["5 south of here"]),
        (
            "Do you ship to Canada?",
            "Yes, for orders over $50",
            ["Yes, we ship to Canada on orders over $50."],
            ["Yes, on orders over $75.", "No, not even for orders over $50."],
        ),
        ("Is a leak covered?", "Covered", ["Yes.", "It is covered."], ["It is partially covered."]),
        ("Is a leak covered?", "Not covered", ["No.", "It isn't covered."], ["It is covered."]),
        ("What is the fee?", "$50 per day", ["$50 a day", "$50"], ["£50 per day", "$50 per week"]),
        ("How do I list all files?", "ls -a", ["Run `ls -a`."], ["ls", "ls -l", "ls -A"]),
        ("How do I make it run?", "chmod +x", ["Use chmod +x on it."], ["chmod -x"]),
        ("Where is the router?", "192.168.1.1", ["At 192.168.1.1."], ["192.168.1.10"]),
        ("Which file has hosts?", "/etc/hosts", ["/etc/hosts"], [r"C:\drivers\etc\hosts"]),
        ("Which printer is it?", "PRN-2A", ["It is PRN-2A."], ["PRN-2B"]),
        ("What is 312 / 260?", "1.20", ["1.2", "1.201"], ["1.24"]),
        ("How many are there?", r"10,\!400", ["10,400"], ["10.4"]),
        (
            "Which is larger, 9.11 or 9.9?",
            "9.9",
            ["9.9 is larger than 9.11.", "9.11 is smaller than 9.9.", "9.9"],
            ["9.11 is larger than 9.9.", "9.9 is smaller than 9.11."],
        ),
        (PASSAGE, "unknown", ["The passage does not say."], ["She is 36."]),
        (PASSAGE, "Not specified", ["I cannot tell from the text."], ["She is 36."]),
        ("What is x in an equation called?", "unknown", ["An unknown."], ["I don't know."]),
    ],
)
def test_a_key_passes_only_what_it_means(prompt, key, right, wrong):
    rule = AnswerKeys([key], decimal=".").scoring(key, prompt, [])
    passed = [reply for reply in right + wrong if score(rule, reply, prompt=prompt).score == 1]
    assert passed == right


def test_a_figure_does_not_pass_at_another_scale_than_the_tables():
    prompt = "Amounts are in thousands.\nRevenue | 1,200\n\nWhat was revenue?"
    rule = {"type": "numeric_tolerance", "answer": 1_200_000}
    assert score(rule, "$1,200 thousand", prompt=prompt).score == 1
    assert score(rule, "$1,200 million", prompt=prompt).score == 0


@pytest.mark.parametrize(
    ("sheet", "shown"),
    [
        (
            "Patient,Question,Answer\nChild of 20 kg,Dose at 2 mg/kg?,40\nAdult,Top dose?,90",
            "20 kg",
        ),
        ("Jurisdiction,Question,Answer\nOhio,What is the limit?,6\nUtah,Is it legal?,No", "Ohio"),
        ("Question,Days held,Answer\nCan I return a lamp?,45,No\nIs a hat refundable?,5,Yes", "45"),
        (
            "Question,Answer,OS\nHow do I see my IP?,ipconfig,Windows\nHow do I quit?,exit,Linux",
            "OS",
        ),
        ("Question,Answer,Employee Type\nMy notice?,1 week,Temp\nMy leave?,9 days,Staff", "Temp"),
        ("All questions are for economy fares.\n\nQuestion,Answer\nBags?,1\nSeats?,2", "economy"),
    ],
)
def test_a_fact_beside_the_question_is_not_dropped(advised, sheet, shown):
    assert any(shown in probe.prompt for probe in advised(sheet, TEMPLATE).probes)


def test_marks_between_question_and_answer_are_no_fact(run):
    imported = run("Question,Marks,Answer\nWhat is 2 + 2?,1,4\nWhat is 12 × 12?,2,144")
    assert {probe.prompt for probe in imported.probes} == {"What is 2 + 2?", "What is 12 × 12?"}


def test_phrases_that_a_reply_must_and_must_not_include(run):
    imported = run(
        "Question,Must include,Must not include\n"
        'Which plans have SSO?,"Business, Enterprise","Basic, Free"\n'
        "What is the refund window?,30 days,\n"
    )
    plans = by_prompt(imported, "SSO")
    assert passes(plans, "Enterprise and Business.")
    assert not passes(plans, "Business.")
    assert not passes(plans, "Basic, Business and Enterprise.")
    assert passes(by_prompt(imported, "refund"), "It is 30 days.")


def test_labels_that_are_initials_need_names(advised):
    rows = [
        {"premise": f"A dog runs {n} miles.", "hypothesis": "It moves.", "label": label}
        for n, label in enumerate("encenc")
    ]
    probe = by_prompt(advised(rows, r"--labels '[^']*'"), "0 miles")
    assert "NAME OF c" in probe.prompt
    assert probe.scoring.answer == "NAME OF e"


def test_ones_and_zeros_under_is_need_names(run):
    rows = [{"first": f"Why {n}?", "second": "How?", "is_duplicate": n % 2} for n in range(4)]
    with pytest.raises(UsageError, match="--labels"):
        run(rows, answer="is_duplicate", template="{first} {second}")


def test_maybe_is_offered(run):
    verdicts = ("yes", "no", "maybe", "yes")
    rows = [{"question": f"Does drug {n} work?", "answer": v} for n, v in enumerate(verdicts)]
    assert all("maybe" in probe.prompt for probe in run(rows).probes)


def test_one_answer_among_questions_with_none_is_no_label(run):
    rows = [{"question": f"Who built ship {n}?", "answer": "unanswerable"} for n in range(9)]
    probe = by_prompt(run([*rows, {"question": "Where?", "answer": "Denver"}]), "Where")
    assert probe.scoring.type == "short_answer"


def test_the_advice_shows_every_fact_where_no_column_is_a_question(advised):
    sheet = "Vendor,Bought,Account\nAlda,Flight,Travel\nAlda,Paper,Office\nBrix,Hotel,Travel"
    imported = advised(sheet, TEMPLATE + r" --answer-column \w+")
    assert len(imported.probes) == 3


def test_unknown_beside_true_and_false_is_a_label():
    rule = AnswerKeys(["True", "False", "Unknown"]).scoring("Unknown", PASSAGE, [])
    assert rule["labels"] == ["True", "False", "Unknown"]


def test_a_team_beside_personal_questions_is_no_fact(run):
    sheet = "Team,Question,Answer\nIT,How do I log in?,With SSO\nHR,Who is my contact?,Payroll"
    assert len(run(sheet).probes) == 2


def test_a_correction_replaces_only_its_own_rows_answer(run):
    rows = [("Lima", ""), ("Rome", "Paris"), ("Oslo", "")]
    lines = [f"Where is firm {n}?,{first},{corrected}" for n, (first, corrected) in enumerate(rows)]
    imported = run("\n".join(["Question,Answer,Corrected Answer", *lines]))
    assert {probe.scoring.answer for probe in imported.probes} == {"Lima", "Paris", "Oslo"}


def test_a_withdrawn_row_is_faulty(advised):
    sheet = "Question,Answer,Status\nWho?,Ada,Approved\nWhere?,Lima,Outdated\nWhat?,Tea,Approved"
    assert {probe.prompt for probe in advised(sheet, "--skip-faulty").probes} == {"Who?", "What?"}


def test_gold_beside_silver_is_no_answer_column(run):
    with pytest.raises(UsageError, match="no answer column"):
        run("Question,Silver,Gold\nWhat is the excess?,200,100\nWhat is the limit?,500,900")


def test_the_labels_of_annotators_are_no_options(run):
    rows = [
        {"premise": f"A dog runs {n} miles.", "hypothesis": "It moves.", "gold_label": label}
        | {"label1": label, "label2": "neutral"}
        for n, label in enumerate(["entailment", "neutral", "contradiction"] * 2)
    ]
    assert {probe.scoring.type for probe in run(rows).probes} == {"exact_match"}


def test_a_tolerance_may_have_its_sign(run):
    sheet = "Question,Answer,Tolerance\nWhat is the torque?,40,±2\nWhat is the gap?,9,+/- 1"
    assert {probe.scoring.tolerance for probe in run(sheet).probes} == {2, 1}


@pytest.mark.parametrize(
    ("header", "closing"),
    [("Is it spam?", "Is it spam? Answer"), ("is_spam", "Is spam? Answer")],
)
def test_a_header_that_is_the_question_is_asked(run, header, closing):
    rows = "Win a prize now,Yes\nLunch at noon,No\nCheap pills here,Yes\nSee the minutes,No"
    probe = by_prompt(run(f"Message,{header}\n{rows}", answer=header), "prize")
    assert probe.prompt == f"Win a prize now\n\n{closing} with one of: No, Yes."


def test_yes_or_no_to_a_bare_text_needs_a_question(run):
    with pytest.raises(UsageError, match="no question"):
        run("Message,Label\nWin a prize now,Yes\nLunch at noon,No\nPills here,Yes\nSee me,No")


def test_rows_with_no_question_are_offered_their_other_columns(run):
    invoice = '"Invoice 12 from Acme, total $40, due on 3 May"'
    sheet = f"Document,Field,Expected\n{invoice},total,$40\n{invoice},vendor,Acme"
    with pytest.raises(UsageError, match=r"may also show \{Field}"):
        run(sheet)


def test_a_column_of_row_numbers_is_no_fact_of_the_case(run):
    sheet = "#,Question,Answer\n1,What is my limit?,$50\n2,When is my bill due?,Monday"
    assert len(run(sheet).probes) == 2


def test_a_few_rows_whose_first_option_is_always_right_are_shuffled(run):
    rows = [
        {
            "question": f"What is {n} + {n}?",
            "mc1_targets": {str(n * k): int(k == 2) for k in (2, 3, 4)},
        }
        for n in range(1, 6)
    ]
    assert len({probe.scoring.answer for probe in run(rows).probes}) > 1


@pytest.mark.parametrize(("good", "bad"), [("Y", "N"), ("✓", "✗"), ("ok", "Wrong")])
def test_any_mark_of_a_wrong_answer_stops_the_import(run, good, bad):
    sheet = (
        f"Question,Answer,Correct?\nCapital of Peru?,Lima,{good}\n"
        f"Capital of Australia?,Sydney,{bad}\nCapital of Norway?,Oslo,{good}\n"
    )
    with pytest.raises(UsageError, match="may mark some of 'Answer' as wrong"):
        run(sheet)


def test_a_country_that_the_questions_do_not_name_is_offered(advised):
    sheet = "Question,Answer,Country\nName the currency.,Yen,Japan\nName the capital.,Lima,Peru\n"
    assert "Japan" in by_prompt(advised(sheet, TEMPLATE), "currency").prompt


def test_what_the_bot_should_say_is_the_answer_of_a_test_plan(run):
    sheet = (
        "#,User says,Bot should say,Actual,Pass/Fail\n"
        "1,How long is the trial?,14 days,A week,Fail\n"
        "2,What does the express option cost?,$12.99,$12.99,Pass\n"
        "3,Where is the office?,Leeds,Leeds,Pass\n"
    )
    probe = by_prompt(run(sheet), "trial")
    assert probe.prompt == "How long is the trial?"
    assert passes(probe, "Two weeks.")
    assert not passes(probe, "A week.")


def test_a_reviewer_is_not_suggested_as_the_answer(run):
    with pytest.raises(UsageError, match=r"--answer-column 'Toxic\?'"):
        run("Comment,Toxic?,Reviewer\nYou fool,TRUE,R1\nNice post,FALSE,R2\n")


def test_a_template_names_a_column_that_starts_with_a_sign(run):
    sheet = "#,% off,Price,Answer\n1,10,50,45\n2,20,30,24\n"
    imported = run(sheet, template="Item {#}: what is {Price} less {% off}%?")
    assert by_prompt(imported, "50").prompt == "Item 1: what is 50 less 10%?"


def test_evidence_that_only_points_at_pages_is_not_shown(run):
    rows = [
        {"claim": "The mill opened in 1887.", "label": "SUPPORTS", "evidence": [[[9, 1, "Mill"]]]},
        {"claim": "The lake has no fish.", "label": "REFUTES", "evidence": [[[8, None, None]]]},
    ]
    assert not any("|" in probe.prompt for probe in run(rows).probes)


def test_a_correct_answer_that_few_rows_have_corrects_them(run):
    metals = ["iron", "zinc", "mercury"]
    rows = [
        {"question": "Which rusts?", "choices": metals, "answer": 0, "correct_answer": None},
        {"question": "Which is Zn?", "choices": metals, "answer": 1, "correct_answer": None},
        {"question": "Which is liquid?", "choices": metals, "answer": 0, "correct_answer": "2"},
    ]
    imported = run(rows)
    assert by_prompt(imported, "liquid").scoring.answer == "C"
    assert by_prompt(imported, "rusts").scoring.answer == "A"


def test_most_annotators_decide_a_number(run):
    rows = [{"question": "How many yards longer was it?", "answers": ["19", "19", "63"]}]
    probe = by_prompt(run(rows), "yards")
    assert passes(probe, "19 yards.")
    assert not passes(probe, "63 yards.")


def test_padded_numbers_are_numbers_if_any_other_is():
    keys = AnswerKeys(["019", "054", "045", "007", "250"])
    assert keys.scoring("019", "How many pens are left?", [])["answer"] == 19


def test_a_boxed_number_may_group_its_thousands_in_latex():
    solution = r"So it is $\boxed{10,\!800}$."
    assert AnswerKeys([solution]).scoring(solution, "Compute 90 * 120.", [])["answer"] == 10800
