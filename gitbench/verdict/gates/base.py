"""What every gate is."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self

from gitbench.format.figures import Gate
from gitbench.format.probe import Probe
from gitbench.verdict.pairs import Pair
from gitbench.verdict.study import Study


class Outcome(NamedTuple):
    gates: Sequence[Gate]
    figures: Mapping[str, Any] = MappingProxyType({})
    """Further fields of `Findings`."""


class GateRule:
    """Only `judge` is required. The rest lets a gate steer a sequential run."""

    always_asks: ClassVar[bool] = False
    """Its probes are asked even after another gate has failed."""
    needs_all = False
    """For now it needs every probe, in order."""
    failed = False
    """It is already `regressed`, so the run can end."""

    def __init__(self, study: Study) -> None:
        self.study = study

    @classmethod
    def for_study(cls, study: Study) -> Sequence[Self]:
        """As many of this gate as the plan and the probes call for."""
        return [cls(study)]

    def add(self, pair: Pair) -> None:
        """Take note of a probe that has just been counted."""

    def narrow(self) -> None:
        """Called once, when no gate needs every probe any longer."""

    def wants(self, probe: Probe) -> bool:
        """Whether it needs this probe, after `narrow`. Once False for a probe, it stays so."""
        return False

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        """Given the outcomes of the gates before it in the table."""
        raise NotImplementedError
