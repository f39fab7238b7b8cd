"""The `choice` scorer."""

from typing import Literal, Self

from pydantic import Field, model_validator

from gitbench.format.results import Score
from gitbench.format.scoring import Text
from gitbench.scorers.base import TextScorer
from gitbench.scorers.reading.doubt import is_prose
from gitbench.scorers.reading.options.letter_mentions import contradicts_its_text
from gitbench.scorers.reading.options.letters import picked_letters
from gitbench.scorers.reading.packaging import own_turn
from gitbench.scorers.scores import mark


class Choice(TextScorer):
    """The reply picks the option with this letter, or exactly the options with these."""

    version = 6

    type: Literal["choice"]
    answer: str = Field(
        pattern="^([A-Za-z]|[A-Z]{2,26})$",
        description="The right option's letter, or several in order.",
    )
    choices: list[Text] = Field(
        default_factory=list,
        max_length=26,
        description="The options' texts, so that a reply can name one.",
    )

    @model_validator(mode="after")
    def _answer_is_listed(self) -> Self:
        if list(self.answer) != sorted(set(self.answer)):
            raise ValueError(f"answer is {self.answer}. Write a letter, or several in order")
        if self.choices and ord(self.answer[-1].upper()) - ord("A") >= len(self.choices):
            raise ValueError(f"answer is {self.answer}, but there are {len(self.choices)} choices")
        return self

    def grade_text(self, seen: str, prompt: str) -> Score:
        seen = own_turn(seen, prompt)
        letters, rule = picked_letters(seen, self.choices, prompt)
        if not letters:
            return mark(0, None, rule, unsure=is_prose(seen))
        answer = self.answer.upper()
        if len(letters) > 1 and len(answer) == 1:
            return mark(0, None, f"the reply picks several options: {letters}")
        right = letters == answer
        if right and len(answer) == 1 and contradicts_its_text(seen, answer, self.choices):
            return mark(0, None, f"the reply gives {answer} with the text of another option")
        return mark(right, letters, f"{rule}; {'is' if right else 'is not'} {answer}")
