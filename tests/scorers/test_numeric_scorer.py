import random
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.scorers import score

QUESTION = "A cyclist rides 45 km in 2.5 hours. What is her speed in km/h?"


def points(output, answer, tolerance=0, prompt=""):
    scoring = {"type": "numeric_tolerance", "answer": answer, "tolerance": tolerance}
    return score(scoring, output, prompt=prompt).score


@pytest.mark.parametrize(
    ("output", "value"),
    [
        ("£12,400.50", 12400.5),
        ("2 500 000", 2_500_000),
        ("3,00,000", 300_000),
        ("6,5", 6.5),
        (".25", 0.25),
        ("-$8", -8),
        ("x=–3", -3),
        ("negative six", -6),
        ("3/8", 0.375),
        ("2½", 2.5),
        (r"-\frac{3}{4}", -0.75),
        ("1{,}700", 1700),
        ("2e-3", 0.002),
        ("3 × 10⁸ m/s", 300_000_000),
        ("1.2 billion", 1_200_000_000),
        ("two thousand and forty-one", 2041),
        ("three quarters", 0.75),
        ("two and a half", 2.5),
        ("one point two five", 1.25),
        ("two dozen", 24),
        ("They won it twice.", 2),
        ("60%", 60),
        ("60%", 0.6),
        ("45 cents", 0.45),
        ("16 m²", 16),
        ("答案是５６。", 56),
        ("CO2 has 3 atoms", 3),
        ("The sum is77", 77),
    ],
)
def test_spellings_of_a_number(output, value):
    assert points(output, value) == 1
    assert points(output, value + 1) == 0


@pytest.mark.parametrize(
    "output",
    [
        "18 km/h\n\nThat is 45 / 2.5, or about 11 mph.",
        "Her speed is **18 km/h** (11 mph).",
        "Her speed is 18 km/h.\n\n45 / 2.5 = 18\n\nThat is 5 m/s.",
        "She does 18 km/h because she covers 9 km every 30 minutes.",
        "1. Distance = 45\n2. Time = 2.5\n\n$$v = \\frac{45}{2.5} = 18$$",
        "\\[ \\boxed{18 \\text{ km/h}} \\] or 5 m/s",
        "### Step 1\n**45 km**\n### Step 2\n**2.5 hours**\n### Speed\n**18 km/h**",
        "45 / 2.5 = 18.\n\nCheck: 18 × 2.5 = 45",
        "45 / 2.5 = 18. Let me know if you want 3 more examples!",
        "The answer is 20. Wait, it's 18.",
        "The answer is 45/2.5 = 18.",
        "Not 20 but 18.",
        "As of 2024 she rides at 18 km/h.",
        '{"steps": 2, "answer": 18}',
    ],
)
def test_the_number_given_as_the_answer_is_the_only_one_credited(output):
    credited = [n for n in (2, 2.5, 3, 5, 9, 11, 18, 20, 45) if points(output, n, prompt=QUESTION)]
    assert credited == [18]


@pytest.mark.parametrize(
    "output",
    [
        "18 or 19",
        "18-20",
        "between 18 and 25",
        "It isn't 18.",
        "-18",
        "118",
        "18.4",
        "18 - 3 = 15",
        "9 + 9 = 18. Add 2 to get 20.",
        "no number",
        "18/0",
        "18e99999999999",
        "1" * 5000,
    ],
)
def test_replies_that_do_not_give_the_number(output):
    assert points(output, 18) == 0


def test_the_question_says_which_kind_of_number_is_wanted():
    reply = "In 1932 the bridge opened with 8 lanes."
    assert points(reply, 1932, prompt="When did the bridge open?") == 1
    assert points(reply, 8, prompt="How many lanes had the bridge?") == 1
    assert points("50%", 0.5, prompt="What percent is lost?") == 0
    assert points("4 million", 4, prompt="Give the population in millions.") == 1
    assert points("4 million", 4) == 0


def test_the_result_says_what_was_read_and_why():
    result = score({"type": "numeric_tolerance", "answer": 6}, "3 + 4 = 7, so the answer is 7.")
    assert (result.extracted, result.reason) == ("7", "announced as the answer; is not 6")


@given(st.integers(-(10**9), 10**9), st.integers(0, 999), st.sampled_from([-1, 1]))
def test_the_edge_of_the_tolerance_is_exact(thousandths, width, side):
    answer, tolerance = Decimal(thousandths) / 1000, Decimal(width) / 1000
    edge = answer + side * tolerance
    assert points(f"It is {edge:,f}.", float(answer), float(tolerance)) == 1
    assert points(f"{edge + side * Decimal('1e-15'):f}", float(answer), float(tolerance)) == 0


def test_a_lone_integer_scores_as_it_does_with_a_line_after_it():
    """The first takes a shortcut, and the second goes through every rule."""
    draw = random.Random(7)
    prompts = ["How many minutes?", "What is the change?", "Sales, in millions?", "In what year?"]
    forms = ["{}", "**{}**.", "The answer is {}.", "The net loss was {}", "So, it is: {}"]
    for _ in range(400):
        number, prompt = draw.choice((0, 7, 1999, 4210)), draw.choice(prompts)
        answer = draw.choice((number, -number, number + 1, number * 10**6))
        rule, reply = {"type": "numeric_tolerance", "answer": answer}, draw.choice(forms)
        short, longer = (
            score(rule, reply.format(number) + end, prompt=prompt).score for end in ("", "\nBye!")
        )
        assert short == longer
