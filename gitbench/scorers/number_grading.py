"""Scores a reply by a `numeric_tolerance` rule."""

import re
from fractions import Fraction

from gitbench.format.results import Score
from gitbench.scorers.numeric_tolerance import NAMES_PRECISION, NumericTolerance
from gitbench.scorers.reading.excerpts import without_echo
from gitbench.scorers.reading.numbers.asked import Asked
from gitbench.scorers.reading.numbers.closed_forms import closed_form
from gitbench.scorers.reading.numbers.numerals import Value, numbers_in
from gitbench.scorers.reading.numbers.pick import lone_integer, picked_number
from gitbench.scorers.reading.numbers.quantities import in_expression, several, values_of
from gitbench.scorers.reading.numbers.topic import in_unit
from gitbench.scorers.reading.numbers.units import factor, smaller_part
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.scores import mark

_FEWEST_DIGITS = 3
_CONVERTS = pattern(
    r"\b(?:convert|write|express|simplify|as an?|how many \w+ (?:are|is) (?:there )?in"
    r"|in (?:digits|figures|numerals|numbers|decimal|percent|thousands|[mb]illions))\b"
)


def grade_number(rule: NumericTolerance, seen: str, prompt: str) -> Score:
    asked = Asked(prompt, rule.unit)
    if (figures := lone_integer(seen)) and _is_plain_count(rule, prompt):
        right = int(figures) == rule.answer
        return mark(right, figures, f"the only number; {'is' if right else 'is not'} {rule.answer}")
    picked = picked_number(without_echo(seen, prompt), asked)
    if not picked:
        return mark(0, None, "the reply gives no number as its answer")
    if unit := asked.unit:
        picked = picked._replace(number=in_unit(picked.number, unit))
    number = picked.number
    if span := several(picked):
        return mark(0, span, "the reply gives a range or a choice, not one number")
    if (form := closed_form(number)) and not _asks_for_a_decimal(form[0], asked):
        written, values = form[0], [form[1]]
    elif in_expression(picked):
        around = number.string[max(number.start() - 8, 0) : number.end() + 8]
        return mark(0, around.strip(), "the reply gives an expression, not a number")
    else:
        written, values = number[0], _converted(rule, unit, number, values_of(number, asked))
        if _is_to_convert(number, unit, asked):
            plain_figure = not (number["top"] or number["scale"] or number["words"])
            values = values_of(number, asked)[:1] if plain_figure else []
    right = any(_agrees(rule, value, number, asked) for value in values)
    margin = f" ± {rule.tolerance}" if rule.tolerance else ""
    wanted = f"{rule.answer}{margin} {rule.unit or ''}".rstrip()
    return mark(right, written, f"{picked.rule}; {'is' if right else 'is not'} {wanted}")


def _is_plain_count(rule: NumericTolerance, prompt: str) -> bool:
    """Whether no margin, unit or scale could make another integer right."""
    if rule.tolerance or rule.unit or rule.decimals is not None or isinstance(rule.answer, float):
        return False
    lower = prompt.lower()
    return "illion" not in lower and "thousand" not in lower


def _asks_for_a_decimal(form: str, asked: Asked) -> bool:
    return form in asked.question or bool(NAMES_PRECISION.search(asked.question))


def _is_to_convert(number: re.Match[str], unit: str | None, asked: Asked) -> bool:
    """Whether the reply only repeats the 1.5 km that it was asked to give in metres."""
    if unit and factor(number.string[number.end() :][:40], unit) not in (1, None):
        return asked.gives(number)
    if number[0] not in asked.question or not _CONVERTS.search(asked.question):
        return False
    written = {each[0] for text in (asked.question, number.string) for each in numbers_in(text)}
    return written == {number[0]}


def _converted(
    rule: NumericTolerance, unit: str | None, number: re.Match[str], values: list[Fraction]
) -> list[Fraction]:
    if not unit or not values:
        return values
    if unit == "%" and number["hundredths"]:
        return [value for value in values if abs(value) == abs(values[0])]
    if unit == "%":
        return [*values, values[0] * 100]
    after = number.string[number.end() : number.end() + 40]
    times = factor(after, unit)
    if times is None:
        return [] if rule.unit else values
    return [value * times + smaller_part(after, unit) for value in values]


def _agrees(rule: NumericTolerance, value: Fraction, number: re.Match[str], asked: Asked) -> bool:
    answer = _exact(rule.answer)
    gap = abs(value - answer)
    if gap <= _exact(rule.tolerance):
        return True
    if rule.decimals is None:
        # A key such as 0.30000000000000004 or 0.333333333 came from a program.
        computed = not rule.tolerance and (answer * 10**6).denominator > 1
        return computed and gap * 10**6 <= min(abs(Fraction(answer)) * 10, Fraction(1))
    if gap * 2 <= Fraction(10) ** -rule.decimals:
        return True
    # The reply may be the one that rounds, if it keeps enough digits and was not told how many.
    digits = re.sub(r"\D", "", number["digits"] or "").lstrip("0")
    if len(digits) < _FEWEST_DIGITS or NAMES_PRECISION.search(asked.question):
        return False
    return gap * 2 * int(digits) < abs(value)


def _exact(number: int | float) -> Value:
    """The decimal that the probe's author wrote, not the binary float nearest to it."""
    return number if isinstance(number, int) else Fraction(repr(number))
