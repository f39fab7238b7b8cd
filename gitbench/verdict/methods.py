"""Every method of analysis that a record can name. Only the newest makes new records."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gitbench.format.figures import Aggregate, Verdict
from gitbench.format.measurements import Headline
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.verdict import aggregates, method_2
from gitbench.verdict.method_1 import analysis as method_1
from gitbench.verdict.trial import Analysis, Trial


class Method(NamedTuple):
    """Once released, a method never changes: signed records are checked against it."""

    aggregate: Callable[[ProbeSet, Sequence[Result]], Aggregate]
    analyse: Callable[[Trial, Sequence[Result], Sequence[Result]], Analysis]
    """Given the registered results as this comparison scored them, and its own."""
    sealed_verdict: Callable[[Headline], Verdict | None]
    """The verdict that follows from what a sealed comparison publishes. None if nothing does."""


METHODS = {
    1: Method(aggregates.aggregate, method_1.analyse_trial, method_1.sealed_verdict),
    2: Method(method_2.aggregate, method_2.analyse, method_2.sealed_verdict),
}
METHOD = max(METHODS)
