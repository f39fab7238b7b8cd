"""What the library returns: a record's fields, and where it was committed."""

from typing import Any

from pydantic import Field

from gitbench.model import Model
from gitbench.records.figures import Flip
from gitbench.records.measurements import Benchmark, Comparison, Refusal, Registration
from gitbench.records.notices import Prediction


class Tested(Model):
    """A prediction beside a later benchmark."""

    commit: str
    prediction: Prediction
    outcome: str = Field(description="`held`, `falsified`, or `untested`.")
    reason: str


class _Committed(Model):
    commit: str
    sealed: bool
    exit_code: int
    notes: list[str]


class RegisterResult(_Committed, Registration):
    """From `register`."""


class BenchmarkResult(_Committed, Benchmark):
    """From `benchmark`."""

    predictions: list[Tested]


class CompareResult(_Committed, Comparison):
    """From `compare`, with every flip whole."""

    sentence: str


class RefusedResult(_Committed, Refusal):
    """From `compare`, when the probes had changed."""

    verdict: None = None
    flips: list[Flip] = Field(default_factory=list)


def as_json(result: Model) -> dict[str, Any]:
    """Without the parts of a record that only a verifier needs."""
    return result.model_dump(mode="json", exclude={"files", "salt"})
