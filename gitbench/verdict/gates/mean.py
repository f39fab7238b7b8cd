"""The `mean` gate: the whole set's mean held within the margin."""

from collections.abc import Sequence

from gitbench.format.figures import Gate
from gitbench.verdict.decide import decide
from gitbench.verdict.gates.base import GateRule, Outcome
from gitbench.verdict.mean_test import MeanTest
from gitbench.verdict.pairs import Pair, n_seen
from gitbench.verdict.study import Study
from gitbench.verdict.wording import effect_sentence


class MeanGate(GateRule):
    needs_all = True

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._test = MeanTest(study, study.trial.probes, study.margin, study.plan.alpha)

    def add(self, pair: Pair) -> None:
        self._test.add(pair)
        self.needs_all, self.failed = self._test.open, self._test.failed_early

    def narrow(self) -> None:
        self._test.narrow()

    def judge(self, earlier: Sequence[Gate]) -> Outcome:
        effect, margin, n = self._test.effect(), self.study.margin, len(self._test.pairs)
        verdict = decide((effect.low, effect.high), margin)
        answered, alpha = n_seen(self._test.pairs), self.study.plan.alpha
        reason = effect_sentence("The mean score", effect, margin, n, answered, alpha)
        gate = Gate(name="mean", verdict=verdict, reason=reason, effect=effect, margin=margin, n=n)
        return Outcome([gate], {"effect": effect})
