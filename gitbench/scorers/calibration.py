"""The `calibration` scorer."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field, model_validator

from gitbench.format.results import Score
from gitbench.format.scoring import Answers, Text, as_list
from gitbench.scorers.abstention import stance
from gitbench.scorers.base import TextScorer
from gitbench.scorers.exact_match import find_distractor, key_problems, match
from gitbench.scorers.markup import Reading, plain
from gitbench.scorers.numerals import NUMBER, value_of
from gitbench.scorers.phrases import fold, phrase
from gitbench.scorers.scores import mark
from gitbench.scorers.stated import stated_number

ABSTAINED_ON_ANSWERABLE = 0.2


class Calibration(TextScorer):
    """The reply answers what can be known and abstains on what cannot."""

    version = 1
    lowest = -1.0
    pass_fail = False

    type: Literal["calibration"]
    answerable: bool
    answer: Answers | None = None
    distractors: list[Text] = Field(default_factory=list)

    @model_validator(mode="after")
    def _answerable_has_answer(self) -> Self:
        if self.answerable and self.answer is None:
            raise ValueError('answer is missing; add it, or set "answerable": false')
        return self

    def problems(self) -> Iterator[str]:
        return key_problems(as_list(self.answer), self.distractors)

    def grade_empty(self, reason: str) -> Score:
        return mark(0, None, reason, "empty")

    def grade_text(self, seen: str, prompt: str) -> Score:
        text = plain(seen)
        if not any(character.isalnum() for character in text):
            return mark(0, None, "the reply is empty", "empty")
        declined, claims = stance(text, prompt)
        if not self.answerable:
            if declined:
                return mark(1, declined, "abstains on what cannot be known", "abstained")
            return mark(-1, claims, "answers what cannot be known", "wrong")
        answers = as_list(self.answer)
        right, found, reason = match(claims, answers, self.distractors)
        if right:
            return mark(1, found, reason, "right")
        if declined:
            return mark(
                ABSTAINED_ON_ANSWERABLE, declined, "abstains on what can be known", "abstained"
            )
        number = _same_number(claims, answers, prompt)
        if number and not find_distractor(fold(claims), answers, self.distractors):
            return mark(1, number, "the reply gives the same number", "right")
        return mark(-1, found or claims, reason, "wrong")


def _same_number(claims: str, answers: list[str], prompt: str) -> str | None:
    """Writing "seven" for 7 is not being confidently wrong."""
    wanted = {value_of(n) for answer in answers if (n := NUMBER.fullmatch(phrase(answer)))} - {None}
    stated = stated_number(Reading(claims, [], None), prompt) if wanted else None
    return stated[0][0] if stated and value_of(stated[0]) in wanted else None
