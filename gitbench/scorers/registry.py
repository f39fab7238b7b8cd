"""Every scorer, by the `type` that a probe names."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any

from pydantic import ValidationError
from pydantic_core import InitErrorDetails, PydanticCustomError

from gitbench.format.probe import Probe
from gitbench.scorers.base import Scorer

SCORERS = {
    "exact_match": "ExactMatch",
    "short_answer": "ShortAnswer",
    "numeric_tolerance": "NumericTolerance",
    "choice": "Choice",
    "calibration": "Calibration",
    "regex": "Regex",
    "json_schema": "JsonSchema",
    "json_field": "JsonField",
    "contains": "Contains",
    "length": "Length",
    "tool_calls": "ToolCalls",
    "all": "All",
    "not": "Not",
    "custom": "Custom",
    "judge": "Judged",
    "preference": "Preference",
    "similarity": "Similarity",
    "logged": "Logged",
}
"""Each type's class, which is in the module of the type's name and is imported on first use."""

MOST_LEVELS = 8
"""How deep one rule may lie inside others."""


@cache
def scorer_class(name: str) -> type[Scorer]:
    found: type[Scorer] = getattr(import_module(f"gitbench.scorers.{name}"), SCORERS[name])
    return found


def parse_scoring(fields: Any, level: int = 0) -> Scorer:
    """A `scoring` object as its scorer. Raises ValueError, so it can serve as a validator."""
    if not isinstance(fields, dict):
        raise ValueError("must be a JSON object")
    if level > MOST_LEVELS:
        raise ValueError(f"checks are nested more than {MOST_LEVELS} deep. Flatten them")
    name = fields.get("type")
    if isinstance(name, str) and name in SCORERS:
        return scorer_class(name).model_validate(fields, context=level)
    known = ", ".join(map(repr, SCORERS))
    reason = "missing. Add it" if name is None else f"unknown scorer {name!r}. Use one of {known}"
    error = PydanticCustomError("scorer", "{reason}", {"reason": reason})
    fault = InitErrorDetails(type=error, loc=("type",), input=name)
    raise ValidationError.from_exception_data("scoring", [fault])


def scorer_of(probe: Probe) -> Scorer:
    assert isinstance(probe.scoring, Scorer), "Probes are scored only after load_probes()."
    return probe.scoring


def versions(probes: Iterable[Probe]) -> dict[str, int]:
    """Today's version of each scorer that these probes use."""
    names = {rule.type for probe in probes for rule in probe.scoring.rules()}
    return {name: scorer_class(name).version for name in sorted(names)}
