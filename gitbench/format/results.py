"""The lines of `results.jsonl`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from gitbench.format.model import Model

Outcome = Literal["right", "wrong", "abstained", "empty"]


class Score(Model):
    """How one reply scored, and why."""

    score: float = Field(description="In the scorer's own points.")
    extracted: str | None = Field(None, description="What was read as the reply's answer.")
    reason: str
    outcome: Outcome | None = Field(None, description="Calibration probes only.")


class Result(Model):
    """One reply to one probe: its raw output, and a score or an error, never both."""

    id: str
    repeat: int = Field(0, ge=0)
    output: str | None = Field(None, description="The raw reply to the probe's prompt.")
    earlier: list[str] = Field(
        default_factory=list, description="The replies before it, in a multi-turn probe."
    )
    score: float | None = None
    extracted: str | None = None
    reason: str | None = None
    outcome: Outcome | None = None
    error: str | None = None
    truncated: bool = Field(False, description="A token limit cut the reply off.")
    refused: bool = Field(False, description="The output is the provider's refusal.")
    rejudged: Score | None = Field(
        None, description="In a comparison, this run's judge on the registered reply."
    )

    @model_validator(mode="after")
    def _score_or_error(self) -> Self:
        if (self.score is None) == (self.error is None):
            raise ValueError("a result holds exactly one of score and error")
        if self.score is not None and self.output is None:
            raise ValueError("a scored result holds its output")
        return self
