"""The `floor` gate: no `held` where the baseline had nothing to lose."""

from collections.abc import Sequence

from gitbench.format.figures import Effect, Gate
from gitbench.verdict.decide import decide
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.headroom import why_at_floor
from gitbench.verdict.pairs import Pair


class FloorGate(GateRule):
    """It shows only where it keeps the mean from a pass."""

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        mean, margin = earlier[0], self.study.margin
        assert mean.effect is not None
        why = floor_problem(self.study.sample, mean.effect, margin)
        if why is None:
            return Outcome([])
        reason = f"The baseline {why}, so no model could be shown to hold."
        gate = Gate(name="floor", verdict="inconclusive", reason=reason, margin=margin, n=mean.n)
        return Outcome([gate])


def floor_problem(pairs: Sequence[Pair], effect: Effect, margin: float) -> str | None:
    """Why these probes cannot show `held`, if so. A rise or fall that was shown stands."""
    if decide((effect.low, effect.high), margin) in ("improved", "regressed"):
        return None
    return why_at_floor(((pair.probe, pair.before) for pair in pairs), len(pairs), margin)
