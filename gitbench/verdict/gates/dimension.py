"""The `dimension:NAME` gates: no part of a persona may fall unseen, however few its probes."""

from collections.abc import Sequence
from typing import Self

from gitbench.format.figures import DIMENSION_NAMES, Dimension, Fidelity, Gate, Verdict
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.pairs import Pair, unit_score
from gitbench.verdict.scores import mean_of
from gitbench.verdict.study import Study
from gitbench.verdict.wording import count, margin_phrase, points

LOST = 0.05
"""A dimension that scores this or less is lost."""
CARRIED = 0.5
"""Losing a dimension that scored this or more is a regression, with no statistical test."""
_ROUNDING = 1e-9


class DimensionGate(GateRule):
    """A fall beyond the margin is no pass. The dimension's tag says whether it is a regression."""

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
        fall = self._fall(pairs)
        if len(pairs) < len(self._probes):  # An early stop. The tags gate names it as unchecked.
            return Outcome([fall] if fall else [])
        before = mean_of(unit_score(pair.probe, pair.before) for pair in pairs)
        after = mean_of(unit_score(pair.probe, pair.after) for pair in pairs)
        complete = all(pair.answered for pair in pairs)
        gate = dimension_gate(self._dimension, after, before if complete else None)
        if fall and gate.verdict == "held":
            return Outcome([fall])
        return Outcome([gate.model_copy(update={"n": len(pairs)})])

    def _fall(self, pairs: Sequence[Pair]) -> Gate | None:
        """The gate, if the dimension fell beyond its margin or missing answers may hide that."""
        margin = self.study.plan.tag_margins.get(self._dimension, self.study.margin)
        title, allowed = DIMENSION_NAMES[self._dimension], margin_phrase(margin)
        seen = mean_of(pair.seen for pair in pairs) or 0.0
        worst = mean_of(pair.worst for pair in pairs) or 0.0
        if seen < -margin - _ROUNDING:
            size = f"{points(seen)} on {count(len(pairs), 'probe')}"
            reason = f"{title} fell by {size}, which is more than {allowed}."
        elif worst < -margin - _ROUNDING:
            reason = f"{title} may have fallen by more than {allowed}: probes went unanswered."
        else:
            return None
        name = f"dimension:{self._dimension}"
        return Gate(name=name, verdict="inconclusive", reason=reason, margin=margin, n=len(pairs))


def lost_dimensions(fidelity: Fidelity) -> list[Dimension]:
    return [name for name in DIMENSION_NAMES if _is_lost(getattr(fidelity, name))]


def _is_lost(score: float | None) -> bool:
    return score is not None and score <= LOST + _ROUNDING


def dimension_gate(dimension: Dimension, score: float | None, before: float | None) -> Gate:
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
