"""What a model said, whoever served it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from gitbench import jsonio
from gitbench.format.model import Model


class ToolCall(Model):
    """A call that a model asked for. Its ID is left out, as it differs in every run."""

    name: str = Field(description="The tool's name.")
    arguments: dict[str, Any] | str = Field(
        description="An object; or the model's own text, where that was no JSON object."
    )

    def __str__(self) -> str:
        if isinstance(self.arguments, str):
            return f"{self.name}(malformed: {self.arguments})"
        pairs = (f"{name}={jsonio.dumps(value)}" for name, value in self.arguments.items())
        return f"{self.name}({', '.join(pairs)})"


@dataclass(frozen=True)
class Reply:
    """One turn of a model. Its text may be empty, as when it only calls tools."""

    text: str = ""
    served_model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    truncated: bool = False
    """A token limit cut it off."""
    refused: bool = False
    """The provider refused, and `text` is its refusal."""
    seconds: float = 0.0
    tool_calls: Sequence[ToolCall] = ()
    ending: str | None = None
    """The provider's own word for how it ended, such as `stop`."""
    recorded: bool = False
    """It was read from a recording, and not asked for now."""
