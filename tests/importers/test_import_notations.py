"""Units, scales and money as people abbreviate them, in a key or in its column's header."""

import pytest

from gitbench.errors import UsageError
from gitbench.importers.answer_keys import AnswerKeys


def figures(scoring):
    return scoring["answer"], scoring.get("decimals"), scoring.get("unit")


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("USD 4.5 million", (4.5e6, -5, "USD")),
        ("4.5m EUR", (4.5e6, -5, "EUR")),
        ("US$1.2bn", (1.2e9, -8, "USD")),
        ("$450MM", (450e6, -6, "$")),
        ("$(2.7)B", (-2.7e9, -8, "$")),
        ("($2.7 billion)", (-2.7e9, -8, "$")),
        ("-$1.5K", (-1500, -2, "$")),
        ("$(1,234)", (-1234, None, "$")),
        ("3,7 Mio.", (3.7e6, -5, None)),
        ("2,5 млн", (2.5e6, -5, None)),
        ("2.7x", (2.7, 1, "x")),
        ("45p", (45, 0, "pence")),
        ("¥500", (500, None, "¥")),
        ("14 Tage", (14, 0, "Tage")),
        ("300 руб.", (300, 0, "руб")),
        ("2.4 mcg", (2.4, 1, "mcg")),
        ("25MB", (25, 0, "MB")),
        ("2.50 kg", (2.5, 2, "kg")),
        ("$111/month", (111, 0, "$/month")),
        ("$111 per month", (111, 0, "$/month")),
    ],
)
def test_a_notation_is_a_number(key, expected):
    assert figures(AnswerKeys([key]).scoring(key, "How much was it?", [])) == expected


@pytest.mark.parametrize(
    ("key", "prompt"),
    [
        ("2x", "Differentiate x^2."),
        ("3mg", "A mass m hangs from it. Find the tension."),
        ("2p", "Which subshell fills next?"),
        ("4K", "Which resolution?"),
        ("14 juillet", "Quand ?"),
        ("9 мая", "Когда?"),
        ("50 Cent", "Who sang it?"),
        ("At least 18 years", "How old must I be?"),
    ],
)
def test_what_only_looks_like_a_quantity_is_text(key, prompt):
    assert AnswerKeys([key]).scoring(key, prompt, [])["type"] == "short_answer"


@pytest.mark.parametrize(
    ("header", "key", "expected"),
    [
        ("Answer (USD millions)", "4210", (4.21e9, -6, "USD")),
        ("Answer (in millions of USD)", "4210", (4.21e9, -6, "USD")),
        ("Answer (USD, bn)", "4.2", (4.2e9, -8, "USD")),
        ("Answer ($M)", "(2.7)", (-2.7e6, -5, "$")),
        ("Answer (£'000)", "95", (95_000, -3, "£")),
        ("answer_usd_millions", "95", (95e6, -6, "USD")),
        ("Answer (%)", "12.5", (12.5, 1, "%")),
        ("Answer [km/h]", "1.0", (1, 1, "km/h")),
        ("Answer ($M)", "$4.2B", (4.2e9, -8, None)),
        ("Answer ($M)", "18.2%", (18.2, 1, "%")),
        ("Answer ($M)", "30 days", (30, 0, "days")),
        ("answer_bn", "12", (12, None, None)),
        ("Answer(s)", "12", (12, None, None)),
        ("Answer (final)", "12", (12, None, None)),
        ("Answer (to the nearest thousand)", "12000", (12_000, None, None)),
    ],
)
def test_a_header_gives_its_unit_to_bare_numbers(run, header, key, expected):
    (probe,) = run(f'question,"{header}"\nWhat was it?,{key}\n', answer=header).probes
    assert figures(probe.scoring.model_dump()) == expected


@pytest.mark.parametrize(
    ("question", "key"), [("In which year did it peak?", 2019), ("Sales, in millions?", 4210)]
)
def test_a_headers_scale_leaves_what_the_question_settles(run, question, key):
    (probe,) = run(f'question,Answer ($M)\n"{question}",{key}\n').probes
    assert probe.scoring.answer == key


def test_a_column_of_accounting_notation_passes_the_check(run):
    checks = run("question,answer\nWhat was opex?,$450MM\nWhat was income?,$(2.7)B\n").checks
    assert "own key 2 of 2" in checks[0]


def test_a_letter_that_is_a_scale_or_a_unit_is_refused(run):
    with pytest.raises(UsageError, match="could be a scale or a unit"):
        run("question,Answer (M)\nHow many users?,12\n")


@pytest.mark.parametrize(
    ("header", "key", "unit", "expected"),
    [
        ("answer", "1.0", "atm", (1, 1, "atm")),
        ("answer", "0.250", "M", (0.25, 3, "M")),
        ("answer", "4.2", "$M", (4.2e6, -5, "$")),
        ("answer", "12.5", "percent", (12.5, 1, "%")),
        ("answer (millions)", "4.2", "EUR", (4.2e6, -5, "EUR")),
    ],
)
def test_a_number_beside_a_unit_is_a_measurement(run, header, key, unit, expected):
    (probe,) = run(f"question,{header},unit\nWhat is the percentage or size?,{key},{unit}\n").probes
    assert figures(probe.scoring.model_dump()) == expected
