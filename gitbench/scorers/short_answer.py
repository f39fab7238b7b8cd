"""The `short_answer` scorer."""

from collections.abc import Iterator
from typing import Literal

from gitbench.format.results import Score
from gitbench.format.scoring import Answers, as_list
from gitbench.scorers.base import TextScorer
from gitbench.scorers.exact_match import is_yes_or_no, key_problems, match, match_label
from gitbench.scorers.reading.excerpts import without_echo
from gitbench.scorers.reading.labels import YES_NO
from gitbench.scorers.reading.passages import HEDGES, hedges, paragraphs_with, stated_text
from gitbench.scorers.reading.term_search import Question, Words
from gitbench.scorers.reading.wordings import wordings
from gitbench.scorers.scores import mark


class ShortAnswer(TextScorer):
    """The reply gives the answer to a factual question, in any usual wording."""

    version = 2

    type: Literal["short_answer"]
    answer: Answers

    def problems(self) -> Iterator[str]:
        return key_problems(as_list(self.answer), [])

    def grade_text(self, seen: str, prompt: str) -> Score:
        seen, answers = without_echo(seen, prompt), as_list(self.answer)
        if is_yes_or_no(answers):
            return mark(*match_label(seen, answers, YES_NO))
        if literal := [answer for answer in answers if not wordings(answer)]:
            right, found, reason = match(seen, literal, [], prompt)
            if right or len(literal) == len(answers):
                return mark(right, found, reason)
        stated = stated_text(seen, answers, prompt)
        if hedges(stated, answers):
            return mark(0, None, HEDGES)
        question = Question(prompt)
        forms = [(answer, form) for answer in answers for form in question.usable(answer)]
        reason = f"something else is {stated.how}" if stated else "the answer is not in the reply"
        text = stated.text if stated else seen
        for paragraph in paragraphs_with(
            text, lambda bare: any(f.may_be_in(bare) for _, f in forms)
        ):
            words = Words(paragraph, question, alone=len(text) < 200)
            for answer, form in forms:
                found, objection = words.find(form, wordings(answer)[0])
                if found:
                    return mark(1, found, f"gives {form.part}{answer!r}")
                reason = objection or reason
        return mark(0, stated.text if stated else None, reason)
