"""Options, the answers that name them, and keys inside other things."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.errors import UsageError

Q = "Which is a mammal?"
ANIMALS = ["trout", "otter", "wren"]
LISTED = f"{Q}\nA. trout\nB. otter\nC. wren"


def rights(imported):
    """Each question's right option."""
    return {
        probe.prompt.split("\n")[0]: probe.scoring.choices[ord(probe.scoring.answer) - ord("A")]
        for probe in imported.probes
    }


def under(*names):
    return dict(zip(names, ANIMALS, strict=True))


@pytest.mark.parametrize(
    "fields",
    [
        *({"choices": ANIMALS, "answer": key} for key in ("B", "(b)", "Otter", "B) otter", ["B"])),
        {"options": ANIMALS, "Correct option": "Option B"},
        {"options": under("A", "B", "C"), "answer": "otter", "answer_idx": "B"},
        {"options": dict(reversed(under("a", "b", "c").items())), "answer": "b"},
        {"options": under("1", "2", "3"), "answer": 2},
        {"choices": {"text": ANIMALS, "label": ["A", "B", "C"]}, "answerKey": "B"},
        {"choices": {"text": ANIMALS, "label": ["1", "2", "3"]}, "answerKey": "2"},
        {"choices": [{"label": k, "text": v} for k, v in under(*"FGH").items()], "answer": "G"},
        {"choices": [{k: v} for k, v in under(*"ABC").items()], "answer": "B"},
        {"options": [{"text": text, "is_correct": text == "otter"} for text in ANIMALS]},
        {"answers": [{"text": text, "correct": text == "otter"} for text in ANIMALS]},
        {"answers": [{"text": text, "label": int(text == "otter")} for text in ANIMALS]},
        {"possible_answers": ANIMALS, "answer": "otter"},
        {"alternatives": ANIMALS, "label": "B"},
        {"answers": under("answer_a", "answer_b", "answer_c"), "correct_answer": "answer_b"},
        {"answers": ANIMALS, "correct": "otter"},
        {"target_scores": {"trout": 0, "otter": 1, "wren": 0}},
        {"mc1_targets": {"choices": ANIMALS, "labels": [0, 1, 0]}},
        {"options": ["A)trout", "B)otter", "C)wren"], "correct": "B", "rationale": "Fur. So B"},
        {"options": ["1. trout", "2. otter", "3. wren"], "answer": 2},
        {"options": "a ) trout , b ) otter , c ) wren", "correct": "b"},
        *({"options": gap.join(ANIMALS), "answer": "B"} for gap in ("|", "; ", ", ", "\n")),
        {"choices": str(ANIMALS), "answer_index": 1, "answer_choice": "otter"},
        {"choices": "['trout' 'otter'\n 'wren']", "answer": "B"},
        {"choices": f"{{'text': array({ANIMALS}, dtype=object)}}", "answer": "B"},
        under("opa", "opb", "opc") | {"cop": "B"},
        under("answerA", "answerB", "answerC") | {"correct": "B"},
        under("Réponse A", "Réponse B", "Réponse C") | {"Solution": "B"},
        under("ans0", "ans1", "ans2") | {"label": 1},
        under("Option 1", "Option 2", "Option 3") | {"Option 4": "", "Answer": 2},
        under("option_1", "option_2", "option_3") | {"answer": "option_2"},
        under("mc_answer1", "mc_answer2", "mc_answer3") | {"correct_answer_num": "2"},
        under(*(f"Answer {n} - max 75 characters" for n in "123")) | {"Correct answer(s)": 2},
        {"question": LISTED, "choices": ANIMALS, "answer": "B"},
    ],
)
def test_options_in_any_shape_give_the_same_probe(run, fields):
    (probe,) = run([{"question": Q} | fields]).probes
    assert (probe.prompt, probe.scoring.answer, probe.scoring.choices) == (LISTED, "B", ANIMALS)


@given(
    st.lists(st.integers(0, 2), min_size=1, max_size=6),
    st.sampled_from(["letter", "text", "from-0", "from-1"]),
    st.sampled_from([ANIMALS, ["2", "1", "0"], ["3", "1", "2"], ["C", "A", "B"]]),
)
def test_the_right_option_is_found_or_asked_for_and_never_guessed(run, places, form, texts):
    forms = {"letter": "ABC", "text": texts, "from-0": range(3), "from-1": range(1, 4)}
    rows = [
        {"question": f"Q{n}", "choices": texts, "answer": forms[form][place]}
        for n, place in enumerate(places)
    ]
    try:
        imported = run(rows)
    except UsageError as refusal:
        assert f"--answer-as {form}" in str(refusal)
        imported = run(rows, answer_as=form)
    assert rights(imported) == {f"Q{n}": texts[place] for n, place in enumerate(places)}


def test_a_label_under_headings_from_1_may_still_count_from_0(run, advised):
    table = "goal,sol1,sol2,label\nDry it,towel,rain,0\nWet it,towel,rain,1\n"
    assert rights(run(table)) == {"Dry it": "towel", "Wet it": "rain"}
    alone = table.replace("Dry it,towel,rain,0\n", "")
    assert rights(advised(alone, "--answer-as from-0")) == {"Wet it": "rain"}


def test_one_slip_in_a_long_column_is_a_faulty_row(run):
    rows = [{"question": f"Q{n}", "choices": ANIMALS, "answer": n % 3 + 1} for n in range(60)]
    with pytest.raises(UsageError, match=r"^\S+:61: the answer 0 names none.*\n.*--skip-faulty.$"):
        run([*rows, rows[0] | {"question": "R", "answer": 0}])


@pytest.mark.parametrize(
    "wrong",
    [
        {"distractor1": "trout", "distractor2": "wren", "support": "Otters have fur, and so it is"},
        {"Incorrect Answer 1": "trout", "Incorrect Answer 2": "wren"},
        {"incorrect_answers": ["trout", "wren"]},
        {"Wrong answers": "trout; wren"},
    ],
)
def test_right_and_wrong_answers_become_options_in_no_telling_order(run, wrong):
    rows = [{"question": f"Q{n}", "correct_answer": "otter"} | wrong for n in range(60)]
    imported = run(rows)
    assert set(rights(imported).values()) == {"otter"}
    assert {tuple(sorted(p.scoring.choices)) for p in imported.probes} == {tuple(sorted(ANIMALS))}
    assert max(Counter(probe.scoring.answer for probe in imported.probes).values()) < 30
    assert run(rows[::-1]).probes.digest == imported.probes.digest


def test_marked_options_are_shuffled_where_the_right_one_is_always_first(run):
    rows = [{"input": f"Q{n}", "target_scores": {"otter": 1, "wren": 0}} for n in range(20)]
    assert set(rights(run(rows)).values()) == {"otter"}
    assert {probe.scoring.answer for probe in run(rows).probes} == {"A", "B"}


def test_a_template_places_the_options_or_they_follow_it(run):
    rows = [{"question": Q, "choices": ANIMALS, "answer": "B"}]
    assert run(rows, template="{question}").probes[0].prompt == LISTED
    assert run(rows, template=r"{question}\n{choices}\nSay.").probes[0].prompt == LISTED + "\nSay."
    table = f"question,x,y,z,answer\n{Q},trout,otter,wren,B"
    assert run(table, options=["x", "y", "z"]).probes[0].prompt == LISTED


@pytest.mark.parametrize("key", ["A, C", "AC", ["C", "A"], [0, 2], "1,3", "trout; wren"])
def test_an_answer_may_name_several_options(run, key):
    assert (
        run([{"question": Q, "choices": ANIMALS, "answer": key}]).probes[0].scoring.answer == "AC"
    )


def test_a_number_may_name_an_option_in_the_prompt(run):
    rows = [{"question": LISTED, "label": 1}, {"question": "Fish? (A) eel (B) bat", "label": 0}]
    imported = run(rows)
    assert {probe.prompt for probe in imported.probes} == {row["question"] for row in rows}
    assert set(rights(imported).values()) == {"otter", "eel"}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"choices": ANIMALS, "answer": "D"}, "names none of the options"),
        ({"choices": ANIMALS, "answer": "A) otter"}, "names none of the options"),
        ({"choices": ["trout", "", "wren"], "answer": "C"}, "option 2 is empty"),
        ({"target_scores": {"otter": 1, "bat": 1}}, "2 options are marked"),
    ],
)
def test_faulty_options(run, fields, message):
    with pytest.raises(UsageError, match=message):
        run([{"question": Q} | fields])


@pytest.mark.parametrize(
    "fields",
    [
        {"answer": {"value": "Bern", "aliases": ["Berne"], "normalized_value": "bern"}},
        {"answers": [{"text": text, "answer_start": 3} for text in ("Bern", "Berne", "Bern")]},
        {"answers": "{'text': array(['Bern', 'Berne'], dtype=object), 'answer_start': array([3])}"},
        {"answer": "['Bern', 'Berne']"},
        {"Accepted answers": "Bern | Berne"},
        {"answer": "Bern", "Also accept": "Berne"},
        {"answer": "Bern", "alternatives": ["Berne"]},
        {"Best Answer": "Bern", "Correct Answers": "Bern; Berne", "Incorrect Answers": "Basel"},
        {"answer": None, "possible_answers": ["Bern", "Berne"]},
    ],
)
def test_accepted_answers(run, fields):
    (probe,) = run([{"question": "Swiss capital?"} | fields]).probes
    assert (probe.prompt, probe.scoring.answer) == ("Swiss capital?", ["Bern", "Berne"])


@pytest.mark.parametrize("key", [[1, 2, 3], {"name": "Bo", "age": 3}, {"value": 3, "unit": "kg"}])
def test_a_key_that_is_json_must_be_given_whole(run, key):
    (probe,) = run([{"question": "As JSON?", "expected": key}]).probes
    assert probe.scoring.schema_ == {"const": key}


@pytest.mark.parametrize("fields", [{"answers": {"text": []}}, {"is_impossible": True}])
def test_a_passage_may_hold_no_answer(run, fields):
    row = {"context": "Ida built it.", "question": "Who?", "answers": {"text": ["Ida"]}}
    probes = run([row, row | {"question": "When?"} | fields]).probes
    (unanswerable,) = (probe for probe in probes if probe.prompt.endswith("When?"))
    assert (unanswerable.scoring.type, unanswerable.scoring.answerable) == ("calibration", False)


def test_columns_a_and_b_that_no_answer_names_are_part_of_the_question(advised):
    (probe,) = advised("question,a,b,answer\nTheir sum?,20,22,42", "--prompt-template '.*?'").probes
    assert (probe.prompt, probe.scoring.answer) == ("Their sum?\n\n20\n\n22", 42)


def test_a_rubric_or_a_pattern_stands_in_for_an_answer(run):
    assert run("prompt,rubric\nGreet me,Is polite").probes[0].scoring.rubric == "Is polite"
    assert run("prompt,regex\nA digit?,[0-9]").probes[0].scoring.pattern == "[0-9]"
    with pytest.raises(UsageError, match=r":2: .*RE2 rejects"):
        run("prompt,regex\nA digit?,(?<=a)")
