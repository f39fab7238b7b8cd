"""The `scoring` object of a probe, one model for each scorer."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gitbench.format.model import Model


def _spell_numbers(value: Any) -> Any:
    """People write `"answer": 42` where text is meant."""
    if type(value) is list:
        return [_spell_numbers(item) for item in value]
    return str(value) if type(value) in (int, float) else value


def _not_blank(value: str | list[str]) -> str | list[str]:
    if not value or not all(text.strip() for text in as_list(value)):
        raise ValueError("must not be empty")
    return value


def as_list(answer: str | list[str] | None) -> list[str]:
    """The accepted spellings of an answer."""
    return [answer] if isinstance(answer, str) else answer or []


Text = Annotated[str, BeforeValidator(_spell_numbers), AfterValidator(_not_blank)]
Answers = Annotated[str | list[str], BeforeValidator(_spell_numbers), AfterValidator(_not_blank)]


class _Scoring(Model):
    lowest: ClassVar[float] = 0.0
    """The worst score. The best is always 1."""
    trusted: ClassVar[bool] = False
    """The score comes from an outside model, so a verifier cannot recompute it."""
    pass_fail: ClassVar[bool] = True


class ExactMatch(_Scoring):
    """The reply holds the answer as whole words, not negated, and no distractor."""

    type: Literal["exact_match"]
    answer: Answers
    distractors: list[Text] = Field(default_factory=list)


class ShortAnswer(_Scoring):
    """The reply gives the answer to a factual question, in any usual wording."""

    type: Literal["short_answer"]
    answer: Answers


class NumericTolerance(_Scoring):
    """The number that the reply gives as its answer is within `tolerance` of `answer`."""

    type: Literal["numeric_tolerance"]
    answer: int | float
    tolerance: Annotated[int, Field(ge=0)] | Annotated[float, Field(ge=0)] = 0


class Choice(_Scoring):
    """The reply picks the option with this letter."""

    type: Literal["choice"]
    answer: str = Field(pattern="^[A-Za-z]$")
    choices: list[Text] = Field(default_factory=list, max_length=26)

    @model_validator(mode="after")
    def _answer_is_listed(self) -> Self:
        if self.choices and ord(self.answer.upper()) - ord("A") >= len(self.choices):
            raise ValueError(f"answer is {self.answer}, but there are {len(self.choices)} choices")
        return self


class Calibration(_Scoring):
    """The reply answers what can be known and abstains on what cannot."""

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


class Regex(_Scoring):
    """The RE2 pattern matches somewhere in the reply."""

    type: Literal["regex"]
    pattern: str = Field(min_length=1)


class JsonSchema(_Scoring):
    """The reply is JSON that the schema accepts."""

    type: Literal["json_schema"]
    schema_: dict[str, Any] = Field(alias="schema")


class Judged(_Scoring):
    """An outside model passes or fails the reply against the rubric."""

    trusted = True

    type: Literal["judge"]
    rubric: Text


class Similarity(_Scoring):
    """Cosine similarity to `reference`, or to the system prompt where there is none."""

    trusted = True
    pass_fail = False

    type: Literal["similarity"]
    reference: Text | None = None


Scoring = Annotated[
    ExactMatch
    | ShortAnswer
    | NumericTolerance
    | Choice
    | Calibration
    | Regex
    | JsonSchema
    | Judged
    | Similarity,
    Field(discriminator="type"),
]
