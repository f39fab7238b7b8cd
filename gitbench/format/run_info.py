"""How a measurement was made. These are the signer's claims: no verifier can recompute them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from gitbench.format.model import Model

CAP_NAMES = ("max_tokens", "max_completion_tokens", "max_output_tokens")

Time = Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$")]


class RunnerInfo(Model):
    """What may be published about a model or judge: no secret, no absolute path."""

    kind: Literal["cmd", "http", "python", "mcp", "recorded"] = Field(
        description="How it was reached."
    )
    name: str = Field(description="A command's leading plain words, a model, or a Python name.")
    url: str | None = Field(None, description="Scheme, host and port only.")
    parameters: dict[str, Any] = Field(
        default_factory=dict, description="The settings sent with each request."
    )
    system_prompt_sha256: str | None = Field(
        default=None, description="The hash of the run's system prompt, if it had one."
    )
    command_scrypt: str | None = Field(default=None, description="A hash of a judge's command.")
    files_scrypt: str | None = Field(
        default=None,
        description="A hash of a judge's code and named files. Empty if none; null in format 1.",
    )
    code_scrypt: str | None = Field(default=None, description="A hash of a Python judge.")
    api: str | None = Field(
        default=None,
        description="`responses`, `anthropic`, or `json` for a command. Null is chat, or text.",
    )
    headers: list[str] = Field(default_factory=list, description="Names only, in lower case.")
    client: str | None = Field(
        default=None, description="What an MCP host calls itself, where its model was measured."
    )


def with_plain_cap(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters with the length cap as `max_tokens`. Format 1 has the name that was sent."""
    return {("max_tokens" if name in CAP_NAMES else name): v for name, v in parameters.items()}


class Part(Model):
    """One checkpoint of a run. A resumed run has several."""

    started: Time = Field(description="When this stretch of the run started.")
    replies: int = Field(description="The replies that it collected.")


class Cost(Model):
    """Calls to the model under test. Tokens are null where the runner reports none."""

    calls: int = Field(description="Calls made.")
    input_tokens: int | None = Field(description="Tokens sent, in all.")
    output_tokens: int | None = Field(description="Tokens received, in all.")
    latency_median: float = Field(description="Seconds.")
    latency_p95: float = Field(description="The seconds within which 95% of calls ended.")


class Prices(Model):
    """What a model costs, in any one currency, for a million tokens."""

    input: float = Field(ge=0, description="For tokens sent.")
    output: float = Field(ge=0, description="For tokens received.")
