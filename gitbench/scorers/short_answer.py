"""The `short_answer` scorer."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from gitbench.format.results import Score
from gitbench.format.scoring import Answers, as_list
from gitbench.scorers.base import TextScorer
from gitbench.scorers.exact_match import bare_answer, is_yes_or_no, key_problems, match, match_label
from gitbench.scorers.reading.doubt import may_reword, opens_by_declining
from gitbench.scorers.reading.mentions.answering_sentence import answering_text
from gitbench.scorers.reading.options.label_mentions import YES_NO
from gitbench.scorers.reading.packaging import own_turn
from gitbench.scorers.reading.passages import HEDGES, hedges, stated_text
from gitbench.scorers.reading.words.answer_search import find_answer
from gitbench.scorers.reading.words.editing import makes_edit, texts_to_edit
from gitbench.scorers.reading.words.initials import other_forms
from gitbench.scorers.reading.words.wordings import whole_wording
from gitbench.scorers.scores import mark


class ShortAnswer(TextScorer):
    """The reply gives the answer to a factual question, in any usual wording."""

    version = 6

    type: Literal["short_answer"]
    answer: Answers = Field(description="The answer, or a list of accepted ones.")

    def problems(self) -> Iterator[str]:
        return key_problems(as_list(self.answer), [])

    def grade_text(self, seen: str, prompt: str) -> Score:
        seen, answers = own_turn(seen, prompt), as_list(self.answer)
        if is_yes_or_no(answers):
            return match_label(seen, answers, YES_NO, prompt)
        if verdicts := [answer for answer in answers if is_yes_or_no([answer])]:
            if (picked := match_label(seen, verdicts, YES_NO, prompt)).extracted:
                return picked
            answers = [answer for answer in answers if answer not in verdicts]
        if bare := bare_answer(seen, answers):
            return mark(1, bare, f"gives {bare!r}")
        answers = [*answers, *other_forms(seen, answers, prompt)]
        stated = stated_text(seen, answers, prompt)
        if hedges(seen, stated, answers):
            return mark(0, None, HEDGES)

        def search(text: str) -> str | None:
            return find_answer(text, answers, prompt)[0]

        text = stated.text if stated else seen
        found, reason = find_answer(text, answers, prompt)
        is_named = found is not None
        if found and (answering := answering_text(text, answers, prompt, search, found)):
            stated = answering
            found, reason = find_answer(stated.text, answers, prompt)
        if found:
            # Where the prompt's own text would pass, the wording is what the task is about.
            for source in texts_to_edit(prompt, answers):
                passes = find_answer(source, answers, "")[0]
                if passes and not makes_edit(seen, source, answers):
                    return mark(
                        0, found, "the reply does not make the change that the answer makes"
                    )
            return mark(1, found, reason)
        literal = [answer for answer in answers if not whole_wording(answer).terms]
        if literal and (as_written := match(seen, literal, [], prompt)).score == 1:
            return as_written
        unsure = (is_named or may_reword(text, answers, prompt)) and not opens_by_declining(text)
        if stated:
            return mark(0, stated.text, reason or f"something else is {stated.how}", unsure=unsure)
        return mark(0, None, reason or "the answer is not in the reply", unsure=unsure)
