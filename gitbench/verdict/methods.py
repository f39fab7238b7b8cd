"""Every method of analysis that a record can name. Only the newest makes new records."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gitbench.format.figures import Aggregate, Gate, Verdict
from gitbench.format.headline import Headline
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.verdict import aggregates, method_2, method_3, method_4
from gitbench.verdict.decide import decide
from gitbench.verdict.gates.benchmark import benchmark_gates
from gitbench.verdict.method_1 import analysis as method_1
from gitbench.verdict.trial import Analysis, Trial

Analyse = Callable[[Trial, Sequence[Result], Sequence[Result]], Analysis]


class Method(NamedTuple):
    """Once released, a method never changes: signed records are checked against it."""

    aggregate: Callable[[ProbeSet, Sequence[Result]], Aggregate]
    analyse: Analyse
    """Given the registered results as this comparison scored them, and its own."""
    allows: Callable[[Verdict, Verdict], bool]
    """Whether a comparison can have the first verdict, if its mean has the second."""
    benchmark_gates: Callable[[Headline], list[Gate]]

    def fits(self, headline: Headline) -> bool:
        """Whether a sealed comparison's verdict can follow from the interval that it publishes."""
        effect, plan = headline.effect, headline.plan
        if headline.verdict is None or effect is None or plan is None:
            return False
        of_mean = decide((effect.low, effect.high), plan.margin)
        return effect.low <= effect.mean <= effect.high and self.allows(headline.verdict, of_mean)


def _before_4(analyse: Analyse) -> Analyse:
    return lambda trial, *runs: analyse(replace(trial, lone_probes_inform=True), *runs)


METHODS = {
    1: Method(aggregates.aggregate, method_1.analyse_trial, operator.eq, lambda headline: []),
    2: Method(method_2.aggregate, _before_4(method_2.analyse), method_2.allows, benchmark_gates),
    3: Method(method_2.aggregate, _before_4(method_3.analyse), method_2.allows, benchmark_gates),
    4: Method(method_2.aggregate, method_3.analyse, method_4.allows, benchmark_gates),
}
METHOD = max(METHODS)


def gates_of_benchmark(headline: Headline | None) -> list[Gate]:
    """By the method that the record names. Any other kind of record has none of these."""
    if headline is None or headline.kind != "benchmark" or headline.fidelity is None:
        return []
    return METHODS[headline.method or 1].benchmark_gates(headline)
