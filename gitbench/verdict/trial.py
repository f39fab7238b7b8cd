"""What a method of analysis is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gitbench.format.figures import Findings, Plan
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.format.run_info import Prices


@dataclass(frozen=True)
class Trial:
    """All that is fixed before a comparison's first call."""

    probes: ProbeSet
    plan: Plan
    registration: str
    """The commit ID."""
    registered: Sequence[Result]
    """Every result of the registration, with the scores that it stores."""
    order: int = 1
    """Which order a sequential run asks in: the attempt's number when it started."""
    prices_before: Prices | None = None
    prices_after: Prices | None = None
    lone_probes_inform: bool = False
    """Methods 2 and 3 take a change in a probe with no group as a sign of how groups move."""


class Analysis(NamedTuple):
    findings: Findings
    complete: bool
    """The run holds exactly the probes that its plan asks for: it stopped where the rule stops."""
