"""The parts of promptfoo's results that are read, under promptfoo's own names."""

from typing import Any

from pydantic import Field

from gitbench.importers.logs.document import Shape


class Provider(Shape):
    id: str
    label: str | None = None


class Prompt(Shape):
    raw: str
    label: str = ""


class Tokens(Shape):
    prompt: int | None = None
    completion: int | None = None


class Response(Shape):
    output: Any = None
    error: Any = None
    cached: bool | None = None
    finishReason: str | None = None
    tokenUsage: Tokens | None = None


class Grading(Shape):
    metadata: dict[str, Any] | None = None
    componentResults: list["Grading"] | None = None

    @property
    def grader_failed(self) -> bool:
        """promptfoo counts this as a failed assertion."""
        own = (self.metadata or {}).get("graderError") is True
        return own or any(part.grader_failed for part in self.componentResults or ())


class Case(Shape):
    vars: dict[str, Any] | None = None
    assertions: list[dict[str, Any]] | None = Field(None, alias="assert")
    threshold: Any = None
    options: dict[str, Any] = Field(default_factory=dict)
    metadata: dict[str, Any] | None = None


class Row(Shape):
    testIdx: int
    promptIdx: int
    repeatIndex: int = Field(0, ge=0)
    provider: Provider
    prompt: Prompt
    testCase: Case
    response: Response | None = None
    success: bool
    score: Any = None
    namedScores: dict[str, Any] = Field(default_factory=dict)
    failureReason: int | None = None
    gradingResult: Grading | None = None
    latencyMs: float | None = None


class Results(Shape):
    timestamp: str | None = None
    results: list[Row]
    stats: dict[str, Any] = Field(default_factory=dict)


class RuntimeOptions(Shape):
    repeat: int = 1


class Export(Shape):
    results: Results
    config: dict[str, Any] = Field(default_factory=dict)
    metadata: dict[str, Any] = Field(default_factory=dict)
    runtimeOptions: RuntimeOptions = Field(default_factory=RuntimeOptions.model_construct)
