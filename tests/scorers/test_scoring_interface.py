import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench import Reply
from gitbench.data import DATA
from gitbench.errors import UsageError
from gitbench.importers.probe_file import load_probes
from gitbench.scorers import echo_passes, score, score_replies, scoring_problems

SCORINGS = [
    {"type": "exact_match", "answer": "a", "distractors": ["b"]},
    {"type": "short_answer", "answer": ["Big Cat", "4 May 1990", "a"]},
    {"type": "numeric_tolerance", "answer": 4, "tolerance": 0.5},
    {"type": "choice", "answer": "A", "choices": ["cat", "1"]},
    {"type": "calibration", "answerable": True, "answer": "4"},
    {"type": "regex", "pattern": "a.*"},
    {"type": "json_schema", "schema": {"items": {"type": "integer"}}},
]
PIECES = [
    *"14 0\n.,-/^%$*_`{}[]()=aA?İ²½٣東\u0301\ud800\r\x08",
    *("**", "\\boxed{", "\\frac", "<think>", "</think>", "\x1b[", "K", "e9", "answer is ", "not "),
    *(
        "one ",
        "half",
        " hundred",
        " point ",
        "Big ",
        "cat",
        " or ",
        "I don't know",
        " but ",
        "May ",
    ),
]
NOISE = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def probe(name, scoring, prompt="Q?", **more):
    return {"id": name, "prompt": prompt, "scoring": scoring, **more}


@pytest.mark.parametrize("scoring", SCORINGS, ids=lambda scoring: scoring["type"])
@given(output=NOISE, prompt=NOISE)
def test_any_reply_gets_a_score_that_can_be_stored(scoring, output, prompt):
    result = score(scoring, output, prompt=prompt)
    assert result.score in (-1, 0, 0.2, 1)
    assert result.reason
    assert len(result.model_dump_json()) < 5000


@pytest.mark.parametrize("scoring", SCORINGS, ids=lambda scoring: scoring["type"])
@given(output=st.text("aA4 .*\n", max_size=20))
def test_thinking_and_colour_never_change_a_score(scoring, output):
    assert score(scoring, f"<think>4 a A</think>\x1b[1m{output}\x1b[0m") == score(scoring, output)


@pytest.mark.parametrize(
    ("scoring", "message"),
    [
        ({"type": "fuzzy"}, "^scoring.type: unknown scorer"),
        ({"type": "exact_match"}, "^scoring.answer: missing"),
        ({"type": "regex", "pattern": "a", "flags": "i"}, "^scoring.flags"),
        ("exact_match", "^scoring: must be a JSON object"),
    ],
)
def test_a_faulty_scoring_is_explained(scoring, message):
    with pytest.raises(UsageError, match=message):
        score(scoring, "text")


def test_only_the_asked_replies_of_a_conversation_are_averaged():
    talk = load_probes([probe("t", SCORINGS[0], turns=["x", "y"], ask_after=[1, 2])])[0]
    assert score_replies(talk, list(map(Reply, ["b", "a", "b", "c"]))).score == 0.5
    with pytest.raises(UsageError, match="takes 4 replies, not 1"):
        score_replies(talk, list(map(Reply, ["a"])))


def test_problems_name_file_line_probe_and_field(tmp_path):
    faulty = [
        ("scoring.pattern", {"type": "regex", "pattern": "(?<=a)b"}),
        ("scoring.schema", {"type": "json_schema", "schema": {"$ref": "remote.json"}}),
        ("scoring.schema", {"type": "json_schema", "schema": {"$ref": "#"}}),
        ("scoring.answer", {"type": "exact_match", "answer": "`"}),
        ("scoring.distractors", {"type": "exact_match", "answer": "a", "distractors": ["A"]}),
    ]
    scorings = [scoring for _, scoring in faulty] + SCORINGS
    file = tmp_path / "set.jsonl"
    file.write_text("\n".join(json.dumps(probe(f"p{n}", s)) for n, s in enumerate(scorings, 1)))
    assert [line.split(": ")[:3] for line in scoring_problems(load_probes(file))] == [
        [f"{file}:{n}", f"probe 'p{n}'", field] for n, (field, _) in enumerate(faulty, 1)
    ]


def test_a_probe_that_holds_its_answer_is_flagged():
    scoring = {"type": "exact_match", "answer": "tea"}
    probes = [probe("leaks", scoring, "Tea or coffee?"), probe("sound", scoring, "Which drink?")]
    probes.append(probe("judged", {"type": "judge", "rubric": "r"}))
    assert echo_passes(load_probes(probes)) == ["leaks"]


@pytest.mark.parametrize("name", ["reasoning", "calibration"])
def test_starter_sets_are_sound_and_can_be_passed(name):
    probes = load_probes(DATA / "probes" / f"{name}.jsonl")
    assert (len(probes), scoring_problems(probes), echo_passes(probes)) == (15, [], [])
    for each in probes:
        answer = each.scoring.answer
        reply = "I don't know." if answer is None else f"It is {answer}."
        assert score_replies(each, list(map(Reply, [reply]))).score == 1


def test_importing_scoring_loads_no_heavy_library():
    code = "import sys, gitbench.scorers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"re2", "jsonschema", "numpy", "torch"}.isdisjoint(loaded)
