"""One of the calls that a `tool_calls` rule asks for."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field, model_validator

from gitbench.format.chat import Tool
from gitbench.format.model import Model
from gitbench.format.probe import Probe
from gitbench.format.scoring import Text
from gitbench.scorers.base import Helpers
from gitbench.scorers.json_values import JsonReply, same_json, shown
from gitbench.scorers.nesting import ValueCheck
from gitbench.scorers.registry import SCORERS
from gitbench.text import listed

_NOT_OBJECTS = ("string", "number", "integer", "boolean", "array")


class ExpectedCall(Model):
    """With `arguments` or `ignore`, a call may have no argument that is not named here."""

    name: Text = Field(description="The tool.")
    arguments: dict[str, Any] | None = Field(None, description="Those with an exact value.")
    checks: dict[str, ValueCheck] = Field(
        default_factory=dict, description="Those that a scorer must give a full score."
    )
    ignore: list[str] = Field(default_factory=list, description="Those with any value, or none.")

    @model_validator(mode="after")
    def _names_each_argument_once(self) -> Self:
        exact = (self.arguments or {}).keys()
        for key in sorted(exact & self.checks.keys() | (exact | self.checks) & set(self.ignore)):
            raise ValueError(f"{key!r} is in two of arguments, checks and ignore. Keep one")
        return self

    def difference(self, given: dict[str, Any], probe: Probe, helpers: Helpers) -> str | None:
        """What is wrong with these arguments. Scorers run last, since one may cost a call."""
        exact = self.arguments or {}
        faults = [f"{key} is missing" for key in (*exact, *self.checks) if key not in given]
        for key, value in exact.items():
            if key in given and not same_json(given[key], value):
                faults.append(f"{key} is {shown(given[key])}, not {shown(value)}")
        if self.arguments is not None or self.ignore:
            others = given.keys() - {*exact, *self.checks, *self.ignore}
            faults += [f"{key}={shown(given[key])} is not expected" for key in sorted(others)]
        if faults:
            return " and ".join(faults)
        for key, check in self.checks.items():
            score = check.grade(JsonReply.of(given[key]), probe, helpers)
            if score.score < 1:
                return f"{key} is {shown(given[key])}: {score.reason}"
        return None

    def problems(self, tool: Tool) -> Iterator[str]:
        """What no call that follows the tool's own schema could pass, as `field: reason.`"""
        parameters = _object(tool["function"].get("parameters"))
        declared = _object(parameters.get("properties"))
        if parameters.get("additionalProperties") is False and declared:
            for field in ("arguments", "checks", "ignore"):
                for key in sorted(set(getattr(self, field) or ()) - declared.keys()):
                    yield (
                        f"{field}: {self.name} has no parameter {key!r}. "
                        f"Use one of {listed(list(declared))}."
                    )
        for key, value in (self.arguments or {}).items():
            is_scorer = _object(value).get("type") in tuple(SCORERS)
            if is_scorer and _object(declared.get(key)).get("type") in _NOT_OBJECTS:
                yield f'arguments.{key}: this is compared as a value. Move a scorer to "checks".'
        for key, check in self.checks.items():
            if check.uses("embedder"):
                yield f"checks.{key}: similarity hardly ever gives a full score. Use a judge."


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
