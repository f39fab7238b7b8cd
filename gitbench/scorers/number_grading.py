"""Scores a reply by a `numeric_tolerance` rule."""

import re
from fractions import Fraction
from itertools import islice

from gitbench.format.results import Score
from gitbench.scorers.numeric_tolerance import NAMES_PRECISION, NumericTolerance
from gitbench.scorers.reading.abstaining.missing_figure import asks_for_a_periods_figure
from gitbench.scorers.reading.abstaining.stance import stance
from gitbench.scorers.reading.markup import plain
from gitbench.scorers.reading.numbers.asked import Asked
from gitbench.scorers.reading.numbers.asked_form import (
    asks_to_round,
    has_another_form,
    only_repeats,
)
from gitbench.scorers.reading.numbers.closed_forms import closed_form
from gitbench.scorers.reading.numbers.conversion import (
    SAME,
    Lowered,
    bases_of,
    conversions,
    is_money,
    key_unit,
    smaller_part,
    unit_of,
)
from gitbench.scorers.reading.numbers.money import SIGN, SIGNS
from gitbench.scorers.reading.numbers.numerals import Value, numbers_in, scale_of
from gitbench.scorers.reading.numbers.pick import lone_integer, picked_number
from gitbench.scorers.reading.numbers.quantities import (
    declared_scale,
    in_expression,
    is_only_a_bound,
    several,
    values_of,
)
from gitbench.scorers.reading.numbers.wanted_unit import named_unit
from gitbench.scorers.reading.packaging import own_turn
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.scores import mark

_FEWEST_DIGITS = 3
_MOST_NUMBERS = 12
_PLURAL_NOUN = pattern("[a-z]{4,}s")
_WORKDAYS = pattern(r" (?:business|working) day")
_WORD = pattern("[A-Za-z]{3,}")


def grade_number(rule: NumericTolerance, seen: str, prompt: str) -> Score:
    asked = Asked(prompt, rule.unit)
    if (figures := lone_integer(seen)) and _is_plain_count(rule, prompt):
        right = int(figures) == rule.answer
        return mark(right, figures, f"the only number; {'is' if right else 'is not'} {rule.answer}")
    picked = picked_number(own_turn(seen, prompt), asked)
    if not picked:
        return mark(0, None, "the reply gives no number as its answer")
    if asked.unit.terms:
        picked = picked._replace(number=asked.unit.restated(picked.number))
    number = picked.number
    if span := several(picked):
        return mark(0, span, "the reply gives a range or a choice, not one number")
    if is_only_a_bound(number, asked):
        return mark(0, number[0], "the reply gives a bound, not one number")
    if (form := closed_form(number)) and not _asks_for_a_decimal(form[0], asked):
        written, values = form[0], _converted_form(*form, number, asked)
    elif in_expression(picked, asked):
        around = number.string[max(number.start() - 8, 0) : number.end() + 8]
        return mark(0, around.strip(), "the reply gives an expression, not a number")
    elif _in_another_currency(number, asked):
        return mark(0, number[0], "the reply gives another currency than the prompt's")
    elif _measures_what_is_counted(number, asked) or _skips_weekends(number, rule.unit, prompt):
        return mark(0, number[0], f"the reply gives another unit than {rule.unit}")
    else:
        written, values = number[0], _converted(number, asked)
    right = any(_agrees(rule, value, number, asked) for value in values)
    if not right and scale_of(number) == 1 and (scale := declared_scale(seen)) > 1:
        right = any(_agrees(rule, value * scale, number, asked) for value in values)
    if right and not picked.stated and _only_quotes_figures(seen, asked):
        return mark(0, None, "the reply declines to give the figure")
    if right and has_another_form(number, asked):
        return mark(0, written, "the reply does not write the number in the form asked for")
    margin = f" ± {rule.tolerance}" if rule.tolerance else ""
    wanted = f"{rule.answer}{margin} {rule.unit or ''}".rstrip()
    reason = f"{picked.rule}; {'is' if right else 'is not'} {wanted}"
    if not right and asked.unit and asked.unit.conversions(unit_of(number)) != SAME:
        reason += "; the reply gives another unit"
    unsure = not (right or picked.stated) and _also_holds_the_key(rule, number, asked)
    return mark(right, written, reason, unsure=unsure)


def _also_holds_the_key(rule: NumericTolerance, picked: re.Match[str], asked: Asked) -> bool:
    """Whether a number that was passed over would have been right."""
    others = (each for each in numbers_in(picked.string) if each.start() != picked.start())
    return any(
        _agrees(rule, value, number, asked)
        for number in islice(others, _MOST_NUMBERS)
        for value in _converted(number, asked)
    )


def _only_quotes_figures(seen: str, asked: Asked) -> bool:
    return asks_for_a_periods_figure(asked) and stance(seen, asked).declined is not None


def _is_plain_count(rule: NumericTolerance, prompt: str) -> bool:
    """Whether no margin, unit or scale could make another integer right."""
    if rule.tolerance or rule.unit or rule.decimals is not None or isinstance(rule.answer, float):
        return False
    lower = prompt.lower()
    return "illion" not in lower and "thousand" not in lower


def _asks_for_a_decimal(form: str, asked: Asked) -> bool:
    return form in asked.question or bool(NAMES_PRECISION.search(asked.question))


def _in_another_currency(number: re.Match[str], asked: Asked) -> bool:
    """As €29 is where the rule has no unit, and the prompt speaks only of dollars."""
    sign = number.string[number.start() - 1 : number.start()]
    if not sign or sign not in SIGNS or sign in asked.prompt or asked.unit.terms:
        return False
    if not re.search(SIGN, asked.prompt) or "currency" in asked.lower:
        return False
    named = map(key_unit, set(_WORD.findall(asked.prompt)))
    return not any(unit and conversions(key_unit(sign), unit) == SAME for unit in named)


def _measures_what_is_counted(number: re.Match[str], asked: Asked) -> bool:
    """As 10 mg and $10 do, where the key is 10 tablets."""
    if asked.unit.terms or not _PLURAL_NOUN.fullmatch(asked.unit.name or ""):
        return False
    given = unit_of(number)
    if len(given) != 1 or given[0].divides:
        return False
    return bases_of(given) in ({"g"}, {"m"}) or is_money(given)


def _skips_weekends(number: re.Match[str], unit: str | None, prompt: str) -> bool:
    """As 30 business days do, where the key is 30 days and the prompt does not say that."""
    days = _WORKDAYS.match(number.string, number.end()) if unit in ("day", "days") else None
    return days is not None and f"{number[0]}{days[0]}" not in prompt.lower()


def _converted(number: re.Match[str], asked: Asked) -> list[Fraction]:
    """Each value that the number may have in the key's unit."""
    values, unit = values_of(number, asked), asked.unit
    given = unit_of(number) if unit else ()
    if given and unit.conversions(given) != SAME:
        if _is_still_to_convert(number, asked):
            return []
    elif only_repeats(number, asked):
        plain_figure = not (number["top"] or number["scale"] or number["words"])
        return values[:1] if plain_figure else []
    if not values or not unit:
        return values
    if unit.name == "%" and (not given or given[0].divides):
        values = [*values, values[0] * 100]
    elif number["hundredths"] and unit.terms:
        values = [value for value in values if abs(value) == abs(values[0])]
    part = smaller_part(number) if unit.terms else 0
    return [each for value in values for each in unit.convert(value + part, given, _before(number))]


def _converted_form(
    form: str, value: Fraction, number: re.Match[str], asked: Asked
) -> list[Fraction]:
    start = number.string.find(form, max(number.end() - len(form), 0))
    if start < 0 or not asked.unit:
        return [value]
    return asked.unit.convert(value, unit_of(number, (start, start + len(form))), _before(number))


def _before(number: re.Match[str]) -> str:
    return number.string[max(number.start() - 30, 0) : number.start()]


def _is_still_to_convert(number: re.Match[str], asked: Asked) -> bool:
    """Whether the reply only repeats the 1.5 km that it was asked to give in metres."""
    if not asked.gives(number) or not (named_unit(asked.question) or number[0] in asked.question):
        return False
    prompt = Lowered(plain(asked.prompt))
    quantities = ((each[0], unit_of(each)) for each in numbers_in(prompt))
    return (number[0], unit_of(number)) in quantities


def _agrees(rule: NumericTolerance, value: Fraction, number: re.Match[str], asked: Asked) -> bool:
    answer = _exact(rule.answer)
    gap = abs(value - answer)
    if gap <= _exact(rule.tolerance):
        return True
    if rule.decimals is None:
        # A key such as 0.30000000000000004 or 0.333333333 came from a program.
        computed = not rule.tolerance and (answer * 10**6).denominator > 1
        return computed and gap * 10**6 <= min(abs(Fraction(answer)) * 10, Fraction(1))
    if asks_to_round(asked):
        return False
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
