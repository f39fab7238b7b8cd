"""The `exact_match` scorer."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from gitbench.format.results import Score
from gitbench.format.scoring import Answers, Text, as_list
from gitbench.scorers.base import TextScorer
from gitbench.scorers.markup import plain
from gitbench.scorers.phrases import denied, fold, occurrences, phrase
from gitbench.scorers.scores import mark


class ExactMatch(TextScorer):
    """The reply holds the answer as whole words, not negated, and no distractor."""

    version = 1

    type: Literal["exact_match"]
    answer: Answers
    distractors: list[Text] = Field(default_factory=list)

    def problems(self) -> Iterator[str]:
        return key_problems(as_list(self.answer), self.distractors)

    def grade_text(self, seen: str, prompt: str) -> Score:
        return mark(*match(plain(seen), as_list(self.answer), self.distractors))


def match(
    text: str, answers: Sequence[str], distractors: Sequence[str]
) -> tuple[bool, str | None, str]:
    """Whether plain text gives one of the answers, the phrase that decided it, and why."""
    folded = fold(text)
    if distractor := find_distractor(folded, answers, distractors):
        return False, distractor, "the reply holds a distractor"
    negated = None
    for answer in answers:
        for start, end in occurrences(folded, phrase(answer)):
            if not denied(folded, start, end):
                return True, answer, "the reply holds the answer"
            negated = answer
    if negated:
        return False, negated, "the reply denies the answer"
    return False, None, "the answer is not in the reply"


def find_distractor(folded: str, answers: Sequence[str], distractors: Sequence[str]) -> str | None:
    """The first distractor present, other than inside an answer, as York is in New York."""
    for distractor in distractors:
        wanted, rest = phrase(distractor), folded
        if wanted not in folded:
            continue
        for answer in map(phrase, answers):
            if wanted in answer and wanted != answer:
                rest = rest.replace(answer, "\0")
        if any(occurrences(rest, wanted)):
            return distractor
    return None


def key_problems(answers: Sequence[str], distractors: Sequence[str]) -> Iterator[str]:
    """The answers and distractors that no reply could match as they are meant to."""
    phrases = {phrase(answer): answer for answer in answers}
    if "" in phrases:
        yield f"scoring.answer: {phrases['']!r} is only markup. Use the regex scorer for it."
    for distractor in distractors:
        if not phrase(distractor):
            yield f"scoring.distractors: {distractor!r} is only markup. Remove it."
        elif phrase(distractor) in phrases:
            yield f"scoring.distractors: {distractor!r} is also an answer. Remove one of them."
