"""The lines of `results.jsonl`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from gitbench.format.model import Model
from gitbench.format.reply import Reply, ToolCall
from gitbench.format.spool import MAY_SPOOL, SpooledModel
from gitbench.text import one_line

Outcome = Literal["right", "wrong", "abstained", "empty"]

_UNSURE = "The reply failed, but may give the answer in a way that no rule reads."
_MOST_TOKENS = 10**12
"""A larger count is a server's fault, and no record could hold every such number."""


class Check(Model):
    """How a reply did on one of the checks that make up its score."""

    name: str = Field(description="The same for this check in every run.")
    score: float = Field(description="The score on this check.")
    reason: str = Field(description="Why, in words.")


class Score(Model):
    """How one reply scored, and why."""

    score: float = Field(description="In the scorer's own points.")
    extracted: str | None = Field(None, description="What was read as the reply's answer.")
    reason: str = Field(description="Why, in words.")
    outcome: Outcome | None = Field(None, description="Calibration probes only.")
    checks: list[Check] = Field(default_factory=list, description="Where a rule has several.")
    unsure: bool = Field(False, description=_UNSURE)


class Usage(Model):
    """What a result's calls took, in all. Tokens are null where the runner reports none."""

    input_tokens: int | None = Field(None, ge=0, description="Tokens sent.")
    output_tokens: int | None = Field(None, ge=0, description="Tokens received.")
    seconds: float = Field(ge=0, description="Time spent waiting for the model.")
    ending: str | None = Field(None, description="The provider's word for how the last ended.")

    @classmethod
    def of(cls, replies: Sequence[Reply]) -> "Usage":
        def total(counts: list[int | None]) -> int | None:
            known = [n for n in counts if type(n) is int and 0 <= n <= _MOST_TOKENS]
            return sum(known) if known else None

        ending = replies[-1].ending
        return cls(
            input_tokens=total([reply.input_tokens for reply in replies]),
            output_tokens=total([reply.output_tokens for reply in replies]),
            seconds=round(sum(reply.seconds for reply in replies), 4),
            ending=one_line(str(ending), 100) if ending else None,
        )


class Result(SpooledModel):
    """One reply to one probe: its raw output, and a score or an error, never both."""

    id: str = Field(description="The probe's ID.")
    repeat: int = Field(0, ge=0, description="Which repeat of the probe this is, from 0.")
    output: Annotated[str | None, MAY_SPOOL] = Field(
        None, description="The raw reply to the probe's prompt."
    )
    tool_calls: list[ToolCall] = Field(default_factory=list, description="Those of that reply.")
    earlier: list[str] = Field(
        default_factory=list, description="The replies before it, in a multi-turn probe."
    )
    score: float | None = Field(
        default=None, description="In the scorer's own points. Null if there is an error."
    )
    extracted: str | None = Field(default=None, description="What was read as the reply's answer.")
    reason: str | None = Field(default=None, description="Why it scored so, in words.")
    outcome: Outcome | None = Field(default=None, description="Calibration probes only.")
    checks: list[Check] = Field(
        default_factory=list, description="Each check's score, where a rule has several."
    )
    unsure: bool = Field(False, description=_UNSURE)
    error: str | None = Field(
        default=None, description="Why there is no score. An error never counts as one."
    )
    truncated: bool = Field(False, description="A token limit cut the reply off.")
    refused: bool = Field(False, description="The output is the provider's refusal.")
    recorded: bool = Field(False, description="The reply was read from a recording.")
    masked: bool = Field(False, description="A secret became `[secret]` after this was scored.")
    usage: SkipJsonSchema[Usage | None] = None
    """Stored apart from the rest, since it differs in every run."""
    rescored: Score | None = Field(
        None,
        description="In a comparison, this run's score for the registered reply. It is left out "
        "where a verifier would work out the score that the registration stores.",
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
        return [] if self.__dict__["output"] is None else replies_in(self.__dict__)

    def with_score(self, score: Score) -> "Result":
        return self.model_copy(update={**score.__dict__, "error": None})

    def as_score(self) -> Score | None:
        if self.score is None:
            return None
        fields = {name: getattr(self, name) for name in Score.model_fields}
        return Score.model_validate(fields | {"reason": self.reason or ""})


def replies_in(fields: Mapping[str, Any]) -> list[Reply]:
    """What a scorer sees of a result's fields, in a run and in a verifier alike."""
    last = Reply(
        str(fields["output"]),
        truncated=fields["truncated"],
        refused=fields["refused"],
        tool_calls=fields["tool_calls"],
    )
    return [*map(Reply, fields["earlier"]), last]


def as_rescored(registered: Sequence[Result], compared: Sequence[Result]) -> Sequence[Result]:
    """The registered results, with the scores that a comparison counted them at."""
    scores = {(r.id, r.repeat): r.rescored for r in compared if r.rescored}
    if not scores:
        return registered
    return [
        result.with_score(score)
        if result.output is not None and (score := scores.get((result.id, result.repeat)))
        else result
        for result in registered
    ]
