"""The `exact_match` scorer."""

from collections.abc import Sequence

from gitbench.format.results import Score
from gitbench.format.scorings import ExactMatch, as_list
from gitbench.scorers.markup import plain
from gitbench.scorers.phrases import denied, fold, occurrences, phrase
from gitbench.scorers.scores import mark


def grade(scoring: ExactMatch, seen: str, prompt: str) -> Score:
    return mark(*match(plain(seen), as_list(scoring.answer), scoring.distractors))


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
