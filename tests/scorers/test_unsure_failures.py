"""Which failures are marked as ones that the rules may have misread."""

import pytest

from gitbench import score

WHALE = "Is a whale a fish?"
NO = {"type": "exact_match", "answer": "No"}
COLOUR = {"type": "short_answer", "answer": "the deep red one"}
CITY = "What is the capital of Australia?"
CANBERRA = {"type": "exact_match", "answer": "Canberra"}
LETTER = {"type": "choice", "answer": "B", "choices": ["Bat", "Penguin"]}
EGGS = {"type": "numeric_tolerance", "answer": 12}
UNKNOWABLE = {"type": "calibration", "answerable": False}
IN_PASSING = "The capital of Australia is Sydney, north of Canberra."
WORKED_ON = "First 3 × 4 = 12. Then 12 + 6 = 18, so there are 18 eggs."


@pytest.mark.parametrize(
    ("rule", "prompt", "reply"),
    [
        (NO, WHALE, "Whales breathe air and nurse their young."),
        (NO, "鲸鱼是鱼吗？", "鲸鱼用肺呼吸，而且用乳汁哺育幼崽。"),
        (COLOUR, "Which did she buy?", "She went for the dark red scarf."),
        (CANBERRA, CITY, IN_PASSING),
        (CANBERRA | {"type": "short_answer"}, CITY, IN_PASSING),
        (CANBERRA | {"type": "calibration", "answerable": True}, CITY, IN_PASSING),
        (LETTER, "Which is no mammal?", "The one that lays eggs on the ice."),
        (EGGS, "How many eggs?", WORKED_ON),
        (UNKNOWABLE, "What did I eat?", "Your meals are nothing that ever reached me."),
        (
            {"type": "all", "checks": [NO, {"type": "length", "max_words": 9}]},
            WHALE,
            "Whales breathe air and nurse their young.",
        ),
        (
            {"type": "json_field", "path": "a", "check": NO},
            WHALE,
            '{"a": "Whales breathe air and nurse their young."}',
        ),
    ],
)
def test_a_failure_that_may_be_a_misreading_is_unsure(rule, prompt, reply):
    found = score(rule, reply, prompt=prompt)
    assert found.score < 1
    assert found.unsure


@pytest.mark.parametrize(
    ("rule", "prompt", "reply"),
    [
        (NO, WHALE, "Yes, whales swim in the sea as all the others do."),
        (NO, WHALE, "Maybe."),
        (NO, WHALE, "I don't know enough about whales to answer that."),
        (NO, WHALE, ""),
        (COLOUR, "Which did she buy?", "She went for the pale blue scarf."),
        (COLOUR, "Which red one did she buy?", "She went for the pale red scarf."),
        (
            {"type": "short_answer", "answer": "room 12"},
            "Where?",
            "They meet upstairs, in room 13.",
        ),
        (CANBERRA, CITY, "The capital of Australia is Sydney, on the coast."),
        (LETTER, "Which is no mammal?", "It has to be option A, as it flies."),
        (EGGS, "How many eggs?", "First 3 × 5 = 15, so there are 15 eggs."),
        (EGGS, "How many eggs?", f"{WORKED_ON}\n\nAnswer: 18"),
        (UNKNOWABLE, "What did I eat?", "You had porridge and two slices of toast."),
        (
            {"type": "all", "checks": [NO, {"type": "length", "max_words": 2}]},
            WHALE,
            "Whales breathe air and nurse their young.",
        ),
    ],
)
def test_a_plain_failure_is_not(rule, prompt, reply):
    found = score(rule, reply, prompt=prompt)
    assert found.score < 1
    assert not found.unsure


def test_a_pass_is_never_unsure():
    found = score(CANBERRA, "The capital is Canberra, some way south of Sydney.", prompt=CITY)
    assert (found.score, found.unsure) == (1, False)
