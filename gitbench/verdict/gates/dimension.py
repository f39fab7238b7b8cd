"""The `dimension:NAME` gates: no part of a persona may be lost, however few probes it has."""

from collections.abc import Sequence
from typing import Self

from gitbench.format.figures import DIMENSION_NAMES, Dimension, Fidelity, Gate, Verdict
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.pairs import unit_score
from gitbench.verdict.scores import mean_of
from gitbench.verdict.study import Study

LOST = 0.05
"""A dimension that scores this or less is lost."""
CARRIED = 0.5
"""Losing a dimension that scored this or more is a regression, with no statistical test."""
_ROUNDING = 1e-9


class DimensionGate(GateRule):
    """A smaller fall is for the dimension's tag to judge."""

    def __init__(self, study: Study, dimension: Dimension) -> None:
        super().__init__(study)
        self._dimension = dimension
        self._probes = [probe for probe in study.trial.probes if probe.dimension == dimension]

    @classmethod
    def for_study(cls, study: Study) -> Sequence[Self]:
        names = list(DIMENSION_NAMES)
        if not all(probe.dimension in names for probe in study.trial.probes):
            return []  # These are no persona's probes.
        return [gate for name in names if (gate := cls(study, name))._probes]

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        pairs = self.study.counted(self._probes)
        if len(pairs) < len(self._probes):
            return Outcome([])  # An early stop. The tags gate names it as unchecked.
        before = mean_of(unit_score(pair.probe, pair.before) for pair in pairs)
        after = mean_of(unit_score(pair.probe, pair.after) for pair in pairs)
        complete = all(pair.answered for pair in pairs)
        gate = _gate(self._dimension, after, before if complete else None)
        return Outcome([gate.model_copy(update={"n": len(pairs)})])


def benchmark_gates(fidelity: Fidelity) -> list[Gate]:
    """A benchmark has nothing to regress from, so a lost dimension leaves it `inconclusive`.

    They follow from the scores that even a seal publishes, so no record stores them.
    """
    names = [name for name in DIMENSION_NAMES if name in fidelity.weights]
    return [_gate(name, getattr(fidelity, name), None) for name in names]


def lost_dimensions(fidelity: Fidelity) -> list[Dimension]:
    return [name for name in DIMENSION_NAMES if _is_lost(getattr(fidelity, name))]


def _is_lost(score: float | None) -> bool:
    return score is not None and score <= LOST + _ROUNDING


def _gate(dimension: Dimension, score: float | None, before: float | None) -> Gate:
    title = DIMENSION_NAMES[dimension]
    verdict: Verdict
    if score is None:
        verdict, reason = "inconclusive", f"No probe of {title} was answered."
    elif not _is_lost(score):
        verdict, reason = "held", f"{title} is not lost."
    elif before is not None and before >= CARRIED - _ROUNDING:
        verdict, reason = "regressed", f"{title} is lost: it fell from {before:.2f} to {score:.2f}."
    else:
        verdict = "inconclusive"
        reason = f"{title} is lost: at {score:.2f}, nothing shows that the model carries it."
    return Gate(name=f"dimension:{dimension}", verdict=verdict, reason=reason)
