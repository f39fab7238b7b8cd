"""The lines of `results.jsonl`."""

from typing import Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from gitbench.format.model import Model
from gitbench.format.reply import Reply, ToolCall

Outcome = Literal["right", "wrong", "abstained", "empty"]


class Check(Model):
    """How a reply did on one of the checks that make up its score."""

    name: str = Field(description="The same for this check in every run.")
    score: float
    reason: str


class Score(Model):
    """How one reply scored, and why."""

    score: float = Field(description="In the scorer's own points.")
    extracted: str | None = Field(None, description="What was read as the reply's answer.")
    reason: str
    outcome: Outcome | None = Field(None, description="Calibration probes only.")
    checks: list[Check] = Field(default_factory=list, description="Where a rule has several.")


class Usage(Model):
    """What a result's calls took, in all. Tokens are null where the runner reports none."""

    input_tokens: int | None = Field(None, ge=0)
    output_tokens: int | None = Field(None, ge=0)
    seconds: float = Field(ge=0)
    ending: str | None = Field(None, description="The provider's word for how the last ended.")


class Result(Model):
    """One reply to one probe: its raw output, and a score or an error, never both."""

    id: str
    repeat: int = Field(0, ge=0)
    output: str | None = Field(None, description="The raw reply to the probe's prompt.")
    tool_calls: list[ToolCall] = Field(default_factory=list, description="Those of that reply.")
    earlier: list[str] = Field(
        default_factory=list, description="The replies before it, in a multi-turn probe."
    )
    score: float | None = None
    extracted: str | None = None
    reason: str | None = None
    outcome: Outcome | None = None
    checks: list[Check] = Field(default_factory=list)
    error: str | None = None
    truncated: bool = Field(False, description="A token limit cut the reply off.")
    refused: bool = Field(False, description="The output is the provider's refusal.")
    recorded: bool = Field(False, description="The reply was read from a recording.")
    usage: SkipJsonSchema[Usage | None] = None
    """Stored apart from the rest, since it differs in every run."""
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

    def replies(self) -> list[Reply]:
        """What a scorer sees of each turn. Empty where the model did not answer."""
        if self.output is None:
            return []
        last = Reply(
            self.output, truncated=self.truncated, refused=self.refused, tool_calls=self.tool_calls
        )
        return [*map(Reply, self.earlier), last]
