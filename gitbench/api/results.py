"""What the library returns: a record's fields, and where it was committed."""

from typing import Any

from pydantic import Field

from gitbench.api.background import Repeated
from gitbench.format.figures import Flip, Gate
from gitbench.format.measurements import Benchmark, Comparison, Refusal, Registration
from gitbench.format.model import Model
from gitbench.format.run_info import Cost
from gitbench.persona.predictions import Tested


class _Committed(Model):
    commit: str
    sealed: bool
    exit_code: int
    notes: list[str]
    repeated: list[Repeated]


class RegisterResult(_Committed, Registration):
    """From `register`."""


class BenchmarkResult(_Committed, Benchmark):
    """From `benchmark`."""

    gates: list[Gate]
    predictions: list[Tested]


class CompareResult(_Committed, Comparison):
    """From `compare`, with every flip whole."""

    sentence: str
    cost_before: Cost | None
    predictions: list[Tested]


class RefusedResult(_Committed, Refusal):
    """From `compare`, when the probes had changed."""

    verdict: None = None
    flips: list[Flip] = Field(default_factory=list)


def as_json(result: Model) -> dict[str, Any]:
    """Without the parts of a record that only a verifier needs."""
    return result.model_dump(mode="json", exclude={"files", "salt"})
