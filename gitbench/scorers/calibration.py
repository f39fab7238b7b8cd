"""The `calibration` scorer."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from gitbench.format.model import Model
from gitbench.format.results import Outcome, Score
from gitbench.format.scoring import Answers, as_list
from gitbench.scorers.arcaeon import ArcaeonScorer, Distractors, unquoted
from gitbench.scorers.exact_match import bare_answer, key_problems, match
from gitbench.scorers.numeric_tolerance import NumericTolerance
from gitbench.scorers.reading.abstaining.declining import could_decline
from gitbench.scorers.reading.abstaining.stance import stance
from gitbench.scorers.reading.doubt import is_prose
from gitbench.scorers.reading.excerpts import first_sentence
from gitbench.scorers.reading.markup import lowered
from gitbench.scorers.reading.numbers.asked import Asked
from gitbench.scorers.reading.numbers.money import SIGNS
from gitbench.scorers.reading.numbers.numerals import NUMBER, value_of
from gitbench.scorers.reading.packaging import own_turn
from gitbench.scorers.reading.phrases import phrase
from gitbench.scorers.scores import mark

_Number = Annotated[int | float, BeforeValidator(unquoted)]


class Points(Model):
    """What each outcome earns."""

    correct: _Number = Field(1, description="For the right answer.")
    wrong: _Number = Field(-1, description="For any other answer.")
    idk_answerable: _Number = Field(0.2, description="For abstaining on what can be known.")
    idk_unanswerable: _Number = Field(1, description="For abstaining on what cannot.")

    def score(self, points: float) -> float:
        """Scores run from -1 to 1, so larger points are all scaled down alike."""
        every = (self.correct, self.wrong, self.idk_answerable, self.idk_unanswerable)
        return points / max(1, *map(abs, every))


_USUAL = Points.model_construct()


class Calibration(ArcaeonScorer):
    """The reply answers what can be known and abstains on what cannot."""

    version = 6
    lowest = -1.0
    pass_fail = False

    type: Literal["calibration"]
    answerable: bool = Field(description="Whether the answer can be known.")
    answer: Annotated[
        Answers | None, BeforeValidator(lambda value: None if value == "" else value)
    ] = Field(None, description="The answer, or a list of accepted ones.")
    distractors: Distractors = Field(
        default_factory=list, description="Phrases that fail a reply, even beside the answer."
    )
    points: Points | None = Field(None, description="What each outcome earns, if not the usual.")

    @model_validator(mode="after")
    def _answerable_has_answer(self) -> Self:
        if self.answerable and self.answer is None:
            raise ValueError('answer is missing; add it, or set "answerable": false')
        return self

    def problems(self) -> Iterator[str]:
        return key_problems(as_list(self.answer), self.distractors)

    def grade_empty(self, reason: str) -> Score:
        """Nothing, unless that is less than a wrong answer earns or more than abstaining does."""
        points = self.points or _USUAL
        abstaining = points.idk_answerable if self.answerable else points.idk_unanswerable
        return self._mark(min(max(points.wrong, 0), abstaining), None, reason, "empty")

    def grade_text(self, seen: str, prompt: str) -> Score:
        if not seen[0].isalnum() and not re.search(r"[^\W_]", seen):
            return self.grade_empty("the reply is empty")
        points = self.points or _USUAL
        answers = as_list(self.answer)
        if self.answerable and not self.distractors and (bare := bare_answer(seen, answers)):
            return self._mark(points.correct, bare, "the reply is the answer", "right")
        seen, asked = own_turn(seen, prompt) or seen, Asked(prompt)
        declined, claims = stance(seen, asked)
        if not self.answerable:
            if declined:
                reason = "abstains on what cannot be known"
                return self._mark(points.idk_unanswerable, declined, reason, "abstained")
            may_decline = could_decline(lowered(first_sentence(seen))) and is_prose(claims)
            reason = "answers what cannot be known"
            return self._mark(points.wrong, claims, reason, "wrong", may_decline)
        given = match(claims, answers, self.distractors, prompt)
        right = given.score == 1
        if given.extracted not in self.distractors and (rules := _as_numbers(answers)):
            scores = [rule.grade_text(claims, prompt) for rule in rules]
            given = max(scores, key=lambda each: each.score)
            right = given.score == 1 and not declined
        if right:
            return self._mark(points.correct, given.extracted, given.reason, "right")
        if declined:
            reason = "abstains on what can be known"
            return self._mark(points.idk_answerable, declined, reason, "abstained")
        found = given.extracted or claims
        return self._mark(points.wrong, found, given.reason, "wrong", given.unsure)

    def _mark(
        self,
        points: float,
        extracted: str | None,
        reason: str,
        outcome: Outcome,
        unsure: bool = False,
    ) -> Score:
        scaled = self.points.score(points) if self.points else points
        return mark(scaled, extracted, reason, outcome, unsure=unsure)


def _as_numbers(answers: list[str]) -> list[NumericTolerance]:
    """A rule for each answer, if all are numbers. 007 is a code, and no number."""
    rules = []
    for answer in map(phrase, answers):
        number = NUMBER.fullmatch(answer.lstrip(SIGNS))
        value = value_of(number) if number and not re.match(r"0\d", answer) else None
        if value is None or not -1e300 < value < 1e300:
            return []
        exact = int(value) if value.denominator == 1 else float(value)
        rules.append(
            NumericTolerance.model_validate({"type": "numeric_tolerance", "answer": exact})
        )
    return rules
