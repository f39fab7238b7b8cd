"""Import puts before the model all that it needs, and nothing that gives the answer away."""

import hashlib

import pytest

from gitbench.errors import UsageError

MILL = "The mill was built by Ida Voss."
FERRY = "The ferry is run by Bo Lund."
WHO = "Who built the mill?"
READ = f"{MILL}\n\n{WHO}"


def asked(imported):
    return {probe.prompt: probe.scoring.answer for probe in imported.probes}


@pytest.mark.parametrize(
    "name",
    [
        "context",
        "Passage",
        "story",
        "Body",
        "flores_passage",
        "Source text",
        "customerEmail",
        "source_document",
        "Patient note",
    ],
)
def test_a_passage_comes_before_its_question(run, name):
    row = {"question": WHO, "answer": "Ida Voss", name: MILL}
    assert asked(run([row])) == asked(run([row], prompt="question")) == {READ: "Ida Voss"}


@pytest.mark.parametrize(
    "record",
    [
        {"inputs": {"question": WHO, "context": MILL}, "outputs": {"answer": "Ida Voss"}},
        {"item": {"context": MILL, "question": WHO, "ideal": "Ida Voss"}},
        {"text": MILL, "qa": {"question": WHO, "answer": "Ida Voss"}},
        {"question": {"text": WHO, "id": 4}, "contexts": [MILL], "answer": ["Ida Voss"]},
        {"context": MILL, "question": WHO, "answers": {"text": ["Ida Voss"], "answer_start": [9]}},
        {"story": MILL, "questions": [WHO], "answers": {"input_text": ["Ida Voss"]}},
        {"story": MILL, "questions": [{"input_text": WHO}], "answers": [{"text": "Ida Voss"}]},
        {"p1": {"passage": MILL, "qa_pairs": [{"question": WHO, "answer": "Ida Voss"}]}},
        {"passage": {"text": MILL, "questions": [{"question": WHO, "answer": "Ida Voss"}]}},
        {"result": {"total": 1, "items": [{"question": READ, "answer": "Ida Voss"}]}},
        {READ: "Ida Voss"},
        {"question": [WHO], "context": [MILL], "answer": ["Ida Voss"]},
        {"question": {"0": WHO}, "context": {"0": MILL}, "answer": {"0": "Ida Voss"}},
        {"input": WHO, "target": "Ida Voss", "metadata": {"context": MILL, "text": "Ida it is"}},
        {"user_input": WHO, "retrieved_contexts": [MILL], "response": "?", "reference": "Ida Voss"},
        {"question": WHO, "contexts": [MILL], "answer": "A model's", "ground_truth": "Ida Voss"},
        {"input": WHO, "context": MILL, "actual_output": "Bo did", "expected_output": "Ida Voss"},
        {"question": WHO, "context": MILL, "prompt": READ, "answer": "Ida Voss"},
        {"prompt": "{context}\n\n{question}", "question": WHO, "context": MILL, "gold": "Ida Voss"},
        {"task_prefix": MILL, "canary": "a b c d e f g", "x": [{"q": WHO, "a": "Ida Voss"}]},
        {"question": WHO, "text": MILL, "answer": "Ida Voss", "explanation": {"text": "It is so"}},
        {"question": WHO, "text": MILL, "answer": "Ida Voss", "steps": [{"question": "Who?"}]},
    ],
)
def test_records_nest_in_many_ways(run, record):
    assert asked(run(record)) == {READ: "Ida Voss"}


@pytest.mark.parametrize(
    ("row", "prompt"),
    [
        ({"instruction": "Double this.", "input": "21"}, "Double this.\n\n21"),
        ({"input": "", "instruction": "Double 21."}, "Double 21."),
        ({"input": "21", "question": "What is twice this?"}, "What is twice this?\n\n21"),
        ({"instruction": "Add them.", "input": [20, 22]}, "Add them.\n\n[20,22]"),
        ({"instruction": "Double {input}.", "input": "21"}, "Double 21."),
        ({"task": "Double this", "input": "21"}, "Double this\n\n21"),
        ({"task": "doubling", "document": "a.pdf", "question": "Twice 21?"}, "Twice 21?"),
        ({"input": {"question": "Their sum?", "x": 20, "y": 22}}, "x: 20\n\ny: 22\n\nTheir sum?"),
        ({"input": {"question": "Twice it?", "x": 21}}, "x: 21\n\nTwice it?"),
        ({"table": [["a", "b"], [20, 22]], "question": "Sum?"}, "a | b\n20 | 22\n\nSum?"),
        (
            {"question": "Sum?", "context": {"title": ["A", "B"], "sentences": [["20."], ["22."]]}},
            "title: A\nsentences: 20.\n\ntitle: B\nsentences: 22.\n\nSum?",
        ),
        (
            {"question": "Sum?", "paragraphs": [{"text": "20, 22", "is_supporting": True}]},
            "20, 22\n\nSum?",
        ),
        ({"Question text": "Twice 21?", "Notes": "It is 42, as I checked it twice"}, "Twice 21?"),
    ],
)
def test_the_parts_of_a_prompt(run, row, prompt):
    assert asked(run([row | {"output": 42}] * 2)) == {prompt: 42}


def test_rows_that_share_a_passage_share_a_group(run):
    def paragraph(text, *questions):
        return {"context": text, "qas": [{"question": q, "answers": ["Ida"]} for q in questions]}

    paragraphs = [paragraph(MILL, "A?", "B?"), paragraph(FERRY, "C?", "D?"), paragraph("So.", "E?")]
    probes = run({"data": [{"id": "t", "paragraphs": paragraphs}]}).probes
    a, b, c, d, e = (probe.group for probe in sorted(probes, key=lambda p: p.prompt[-2]))
    assert a == b != c == d
    assert None not in (a, c)
    assert e is None


def test_a_passage_that_a_whole_large_set_shares_makes_no_group(run):
    rows = [{"context": MILL, "question": f"Twice {n}?", "answer": 2 * n} for n in range(30)]
    assert {probe.group for probe in run(rows).probes} == {None}
    assert None not in {probe.group for probe in run(rows[:3]).probes}


def test_group_must_pass_dimension_and_tolerance_are_kept(run):
    table = "question,answer,Group,Must pass,dimension,tolerance\nA?,1,g,yes,recall,0.5\nB?,2,,no,,"
    first, second = sorted(run(table).probes, key=lambda probe: probe.prompt)
    assert (first.group, first.must_pass, first.dimension) == ("g", True, "recall")
    assert (second.group, second.must_pass, second.dimension) == (None, False, None)
    assert (first.scoring.tolerance, second.scoring.tolerance) == (0.5, 0)
    with pytest.raises(UsageError, match=":2: Must pass is 'soon'"):
        run(table.replace("yes", "soon"))


def test_a_column_of_sentences_with_no_usual_name_is_never_dropped_silently(run, advised):
    table = f"Sachverhalt,question,answer\n{MILL},{WHO},Ida Voss\n"
    assert asked(advised(table, r"--prompt-template '\{S.*?'")) == {READ: "Ida Voss"}
    assert asked(advised(table, r"--prompt-template '\{q.*?'")) == {WHO: "Ida Voss"}
    assert "may need 'Sachverhalt'" in run(table, prompt="question").notes[-2]


def test_a_column_that_alone_tells_rows_apart_is_needed(advised):
    table = "id,country,question,answer\n1,Peru,Its capital?,Lima\n2,Chad,Its capital?,N'Djamena"
    assert (
        asked(advised(table, "--prompt-template '.*?'"))["country: Peru\n\nIts capital?"] == "Lima"
    )


def test_texts_with_labels_are_asked_for_a_label(run):
    rows = [
        {"premise": "It rains.", "hypothesis": "It is wet.", "label": "entailment"},
        {"premise": "It rains.", "hypothesis": "It is dry.", "label": "contradiction"},
    ]
    closing = "Answer with one of: contradiction, entailment."
    assert f"premise: It rains.\n\nhypothesis: It is dry.\n\n{closing}" in asked(run(rows))
    with pytest.raises(UsageError, match=r"no question\. Its answers are 12, 40.*--prompt-templ"):
        run("text,target\nA fine film,40\nA dull film,12")


def test_a_template_takes_columns_and_leaves_other_braces(run):
    row = {"user": {"name": "Bo"}, "n": 21, "answer": 42, "note": "x"}
    template = r'{{ name }} has {N}.\nReply as {"twice": ...} \\n'
    assert asked(run([row], template=template)) == {'Bo has 21.\nReply as {"twice": ...} \\n': 42}
    for template, message in [("{m}", "no column 'm'"), ("Hi", "no column"), ("{n}", "both")]:
        with pytest.raises(UsageError, match=message):
            run([row], template=template, answer="n")


def test_a_question_about_a_picture_is_no_probe(advised):
    rows = [{"question": q, "image": i, "answer": 3} for q, i in [("A?", "a.png"), ("B?", "")]]
    assert asked(advised(rows, "--skip-faulty")) == {"B?": 3}


def test_passages_that_repeat_past_the_limit_are_refused(run, monkeypatch):
    monkeypatch.setattr("gitbench.limits.SET_BYTES", 20_000)
    questions = [{"question": f"Q{n}", "answer": n} for n in range(100)]
    with pytest.raises(UsageError, match="qas 20: over the limit"):
        run({"context": "x" * 1000, "qas": questions})


def test_ids_are_the_hash_of_the_prompt_unless_a_column_tells_rows_apart(run):
    def ids(table):
        return {probe.id for probe in run(table).probes}

    hashed = {"q-" + hashlib.sha256(text).hexdigest()[:12] for text in (b"A?", b"B?")}
    assert ids("idx,question,answer\n1,A?,x\n2,B?,y") == hashed
    assert ids("id,question,answer\n1,A?,x\n1,B?,y") == hashed
    assert ids("id,question,answer\n1,A?,x\n2,B?,y") == {"1", "2"}
    with pytest.raises(UsageError, match=":3: id: duplicate"):
        run("id,question,answer\n1,A?,x\n1,B?,y", id="id")
