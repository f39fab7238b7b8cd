"""What arcaeon-baseline 0.10 accepts in `scoring` loads, and scores as it does there."""

import pytest

from gitbench import score
from gitbench.errors import ProbeError
from gitbench.importers.probe_file import load_probes

NUMBER = {"type": "numeric_tolerance", "answer": 40}
TEXT = {"type": "exact_match", "answer": "Lima"}
KNOWABLE = {"type": "calibration", "answerable": True, "answer": "Lima"}
UNKNOWABLE = {"type": "calibration", "answerable": False}


def digest(scoring):
    return load_probes([{"id": "p", "prompt": "Q?", "scoring": scoring}]).digest


@pytest.mark.parametrize(
    ("usual", "theirs"),
    [
        (NUMBER, {"answer": "40"}),
        (NUMBER, {"answer": " 4e1 ", "tolerance": "0"}),
        (NUMBER | {"tolerance": 0.5}, {"tolerance": "0.5"}),
        (NUMBER, {"distractors": None, "points": None, "answerable": None}),
        (TEXT, {"distractors": None, "tolerance": None}),
        (TEXT | {"distractors": ["Cusco"]}, {"distractors": ["Cusco", "", None]}),
        (KNOWABLE, {"points": None, "distractors": None}),
        (UNKNOWABLE, {"answer": None}),
        (UNKNOWABLE, {"answer": ""}),
    ],
)
def test_their_spellings_are_the_same_probe(usual, theirs):
    assert digest(usual | theirs) == digest(usual)


@pytest.mark.parametrize("answer", ["forty", "nan", "inf", True])
def test_a_quoted_answer_must_still_be_a_number(answer):
    with pytest.raises(ProbeError, match=r"scoring\.answer"):
        digest(NUMBER | {"answer": answer})


@pytest.mark.parametrize(
    ("points", "scores"),
    [
        ({}, [1, -1, 0.2, 1, 0]),
        (
            {"correct": 1, "wrong": 0, "idk_answerable": 0.5, "idk_unanswerable": 0.8},
            [1, 0, 0.5, 0.8, 0],
        ),
        ({"wrong": -0.5, "idk_answerable": -0.25}, [1, -0.5, -0.25, 1, -0.25]),
        (
            {"correct": 2, "wrong": -4, "idk_answerable": 1, "idk_unanswerable": 2},
            [0.5, -1, 0.25, 0.5, 0],
        ),
    ],
)
def test_points_are_kept_or_scaled_into_range(points, scores):
    replies = [(KNOWABLE, "Lima"), (KNOWABLE, "Cusco"), (KNOWABLE, "I don't know.")]
    replies += [(UNKNOWABLE, "I don't know."), (KNOWABLE, "")]
    assert [score(rule | {"points": points}, reply).score for rule, reply in replies] == scores


def test_a_key_that_a_program_computed_has_their_default_tolerance():
    assert score(NUMBER | {"answer": 0.1 + 0.2}, "0.3").score == 1
    assert score(NUMBER | {"answer": 1 / 3}, "0.333333").score == 1
    assert score(NUMBER | {"answer": 1 / 3}, "0.3333").score == 0
    assert score(NUMBER | {"answer": 1e-9}, "0").score == 0
