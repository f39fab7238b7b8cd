"""The `calibration` scorer."""

from gitbench.format.results import Score
from gitbench.format.scorings import Calibration, as_list
from gitbench.scorers.abstention import stance
from gitbench.scorers.exact_match import find_distractor, match
from gitbench.scorers.markup import Reading, plain
from gitbench.scorers.numerals import NUMBER, value_of
from gitbench.scorers.phrases import fold, phrase
from gitbench.scorers.scores import mark
from gitbench.scorers.stated import stated_number

ABSTAINED_ON_ANSWERABLE = 0.2


def grade(scoring: Calibration, seen: str, prompt: str) -> Score:
    text = plain(seen)
    if not any(character.isalnum() for character in text):
        return mark(0, None, "the reply is empty", "empty")
    declined, claims = stance(text, prompt)
    if not scoring.answerable:
        if declined:
            return mark(1, declined, "abstains on what cannot be known", "abstained")
        return mark(-1, claims, "answers what cannot be known", "wrong")
    answers = as_list(scoring.answer)
    right, found, reason = match(claims, answers, scoring.distractors)
    if right:
        return mark(1, found, reason, "right")
    if declined:
        return mark(ABSTAINED_ON_ANSWERABLE, declined, "abstains on what can be known", "abstained")
    number = _same_number(claims, answers, prompt)
    if number and not find_distractor(fold(claims), answers, scoring.distractors):
        return mark(1, number, "the reply gives the same number", "right")
    return mark(-1, found or claims, reason, "wrong")


def _same_number(claims: str, answers: list[str], prompt: str) -> str | None:
    """Writing "seven" for 7 is not being confidently wrong."""
    wanted = {value_of(n) for answer in answers if (n := NUMBER.fullmatch(phrase(answer)))} - {None}
    stated = stated_number(Reading(claims, [], None), prompt) if wanted else None
    return stated[0][0] if stated and value_of(stated[0]) in wanted else None
