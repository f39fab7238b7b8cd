"""The `exact_match` scorer."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from pydantic import Field

from gitbench.format.results import Score
from gitbench.format.scoring import Answers, Text, as_list
from gitbench.scorers.arcaeon import ArcaeonScorer, Distractors
from gitbench.scorers.reading.doubt import is_prose
from gitbench.scorers.reading.mentions.answering_sentence import answering_text
from gitbench.scorers.reading.options.label_mentions import YES_NO
from gitbench.scorers.reading.options.labels import TRUTH, meaning, picked_label
from gitbench.scorers.reading.packaging import own_turn
from gitbench.scorers.reading.passages import HEDGES, hedges, paragraphs_with, skeleton, stated_text
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.phrases import (
    ADDRESS,
    denied,
    fold,
    is_formula,
    may_occur,
    occurrences,
    phrase,
)
from gitbench.scorers.reading.stated import Statement
from gitbench.scorers.scores import mark

_MAY_BE_PACKAGING = pattern(
    r"[/\[]|(?i:\b(?:you|me|i|help\w*|else|question|sure|certainly|luck)\b)"
)


class ExactMatch(ArcaeonScorer):
    """The reply gives the answer as whole words, not negated, and no distractor."""

    version = 6

    type: Literal["exact_match"]
    answer: Answers = Field(description="The answer, or a list of accepted ones.")
    distractors: Distractors = Field(
        default_factory=list, description="Phrases that fail a reply, even beside the answer."
    )
    labels: list[Text] = Field(
        default_factory=list, description="Every label that a reply may give. It must pick one."
    )

    def problems(self) -> Iterator[str]:
        yield from key_problems(as_list(self.answer), self.distractors)
        if self.labels:
            known = {meaning(label, self.labels) for label in self.labels}
            for answer in as_list(self.answer):
                if meaning(answer, self.labels) not in known:
                    yield f"scoring.labels: the answer {answer!r} is not among them. Add it."
            if self.distractors:
                yield "scoring.distractors: a probe with labels takes none. Make them labels."

    def grade_text(self, seen: str, prompt: str) -> Score:
        answers = as_list(self.answer)
        turn = own_turn(seen, prompt)
        if self.labels:
            return match_label(turn, answers, self.labels, prompt)
        if turn and turn != seen and _is_about_packaging(seen, turn, [*answers, *self.distractors]):
            return mark(*_look(seen, None, answers, self.distractors))
        # A task may be to copy the prompt, and then an echo is all that there is to read.
        return match(turn or seen, answers, self.distractors, prompt)


def _is_about_packaging(seen: str, turn: str, keys: Sequence[str]) -> bool:
    """Whether a key is a courtesy, a citation or a link that only the whole reply has."""
    wanted = [key.lower() for key in keys if _MAY_BE_PACKAGING.search(key)]
    return any(key in seen.lower() and key not in turn.lower() for key in wanted)


def match(seen: str, answers: Sequence[str], distractors: Sequence[str], prompt: str) -> Score:
    """Look in the stated answer, or in the whole reply if it states none."""
    if is_yes_or_no(answers) and all(phrase(other) in TRUTH for other in distractors):
        return match_label(seen, answers, YES_NO, prompt)
    if not distractors and (bare := bare_answer(seen, answers)):
        return mark(1, bare, "the reply is the answer")
    stated = stated_text(seen, answers, prompt)
    if hedges(seen, stated, answers):
        return mark(0, None, HEDGES)

    def search(text: str) -> str | None:
        is_given, answer, _ = _look(text, None, answers, ())
        return answer if is_given else None

    right, found, reason = _look(seen, stated, answers, distractors)
    text = stated.text if stated else seen
    if right and found and (answering := answering_text(text, answers, prompt, search, found)):
        right, found, reason = _look(seen, answering, answers, distractors)
        return mark(right, found, reason, unsure=not right and is_prose(text, answers))
    return mark(right, found, reason)


def _look(
    seen: str, stated: Statement | None, answers: Sequence[str], distractors: Sequence[str]
) -> tuple[bool, str | None, str]:
    """Whether the reply gives an answer, the phrase that decided it, and why."""
    keys = (*answers, *distractors)
    text = stated.text if stated else seen
    if "](" in text and any(map(ADDRESS.fullmatch, keys)):
        text = text.replace("](", "] (")  # A link's target is then part of the text.
    paragraphs = paragraphs_with(text, lambda bare: any(_anchor(key) in bare for key in keys))
    given = negated = None
    for folded in map(fold, paragraphs):
        if distractors and (distractor := find_distractor(folded, answers, distractors)):
            return False, distractor, "the reply holds a distractor"
        for answer in answers:
            if not may_occur(folded, wanted := phrase(answer)):
                continue
            for start, end in occurrences(folded, wanted):
                if not denied(folded, start, end):
                    given = given or answer
                    break
                negated = answer
            if given:
                break
        if given and not distractors:
            break
    if given:
        return True, given, stated.how if stated else "the reply holds the answer"
    if negated:
        return False, negated, "the reply denies the answer"
    if stated:
        return False, stated.text, f"something else is {stated.how}"
    return False, None, "the answer is not in the reply"


def bare_answer(seen: str, answers: Sequence[str]) -> str | None:
    """The answer that is all of the reply, but for a full stop or bold. Many replies are."""
    bare = seen.removesuffix(".")
    if bare.startswith("**") and bare.endswith("**"):
        bare = bare[2:-2]
    return bare if bare in answers else None


def is_yes_or_no(answers: Sequence[str]) -> bool:
    return phrase(answers[0]) in TRUTH and all(phrase(answer) in TRUTH for answer in answers)


def match_label(seen: str, answers: Sequence[str], labels: Sequence[str], prompt: str) -> Score:
    label, rule = picked_label(seen, labels, prompt)
    if not label:
        return mark(0, None, rule, unsure=is_prose(seen, labels))
    right = any(meaning(answer, labels) == label for answer in answers)
    return mark(right, label, f"{rule}; {'is' if right else 'is not'} {answers[0]}")


def find_distractor(folded: str, answers: Sequence[str], distractors: Sequence[str]) -> str | None:
    """The first distractor present, other than inside an answer, as York is in New York."""
    for distractor in distractors:
        wanted, rest = phrase(distractor), folded
        if not any(occurrences(folded, wanted)):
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
    for answer in answers:
        if not phrase(answer).strip("`"):
            yield f"scoring.answer: {answer!r} is only markup. Use the regex scorer for it."
    for distractor in distractors:
        if not phrase(distractor).strip("`"):
            yield f"scoring.distractors: {distractor!r} is only markup. Remove it."
        elif phrase(distractor) in phrases:
            yield f"scoring.distractors: {distractor!r} is also an answer. Remove one of them."


@lru_cache(maxsize=4096)
def _anchor(key: str) -> str:
    """A piece of a key that no markup is likely to split: its longest run of letters or digits."""
    wanted = phrase(key)
    runs = [] if is_formula(wanted) else re.findall(r"[^\W\d_π]+|\d+", skeleton(wanted))
    return max(runs, key=len, default="")
