"""The `judge` gate: no pass from a judge or function that could not have shown a drop."""

from collections.abc import Sequence
from typing import Self

from gitbench.format.figures import Gate
from gitbench.format.scoring import BY_POSITION, SAME_REPLY
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.pairs import Pair
from gitbench.verdict.study import Study
from gitbench.verdict.wording import points

_LEAST_DRIFT = 0.05
"""A judge is not steady enough for a narrower margin to be asked of it."""
_BLIND = 0.75
"""A judge that goes by position on this share of replies shrinks every effect fourfold."""


class JudgeGate(GateRule):
    """It shows only where it keeps the verdict from a pass."""

    @classmethod
    def for_study(cls, study: Study) -> Sequence[Self]:
        return [cls(study)] if any(probe.scoring.trusted for probe in study.trial.probes) else []

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        judged = [pair for pair in self.study.sample if pair.probe.scoring.trusted]
        reason = self._drift(judged) or self._blindness(judged)
        if reason is None:
            return Outcome([])
        return Outcome([Gate(name="judge", verdict="inconclusive", reason=reason, n=len(judged))])

    def _drift(self, judged: Sequence[Pair]) -> str | None:
        """Both sides are scored again, so a judge that now passes everything finds no change."""
        moved = 0.0
        for pair in judged:
            signed = self.study.registered.of(pair.probe.id)
            for was, now in zip(signed, pair.before, strict=True):
                if was.score is not None and now.score is not None:
                    moved += (now.score - was.score) / (1 - pair.probe.scoring.lowest) / len(signed)
        drift = moved / max(len(self.study.sample), 1)
        if abs(drift) <= max(self.study.margin, _LEAST_DRIFT) + 1e-9:
            return None
        remedy = "Restore it, or register anew."
        if any(pair.probe.dimension == "dr" for pair in judged):
            remedy += " A rewritten constitution also moves their drift scores."
        return (
            f"The judge or custom scorer now scores the registered replies {points(drift)} "
            f"{'higher' if drift > 0 else 'lower'} than it did, so it is not the one that was "
            f"registered. {remedy}"
        )

    def _blindness(self, judged: Sequence[Pair]) -> str | None:
        results = [
            r for pair in judged if pair.probe.scoring.type == "preference" for r in pair.after
        ]
        differing = [result for result in results if result.extracted != SAME_REPLY]
        blind = sum(result.extracted == BY_POSITION for result in differing)
        matters = blind > self.study.margin * len(self.study.sample) * self.study.plan.repeats
        if not (matters and blind > _BLIND * len(differing)):
            return None
        return (
            f"The judge chose by position, not by content, for {blind:,} of {len(differing):,} "
            "replies, so it would have missed a drop. Register anew with a better judge."
        )
