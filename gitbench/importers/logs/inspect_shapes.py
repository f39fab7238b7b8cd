"""The parts of Inspect's log that are read, under Inspect's own names."""

from typing import Any

from pydantic import Field

from gitbench.importers.logs.document import Shape


class Scorer(Shape):
    name: str
    score_name: str | None = None
    options: dict[str, Any] | None = None
    metrics: Any = None


class Dataset(Shape):
    sample_ids: list[str | int] | None = None


class Config(Shape):
    epochs: int | None = Field(None, ge=1)


class Spec(Shape):
    created: str | None = None
    model: str
    model_base_url: str | None = None
    model_args: Any = None
    model_generate_config: dict[str, Any] = Field(default_factory=dict)
    model_roles: dict[str, Any] | None = None
    dataset: Dataset = Field(default_factory=Dataset.model_construct)
    config: Config = Field(default_factory=Config.model_construct)
    scorers: list[Scorer] | None = None


class Plan(Shape):
    config: dict[str, Any] = Field(default_factory=dict)


class ReportedScore(Shape):
    name: str
    scorer: str
    metrics: dict[str, Any] = Field(default_factory=dict)


class Results(Shape):
    scores: list[ReportedScore] = Field(default_factory=list)


class Header(Shape):
    status: str = "started"
    eval: Spec
    plan: Plan = Field(default_factory=Plan.model_construct)
    results: Results | None = None
    samples: list[Any] | None = None


class Call(Shape):
    function: str
    arguments: Any = None


class Message(Shape):
    content: Any = None
    source: str | None = None
    tool_calls: list[Call] | None = None


class Choice(Shape):
    message: Message
    stop_reason: str | None = None


class Usage(Shape):
    input_tokens: int = 0
    output_tokens: int = 0
    input_tokens_cache_read: int | None = None
    input_tokens_cache_write: int | None = None

    @property
    def all_input_tokens(self) -> int:
        cached = (self.input_tokens_cache_read or 0) + (self.input_tokens_cache_write or 0)
        return self.input_tokens + cached


class Output(Shape):
    completion: str | None = None
    choices: list[Choice] = Field(default_factory=list)
    usage: Usage | None = None


class ScoreEdit(Shape):
    value: Any = None


class Score(Shape):
    value: Any = None
    history: list[ScoreEdit] | None = None


class EvalSample(Shape):
    id: str | int
    epoch: int = Field(ge=1)
    input: str | list[Any]
    choices: list[str] | None = None
    target: str | list[str] = ""
    metadata: dict[str, Any] | None = None
    messages: list[Message] = Field(default_factory=list)
    output: Output = Field(default_factory=Output.model_construct)
    scores: dict[str, Score] | None = None
    model_usage: dict[str, Usage] = Field(default_factory=dict)
    events: list[Any] | None = None
    working_time: float | None = None
    error: Any = None
    invalidation: Any = None
