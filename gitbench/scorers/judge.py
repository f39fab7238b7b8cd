"""The `judge` scorer."""

from functools import cached_property
from typing import Literal, Self

from pydantic import Field, model_validator

from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.format.scoring import Answers, Text, as_list
from gitbench.scorers.base import Helpers, Scorer, why_no_text
from gitbench.scorers.judging import Form, ask_judge, question_parts, reply_parts
from gitbench.scorers.reading.patterns import pattern
from gitbench.scorers.reading.questions import question_of
from gitbench.scorers.registry import parse_scoring
from gitbench.scorers.scores import mark
from gitbench.scorers.terminal_output import visible

_FIGURE_OR_LETTER = pattern(r"\d+|\b[A-H]\b")
_FORM = Form("The question and the reply", "pass", (True, False))
_GIVES_THE_ANSWER = """\
The reply's own final answer means the same as {which} below. Other wording, another language \
and more detail are fine. A reply fails if it contradicts the correct answer, leaves out an \
essential part of it, offers several answers without choosing one, or declines to answer. Rely \
on the correct answer, not on what you know.
{answers}"""


class Judged(Scorer):
    """An outside model passes or fails the reply against a rubric, an answer, or both."""

    version = 6
    needs = "judge"

    type: Literal["judge"]
    rubric: Text | None = Field(default=None, description="What a reply must do, in words.")
    answer: Answers | None = Field(
        default=None, description="The right answer, or a list of them. A paraphrase passes."
    )

    @model_validator(mode="after")
    def _has_a_standard(self) -> Self:
        if self.rubric is None and self.answer is None:
            raise ValueError("a judge needs a rubric, an answer, or both. Add one")
        return self

    def missing_helper(self, probe: Probe, helpers: Helpers) -> str | None:
        return helpers.missing_judge()

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        seen = visible(reply.text)
        if not seen and not reply.tool_calls:
            return mark(0, None, why_no_text(reply))
        if self.rubric is None and not reply.refused:
            by_rules = self._short_answer.grade(reply, probe, helpers)
            if by_rules.score == 1 and not self._has_rivals(seen, probe.question):
                return mark(1, by_rules.extracted, f"{by_rules.reason}, so no judge was asked")
        passed, reason = ask_judge(
            helpers.require_judge(),
            _FORM,
            f"Decide whether an assistant's reply meets a rubric.\n\nRubric:\n{self._standard()}",
            question_parts(probe) | reply_parts("REPLY", seen, reply.tool_calls, bool(probe.tools)),
            "Does the reply meet the rubric?",
            worst=False,
        )
        return mark(passed is True, "pass" if passed else "fail", reason)

    def _has_rivals(self, seen: str, prompt: str) -> bool:
        """Rules for words find the 49 of "It is 43, and Austria's is 49", and likewise a letter."""
        keys = set(_FIGURE_OR_LETTER.findall(" ".join(as_list(self.answer))))
        if not keys:
            return False
        known = keys.union(_FIGURE_OR_LETTER.findall(question_of(prompt)))
        return not known.issuperset(_FIGURE_OR_LETTER.findall(seen))

    @cached_property
    def _short_answer(self) -> Scorer:
        return parse_scoring({"type": "short_answer", "answer": self.answer})

    def _standard(self) -> str:
        answers = as_list(self.answer)
        if not answers:
            return self.rubric or ""
        gives = _GIVES_THE_ANSWER.format(
            which="the correct answer" if len(answers) == 1 else "any one of the correct answers",
            answers="\n".join(f"Correct answer: {answer}" for answer in answers),
        )
        if self.rubric is None:
            return gives
        return f"Both of these must hold.\n1. {self.rubric}\n2. {gives}"
