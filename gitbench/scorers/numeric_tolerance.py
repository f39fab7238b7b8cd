"""The `numeric_tolerance` scorer."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gitbench.format.results import Score
from gitbench.format.scoring import Text
from gitbench.scorers.arcaeon import ArcaeonScorer, unquoted
from gitbench.scorers.reading.patterns import pattern

NAMES_PRECISION = pattern(
    r"\b(?:round(?:ed)? (?:to|your|it)|nearest|decimal|places|significant)", re.IGNORECASE
)

_Tolerance = Annotated[int, Field(ge=0)] | Annotated[float, Field(ge=0)]


class NumericTolerance(ArcaeonScorer):
    """The number that the reply gives as its answer is within `tolerance` of `answer`."""

    version = 6

    type: Literal["numeric_tolerance"]
    answer: Annotated[int | float, BeforeValidator(unquoted)] = Field(
        description="The right number."
    )
    tolerance: Annotated[_Tolerance, BeforeValidator(unquoted)] = Field(
        0, description="How far from `answer` a reply may be, edges included."
    )
    decimals: int | None = Field(
        None, ge=-400, le=400, description="The decimal places that `answer` was rounded to."
    )
    unit: Text | None = Field(None, description="The unit of `answer`, such as `km` or `%`.")

    def grade_text(self, seen: str, prompt: str) -> Score:
        # Its patterns are slow to compile, and a run's first call does not need them.
        from gitbench.scorers.number_grading import grade_number

        return grade_number(self, seen, prompt)
