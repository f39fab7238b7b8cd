"""The `json_field` scorer."""

import re
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from gitbench.format.probe import Probe
from gitbench.format.reply import Reply
from gitbench.format.results import Score
from gitbench.scorers.base import Helpers, Scorer
from gitbench.scorers.json_values import JsonReply, json_in, same_json, shown
from gitbench.scorers.nesting import NestingScorer, ValueCheck, points
from gitbench.scorers.scores import mark

_ABSENT = ...  # None is JSON's null, which is a value.
_INDEX = re.compile(r"-?[0-9]{1,9}")


class JsonField(NestingScorer):
    """A field of the reply's JSON has this value, or passes this check."""

    version = 2

    type: Literal["json_field"]
    path: str | list[str | int] = Field(
        description="Such as `items.0.id`, or the same as a list. `$` is all of the JSON."
    )
    value: Any = Field(
        default_factory=lambda: _ABSENT,
        exclude_if=lambda value: value is _ABSENT,
        description="The JSON value that the field must have.",
    )
    check: ValueCheck | None = Field(
        None, description="A rule that the field must pass, in place of `value`."
    )
    whole: bool = Field(False, description="No prose or code fence may surround the JSON.")

    @model_validator(mode="after")
    def _has_one_demand(self) -> Self:
        if (self.value is _ABSENT) == (self.check is None):
            raise ValueError("json_field takes either a value or a check. Give exactly one")
        if isinstance(self.path, str) and "" in self._steps:
            raise ValueError("path has an empty step. Write it like items.0.id, or as a list")
        return self

    def inner(self) -> dict[str, Scorer]:
        return {} if self.check is None else {"check": self.check}

    def check_name(self) -> str:
        demand = f"= {shown(self.value)}" if self.check is None else self.check.check_name()
        return f"json_field {self._place} {demand}"

    def grade(self, reply: Reply, probe: Probe, helpers: Helpers) -> Score:
        found = json_in(reply, self.whole)
        if isinstance(found, str):
            return mark(0, None, found)
        value = found.value
        for step in self._steps:
            value = _child(value, step)
        if value is _ABSENT:
            return mark(0, found.text, f"the JSON has no field {self._place}")
        written = shown(value)
        if self.check is not None:
            inner = self.check.grade(JsonReply.of(value), probe, helpers)
            reason = f"{self._place} is {written}: {inner.reason}"
            return mark(points(inner), written, reason, unsure=inner.unsure)
        if same_json(value, self.value):
            return mark(1, written, f"{self._place} is {written}")
        return mark(0, written, f"{self._place} is {written}, not {shown(self.value)}")

    @cached_property
    def _steps(self) -> list[str]:
        if isinstance(self.path, list):
            return list(map(str, self.path))
        steps = re.sub(rf"\[({_INDEX.pattern})\]", r".\1", self.path).removeprefix(".").split(".")
        return steps[1:] if steps[0] == "$" else steps

    @cached_property
    def _place(self) -> str:
        return ".".join(self._steps) or "$"


def _child(value: Any, step: str) -> Any:
    if isinstance(value, dict):
        return value.get(step, _ABSENT)
    if isinstance(value, list) and _INDEX.fullmatch(step) and -len(value) <= int(step) < len(value):
        return value[int(step)]
    return _ABSENT
