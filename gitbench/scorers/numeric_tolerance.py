"""The `numeric_tolerance` scorer."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from gitbench.format.results import Score
from gitbench.scorers.base import TextScorer
from gitbench.scorers.markup import read
from gitbench.scorers.numerals import SCALES, Value, value_of
from gitbench.scorers.scores import mark
from gitbench.scorers.stated import stated_number

_ALTERNATIVE = re.compile(r"( or | to | and |-)\$?\d++(?:\.\d++)?+(?![/%\d]|-\d)")


class NumericTolerance(TextScorer):
    """The number that the reply gives as its answer is within `tolerance` of `answer`."""

    version = 1

    type: Literal["numeric_tolerance"]
    answer: int | float
    tolerance: Annotated[int, Field(ge=0)] | Annotated[float, Field(ge=0)] = 0

    def grade_text(self, seen: str, prompt: str) -> Score:
        stated = stated_number(read(seen), prompt)
        if not stated:
            return mark(0, None, "the reply gives no number")
        number, rule = stated
        if span := _range(number):
            return mark(0, span, "the reply gives a range or a choice, not one number")
        answer, tolerance = _exact(self.answer), _exact(self.tolerance)
        right = any(-tolerance <= value - answer <= tolerance for value in _values(number, prompt))
        margin = f" ± {self.tolerance}" if tolerance else ""
        return mark(
            right, number[0], f"{rule}; {'is' if right else 'is not'} {self.answer}{margin}"
        )


def _range(number: re.Match[str]) -> str | None:
    """The text of "3 or 4", "3-4" or "between 3 and 4". "1/2 or 0.5" is one number twice."""
    other = _ALTERNATIVE.match(number.string, number.end())
    if not other or number["top"] or number["hundredths"]:
        return None
    before = number.string[max(number.start() - 9, 0) : number.start()].rstrip("$ ")
    if before.endswith("from") or (other[1] == " and " and not before.endswith("between")):
        return None
    return number[0] + other[0]


def _exact(number: int | float) -> Value:
    """The decimal that the probe's author wrote, not the binary float nearest to it."""
    return number if isinstance(number, int) else Fraction(repr(number))


def _values(number: re.Match[str], prompt: str) -> list[Value]:
    """35% is 35 or 0.35, unless the prompt names the unit; 2 million is 2 "in millions"."""
    value = value_of(number)
    if value is None:
        return []
    if number["hundredths"] and not re.search(
        r"(?i)\b(?:what|in|as a|many) (?:per ?)?cent", prompt
    ):
        return [value, Fraction(value, 100)]
    if number["scale"] and re.search(rf"(?i)\b(?:in|many) {number['scale']}", prompt):
        return [value, Fraction(value, SCALES[number["scale"]])]
    return [value]
