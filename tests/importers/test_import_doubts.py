"""Files in which the plain reading gives probes that look sound, and are wrong."""

import pytest

from gitbench.errors import UsageError
from tests.importers.test_import_formats import workbook

FIRMS = [("Alda", "Paris", "Oslo"), ("Brix", "Lima", "Lima"), ("Corvo", "Milan", "Rome")]
RIGHT = {f"Where is {firm}?": right for firm, _, right in FIRMS}
TEMPLATE = r"--prompt-template '[^']*'"


def keys(imported):
    return {probe.prompt: probe.scoring.answer for probe in imported.probes}


def log_with(reference, said="answer"):
    return [{"question": f"Where is {f}?", said: old, reference: right} for f, old, right in FIRMS]


@pytest.mark.parametrize(
    "reference",
    ["ground_truths", "reference_answer", "Golden answer", "expected_response", "Corrected answer"],
)
@pytest.mark.parametrize("said", ["answer", "response", "output"])
def test_a_reference_wins_over_what_a_model_may_have_said(run, reference, said):
    assert keys(run(log_with(reference, said))) == RIGHT


@pytest.mark.parametrize("rival", ["human_answer", "SME_answer", "expected_facts"])
def test_two_answer_columns_that_differ_need_a_choice(advised, rival):
    assert keys(advised(log_with(rival), f"--answer-column {rival}")) == RIGHT


@pytest.mark.parametrize("other", ["gold_inds", "reference", "long_answer", "gold_evidence_id"])
def test_a_column_that_is_no_rival_answer_changes_nothing(run, other):
    rows = [{"question": q, "answer": right, other: "table_3"} for q, right in RIGHT.items()]
    assert keys(run(rows)) == RIGHT


@pytest.mark.parametrize(
    ("name", "marks"),
    [("label", ("FAIL", "PASS")), ("label", (0, 1)), ("is_correct", (False, True))],
)
def test_an_answer_that_is_marked_wrong_is_no_key(run, name, marks):
    rows = [
        {"question": f"Where is {firm}?", "answer": said, name: marks[said == right]}
        for firm, said, right in FIRMS
    ]
    with pytest.raises(UsageError, match="may mark some of 'answer' as wrong"):
        run(rows)


def test_a_label_that_only_repeats_a_yes_or_no_is_no_mark(run):
    rows = [
        {"question": f"Is {n} even?", "answer": "no" if n % 2 else "yes", "label": 1 - n % 2}
        for n in range(6)
    ]
    assert keys(run(rows))["Is 3 even?"] == "no"


@pytest.mark.parametrize("name", ["input_days", "target_language"])
def test_a_column_that_is_named_as_an_input_is_shown(run, name):
    rows = [{"question": f"Case {n}?", name: f"v{n}", "answer": f"key{n}"} for n in range(3)]
    assert keys(run(rows))[f"{name}: v1\n\nCase 1?"] == "key1"


def test_the_facts_that_decide_a_label_are_shown_by_name(advised):
    days = [3, 50, 5, 80, 9, 31]
    rows = [
        {"question": f"Is order {n} refundable?", "age": age, "answer": "yes" if age < 30 else "no"}
        for n, age in enumerate(days)
    ]
    assert keys(advised(rows, TEMPLATE))["age: 50\n\nIs order 1 refundable?"] == "no"


def test_a_text_to_label_keeps_its_aspect_and_its_list_of_labels(advised):
    text = "text,aspect,label\nGood food but slow.,food,positive\n"
    text += "Nice room but a hard bed.,bed,negative\n"
    asked = "aspect: bed\n\nNice room but a hard bed.\n\nAnswer with one of: negative, positive."
    assert keys(advised(text, TEMPLATE))[asked] == "negative"


def test_a_label_under_an_unusual_name_is_offered_as_the_answer(run):
    text = "Tweet,Target,Stance\nCut fumes now.,Climate,pro\nTax is theft.,Tax,anti\n"
    text += "It is a hoax.,Climate,anti\nPay your share.,Tax,pro\n"
    with pytest.raises(UsageError, match="--answer-column Stance"):
        run(text)
    with pytest.raises(UsageError, match="may need 'Target'"):
        run(text, answer="Stance")


def test_a_graded_response_is_shown(advised):
    rows = [
        {"question": f"Where is {firm}?", "response": said, "label": str(said == right)}
        for firm, said, right in FIRMS
    ]
    assert "response: Paris\n\nWhere is Alda?" in keys(advised(rows, TEMPLATE))


def test_a_product_is_shown_unless_the_questions_name_it(run, advised):
    text = "Product,Question,Answer\nRouter,What does {} weigh?,2 kg\nCamera,Who makes {}?,Alda\n"
    assert "Who makes the camera?" in keys(run(text.format("the router", "the camera")))
    unnamed = text.format("one unit", "a spare")
    assert "Product: Camera\n\nWho makes a spare?" in keys(advised(unnamed, TEMPLATE))


def test_a_header_of_two_rows(run):
    rows = [
        ("Question", "Options", None, None, "Answer"),
        (None, "A", "B", "C", None),
        ("Which swims?", "hen", "otter", "moth", "B"),
    ]
    found = keys(run(workbook(Quiz=rows), "a.xlsx"))
    assert found == {"Which swims?\nA. hen\nB. otter\nC. moth": "B"}


def test_an_adjective_after_its_noun_names_the_answer(run):
    text = "Question;Réponse attendue;Thème\nCapitale du Pérou ?;Lima;géo\n"
    [probe] = run(text).probes
    assert (probe.scoring.answer, probe.tags) == ("Lima", ["géo"])


def test_a_dash_among_labels_is_no_label(run):
    text = "text,label\nA fine day out.,good\nA poor day out.,bad\nA day out.,-\n"
    found = keys(run(text, skip_faulty=True))
    assert found.keys() == {
        f"A {word} day out.\n\nAnswer with one of: bad, good." for word in ("fine", "poor")
    }
