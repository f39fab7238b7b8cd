"""The `tag:NAME` gate of a tag that the plan gives a margin: it must be shown to hold."""

from collections.abc import Sequence
from typing import Self

from gitbench.format.figures import Effect, Gate
from gitbench.format.probe import Probe
from gitbench.verdict.decide import decide
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.gates.floor import floor_problem
from gitbench.verdict.mean_test import MeanTest
from gitbench.verdict.pairs import Pair, n_seen
from gitbench.verdict.study import Study
from gitbench.verdict.wording import effect_sentence, quoted


class GuardedTagGate(GateRule):
    """A pass needs every such gate, so each has the whole alpha to pass, and a share to fail."""

    def __init__(self, study: Study, tag: str) -> None:
        super().__init__(study)
        probes = study.tags.get(tag, [])
        self._tag, self._ids = tag, {probe.id for probe in probes}
        self._margin = study.plan.tag_margins[tag]
        self._test = MeanTest(study, probes, self._margin, study.tag_alpha(mean_passed=False))

    @classmethod
    def for_study(cls, study: Study) -> Sequence[Self]:
        return [cls(study, tag) for tag in sorted(study.plan.tag_margins)]

    def add(self, pair: Pair) -> None:
        if pair.probe.id in self._ids:
            self._test.add(pair)
            self.failed = self._test.failed_early

    def narrow(self) -> None:
        self._test.narrow()

    def wants(self, probe: Probe) -> bool:
        return self._test.open and probe.id in self._ids

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        test, alpha = self._test, self.study.plan.alpha
        return Outcome([tag_gate(self._tag, test.pairs, test.effect(), self._margin, alpha)])


def tag_gate(tag: str, pairs: Sequence[Pair], effect: Effect, margin: float, alpha: float) -> Gate:
    """What an interval says of a tag."""
    verdict = decide((effect.low, effect.high), margin)
    subject = f"The tag {quoted(tag)}"
    reason = effect_sentence(subject, effect, margin, len(pairs), n_seen(pairs), alpha)
    if why := floor_problem(pairs, effect, margin):
        verdict = "inconclusive"
        reason = f"On the tag {quoted(tag)} the baseline {why}, so no model could be shown to hold."
    return Gate(
        name=f"tag:{tag}",
        verdict=verdict,
        reason=reason,
        effect=effect,
        margin=margin,
        n=len(pairs),
    )
