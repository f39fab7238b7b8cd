"""Every currency is read as the dollar is."""

import pytest

from gitbench import score
from gitbench.importers.answer_keys import AnswerKeys
from gitbench.scorers.reading.numbers.money import SIGNS

PROFIT = "What was the profit in 2024?"
COST = "A pen costs $4. How much do three cost?"

CASES = [
    (PROFIT, "$500", "-$500", False),
    (PROFIT, "-$500", "It was -$500.", True),
    (PROFIT, "$500", "It made a loss of $500.", False),
    (PROFIT, "$(1,200)", "Profit was $(1,200) for the year.", True),
    (PROFIT, "$300", "It was $300 or $400.", False),
    (PROFIT, "$300", "It was between $300 and $400.", False),
    (PROFIT, "$2.5M", "It was $2.5 million.", True),
    (PROFIT, "$2.5 billion", "It was $2.5 B.", True),
    (PROFIT, "$2.5 billion", "It was $2.5m.", False),
    (PROFIT, "$2.5", "It was $2.5tn.", False),
    (PROFIT, "$24 crore", "It was $240 million.", True),
    (PROFIT, "$24 crore", "It was $24 Cr.", True),
    (PROFIT, "$24 crore", "It was $24 lakh.", False),
    (PROFIT, "$3.5 lakh", "It was $3,50,000.", True),
    (PROFIT, "$900", "Profit rose from $700 in 2023 to $900 in 2024.", True),
    (COST, "12", "3 × $4 = $12", True),
    (COST, "4", "3 × $4 = $12", False),
    ("What does the shirt cost?", "$15", "It is a $15 T-shirt.", True),
]


def passes(prompt, key, reply):
    rule = AnswerKeys([key], decimal=".").scoring(key, prompt, [])
    assert rule["type"] == "numeric_tolerance"
    return score(rule, reply, prompt=prompt).score == 1


@pytest.mark.parametrize("sign", SIGNS)
@pytest.mark.parametrize(("prompt", "key", "reply", "right"), CASES)
def test_the_sign_makes_no_difference(sign, prompt, key, reply, right):
    assert passes(*(text.replace("$", sign) for text in (prompt, key, reply))) == right


@pytest.mark.parametrize("sign", SIGNS.replace("$", ""))
def test_another_currency_fails(sign):
    assert not passes(COST, "12", f"They cost {sign}12.")
    assert not passes(PROFIT, "$500", f"It was {sign}500.")


@pytest.mark.parametrize(("name", "sign"), [("yen", "¥"), ("EUR", "€"), ("rupees", "₹")])
def test_a_currency_that_the_prompt_names_passes(name, sign):
    prompt = COST.replace("How much", f"A dollar is one in {name}. What")
    assert passes(prompt, "12", f"They cost {sign}12.")


@pytest.mark.parametrize("written", ["USD 5m", "USD 5 M", "5m USD", "USD 5mm"])
def test_a_code_makes_a_suffix_a_scale(written):
    assert passes(PROFIT, "$5 million", f"It was {written}.")
    assert not passes(PROFIT, "$5", f"It was {written}.")
