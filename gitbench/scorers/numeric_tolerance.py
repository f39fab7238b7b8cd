"""The `numeric_tolerance` scorer."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gitbench.format.results import Score
from gitbench.format.scoring import Text
from gitbench.scorers.arcaeon import ArcaeonScorer, unquoted
from gitbench.scorers.reading.excerpts import without_echo
from gitbench.scorers.reading.number_context import Asked
from gitbench.scorers.reading.number_pick import picked_number
from gitbench.scorers.reading.quantities import closed_form, in_expression, several, values_of
from gitbench.scorers.reading.units import factor, smaller_part
from gitbench.scorers.scores import mark

NAMES_PRECISION = re.compile(
    r"\b(?:round(?:ed)? (?:to|your|it)|nearest|decimal|places|significant)", re.IGNORECASE
)

_Tolerance = Annotated[int, Field(ge=0)] | Annotated[float, Field(ge=0)]
_FEWEST_DIGITS = 3


class NumericTolerance(ArcaeonScorer):
    """The number that the reply gives as its answer is within `tolerance` of `answer`."""

    version = 2

    type: Literal["numeric_tolerance"]
    answer: Annotated[int | float, BeforeValidator(unquoted)]
    tolerance: Annotated[_Tolerance, BeforeValidator(unquoted)] = 0
    decimals: int | None = Field(
        None, ge=-400, le=400, description="The decimal places that `answer` was rounded to."
    )
    unit: Text | None = Field(None, description="The unit of `answer`, such as `km` or `%`.")

    def grade_text(self, seen: str, prompt: str) -> Score:
        asked = Asked(prompt)
        picked = picked_number(without_echo(seen, prompt), asked)
        if not picked:
            return mark(0, None, "the reply gives no number as its answer")
        number = picked.number
        if span := several(picked):
            return mark(0, span, "the reply gives a range or a choice, not one number")
        if form := closed_form(number):
            written, values = form[0], [form[1]]
        elif in_expression(picked):
            around = number.string[max(number.start() - 8, 0) : number.end() + 8]
            return mark(0, around.strip(), "the reply gives an expression, not a number")
        else:
            written, values = number[0], self._in_own_unit(number, values_of(number, asked))
        right = any(self._agrees(value, number, asked) for value in values)
        margin = f" ± {self.tolerance}" if self.tolerance else ""
        wanted = f"{self.answer}{margin} {self.unit or ''}".rstrip()
        return mark(right, written, f"{picked.rule}; {'is' if right else 'is not'} {wanted}")

    def _in_own_unit(self, number: re.Match[str], values: list[Fraction]) -> list[Fraction]:
        if not self.unit or not values:
            return values
        if self.unit == "%" and number["hundredths"]:
            return [value for value in values if abs(value) == abs(values[0])]
        if self.unit == "%":
            return [*values, values[0] * 100]
        after = number.string[number.end() : number.end() + 40]
        times = factor(after, self.unit)
        if times is None:
            return []
        return [value * times + smaller_part(after, self.unit) for value in values]

    def _agrees(self, value: Fraction, number: re.Match[str], asked: Asked) -> bool:
        answer = _exact(self.answer)
        gap = abs(value - answer)
        if gap <= _exact(self.tolerance):
            return True
        if self.decimals is None:
            # A key such as 0.30000000000000004 or 0.333333333 came from a program.
            computed = not self.tolerance and (answer * 10**6).denominator > 1
            return computed and gap * 10**6 <= min(abs(answer) * 10, Fraction(1))
        if gap * 2 <= Fraction(10) ** -self.decimals:
            return True
        # The reply may be the one that rounds, if it keeps enough digits and was not told how many.
        digits = re.sub(r"\D", "", number["digits"] or "").lstrip("0")
        if len(digits) < _FEWEST_DIGITS or NAMES_PRECISION.search(asked.question):
            return False
        return gap * 2 * int(digits) < abs(value)


def _exact(number: int | float) -> Fraction:
    """The decimal that the probe's author wrote, not the binary float nearest to it."""
    return Fraction(number if isinstance(number, int) else repr(number))
