"""What a key or a question means only beside other columns or rows."""

import pytest

from gitbench.errors import UsageError
from gitbench.format.reply import Reply
from gitbench.scorers import score_replies

MILL = "Ida Voss and Bo Lund built the mill in Ghent in 1802. Eva Holm sold it."
BUILDERS = ["Ida Voss", "Bo Lund"]
MOODS = [{"sentence": f"film {n}", "label": n % 2} for n in range(6)]
TURNS = [("Who sold the mill?", "Eva Holm"), ("Where?", "Ghent"), ("Did she build it?", "no")]


def passing(probe, *replies):
    return [reply for reply in replies if score_replies(probe, [Reply(reply)]).score == 1]


def by_question(imported):
    return {probe.prompt.split("\n")[-1]: probe for probe in imported.probes}


@pytest.mark.parametrize(
    "fields",
    [
        {"answers_spans": {"spans": BUILDERS * 2, "types": ["span"] * 4}},
        {"answer": {"number": "", "spans": BUILDERS}},
        {"answer": BUILDERS, "answer_type": "multi-span"},
        {"answer_spans": BUILDERS},
    ],
)
def test_a_reply_must_give_every_span(run, fields):
    imported = run([{"passage": MILL, "question": "Who built it?"} | fields])
    replies = ("Bo Lund and Ida Voss.", "Ida Voss", "Ida Voss and Eva Holm")
    assert passing(imported.probes[0], *replies) == ["Bo Lund and Ida Voss."]
    assert "own key 1 of 1" in imported.checks[0]


@pytest.mark.parametrize(
    "fields", [{"context": MILL, "question": "Who built it?"}, {"question": "Name the builders."}]
)
def test_a_list_that_could_be_parts_needs_an_option(advised, fields):
    rows = [fields | {"answers": BUILDERS}]
    replies = ("Ida Voss, Bo Lund", "Bo Lund")
    assert passing(advised(rows, "--answer-lists all").probes[0], *replies) == [replies[0]]
    assert passing(advised(rows, "--answer-lists any").probes[0], "Bo Lund")


@pytest.mark.parametrize(
    "fields",
    [
        {"question": "Name one builder.", "answers": BUILDERS},
        {"question": "Who built it?", "answers": ["Ida Voss", "Voss"]},
        {"question": "Who built it?", "answers": {"text": BUILDERS, "answer_start": [0, 13]}},
        {"question": "Who built it?", "acceptable_answers": BUILDERS},
    ],
)
def test_other_lists_are_alternatives(run, fields):
    assert passing(run([{"context": MILL} | fields]).probes[0], "Ida Voss")


@pytest.mark.parametrize(
    "rows",
    [
        [{"story": MILL, "questions": [q for q, _ in TURNS], "answers": [a for _, a in TURNS]}],
        [
            {"context": MILL, "turn": n, "question": q, "answer": a}
            for n, (q, a) in enumerate(TURNS)
        ],
        [
            {"conversation_id": 7, "turn": n, "context": MILL, "question": q, "answer": a}
            for n, (q, a) in reversed(list(enumerate(TURNS)))
        ],
    ],
)
def test_a_follow_up_gets_the_earlier_turns(run, rows):
    probes = by_question(run(rows))
    last = probes["Did she build it?"]
    assert [(m["role"], m["content"]) for m in last.messages] == [
        ("user", f"{MILL}\n\nWho sold the mill?"),
        ("assistant", "Eva Holm"),
        ("user", "Where?"),
        ("assistant", "Ghent"),
    ]
    assert last.prompt == "Did she build it?"
    assert last.group
    assert {probe.group for probe in probes.values()} == {last.group}
    assert not any(probe.messages for probe in run(rows, history=False).probes)


def test_conversations_stay_apart_and_a_faulty_turn_takes_the_later_ones(run):
    table = "chat_id,question,answer\na,Who wrote Emma?,Austen\nb,Who wrote Ulysses?,Joyce\n"
    table += "a,When was she born?,1775\nb,Where was he born?,\nb,When?,1882"
    probes = by_question(run(table, skip_faulty=True))
    assert probes.keys() == {"Who wrote Emma?", "Who wrote Ulysses?", "When was she born?"}
    assert probes["When was she born?"].messages[1]["content"] == "Austen"
    assert probes["When was she born?"].group == probes["Who wrote Emma?"].group
    assert probes["Who wrote Ulysses?"].group != probes["Who wrote Emma?"].group


def test_whole_questions_about_one_passage_get_history_only_when_asked(run):
    asked = [("Who sold the mill?", "Eva Holm"), ("Which of these towns has a mill?", "Ghent")]
    rows = [{"context": MILL, "question": q, "answer": a} for q, a in asked]
    assert not any(probe.messages for probe in run(rows).probes)
    assert sum(bool(probe.messages) for probe in run(rows, history=True).probes) == 1


@pytest.mark.parametrize(
    "table",
    [
        "Element,Question,Answer\nneon,What is its symbol?,Ne\niron,When does it melt?,1538",
        "Element,Question,Answer\nneon,Is the element a gas?,yes\niron,Who named the element?,Bo",
        "Title,Question,Answer\nneon,Who wrote this?,Ida\niron,How long is it?,90",
        "hint,Question,Answer\nneon,Which gas glows red?,Ne\n,What is 2 + 2?,4",
        "Element,Question,Answer\nneon,Symbol?,Ne\niron,Symbol?,Fe\n"
        + "".join(f"tin,Twice {n}?,{2 * n}\n" for n in range(20)),
    ],
)
def test_a_short_column_that_questions_need_is_not_dropped(advised, table):
    probes = advised(table, "--prompt-template '.*?'").probes
    column = table.partition(",")[0]
    assert any(probe.prompt.startswith(f"{column}: neon\n\n") for probe in probes)


def test_a_short_column_beside_whole_questions_is_left_out(run):
    table = "Batch,Question,Answer\nx,When did Peru get its flag?,1825\n"
    table += "y,Which of these is red: Mars or Venus?,Mars\nz,How long does it take to blink?,0.3"
    assert "Columns left out: 'Batch'" in run(table).notes


def test_a_suggested_template_has_the_hint(run):
    with pytest.raises(UsageError, match=r"\{text\}\\n\\n\{hint\}\\n\\nYOUR QUESTION"):
        run("text,hint,answer\nA fine film,mood,glad\nA dull film,length,long")


@pytest.mark.parametrize(
    ("question", "cells", "right", "wrong"),
    [
        ("How long is the film?", {"answer": 150, "Unit": "minutes"}, "2.5 hours", "150 seconds"),
        (
            "What were sales?",
            {"answer": 3.1, "units": "EUR millions"},
            "3.1 million",
            "3.1 billion",
        ),
        ("What were sales?", {"answer": 75, "scale": "thousand"}, "$75,000", "$75"),
        ("What were sales, in millions?", {"answer": 75, "scale": "million"}, "75", "76"),
        ("What was the margin?", {"answer": 12.5, "scale": "percent"}, "0.125", "0.125%"),
    ],
)
def test_a_unit_or_scale_belongs_to_the_key(run, question, cells, right, wrong):
    (probe,) = run([{"question": question} | cells]).probes
    assert passing(probe, right, wrong) == [right]


def test_a_course_s_unit_is_no_unit(run):
    assert "Columns left out: 'Unit'" in run("Unit,Question,Answer\nUnit 3,Twice 2?,4").notes


@pytest.mark.parametrize(
    "names",
    ["Alternative answer,Other answer", "Alt answer 1,Alt answer 2", "Synonyms,Also correct"],
)
def test_further_answer_columns_are_accepted(run, names):
    (probe,) = run(f"Question,Answer,{names}\nSwiss capital?,Bern,Berne,Berna").probes
    assert (probe.prompt, probe.scoring.answer) == ("Swiss capital?", ["Bern", "Berne", "Berna"])


@pytest.mark.parametrize("template", [None, r"{sentence}\n\nWhat is the mood?"])
def test_numbered_classes_need_names(run, template):
    with pytest.raises(UsageError, match="--labels '0=NAME OF 0,1=NAME OF 1'"):
        run(MOODS, template=template)
    rows = [*MOODS, {"sentence": "unseen", "label": -1}]
    probes = run(rows, template=template, labels="0=sad, 1=glad", skip_faulty=True).probes
    assert len(probes) == len(MOODS)
    (probe,) = (probe for probe in probes if probe.prompt.startswith("film 1"))
    assert probe.prompt.endswith("\n\nAnswer with one of: sad, glad.")
    assert passing(probe, "Glad.", "sad", "1") == ["Glad."]


def test_numbers_stay_where_the_prompt_explains_them_or_they_are_quantities(run):
    rows = [*MOODS, {"sentence": "unseen", "label": -1}]
    told = run(rows, template="{sentence} Say 0 if sad, 1 if glad.", skip_faulty=True)
    assert len(told.probes) == len(MOODS)
    counted = run(MOODS, template="Count: {sentence}", scorer="numeric_tolerance")
    assert {probe.scoring.answer for probe in counted.probes} == {0, 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": "sad,glad"}, "Name each number once"),
        ({"labels": "0=sad,0=glad,1=x"}, "Name each number once"),
        ({"labels": "1=sad,2=glad"}, "no name for '0'"),
        ({"labels": "0=sad,1=glad", "answer_lists": "all"}, "needs one column of answers"),
    ],
)
def test_options_that_do_not_fit_the_file(run, options, message):
    with pytest.raises(UsageError, match=message):
        run(MOODS, **options)


def test_equals_on_json_ignores_spacing(run):
    check = {"type": "equals", "value": '{"a":1,"b":[2]}'}
    (probe,) = run([{"question": "As JSON?", "assert": [check]}]).probes
    right = '{\n  "b": [2],\n  "a": 1\n}'
    assert passing(probe, right, '{"a": 1, "b": [3]}', f"Here: {right}") == [right]


def test_a_set_of_which_a_quarter_passes_on_an_echo_gets_a_warning(run):
    rows = [{"question": f"Twice {n}?", "answer": 2 * n} for n in range(1, 4)]
    rows.append({"instruction": "In capitals.", "input": "good day", "answer": "GOOD DAY"})
    assert "repeats the prompt" in run(rows).checks[-1]
