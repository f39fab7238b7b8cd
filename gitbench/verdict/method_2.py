"""Method 2: the verdict is the worst outcome of the gates."""

from collections.abc import Callable, Sequence
from typing import Any

from gitbench.format.figures import Aggregate, Findings, Gate, Verdict
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.verdict import aggregates
from gitbench.verdict.decide import PASSES, deciding_gate
from gitbench.verdict.description import describe
from gitbench.verdict.scores import Replies, Scores, subset
from gitbench.verdict.stopping import StoppingRule
from gitbench.verdict.trial import Analysis, Trial


def aggregate(probes: ProbeSet, results: Sequence[Result]) -> Aggregate:
    return aggregates.aggregate(probes, results, count_empty=True)


def judge(rule: StoppingRule) -> tuple[list[Gate], dict[str, Any]]:
    """The gates' outcomes on what has been counted, and the fields of `Findings` they fill."""
    gates: list[Gate] = []
    figures: dict[str, Any] = {}
    for gate in rule.gates:
        outcome = gate.judge(gates)
        gates += outcome.gates
        figures |= outcome.figures
    return gates, figures


def analyse(
    trial: Trial,
    before: Sequence[Result],
    after: Sequence[Result],
    judge: Callable[[StoppingRule], tuple[list[Gate], dict[str, Any]]] = judge,
) -> Analysis:
    """Compare two runs under the trial's plan.

    A sequential plan counts probes as `StoppingRule` wants them, up to the first that `after`
    lacks. Any other counts them all, and a probe with no result is unanswered.

    Raises UsageError for a result that has no probe, or a score outside its scorer's range.
    """
    probes = trial.probes.by_id
    registered, compared = Replies(probes, before), Replies(probes, after)
    rule = StoppingRule(trial)
    while not rule.done:
        probe = rule.next_probe
        if trial.plan.sequential and probe.id not in compared.one:
            break
        rule.add(probe, registered.of(probe.id), compared.of(probe.id))

    counted = subset(probes, rule.study.pairs.keys())
    old, new = Scores(counted, registered), Scores(counted, compared)
    gates, figures = judge(rule)
    n_groups = len({pair.group for pair in rule.study.pairs.values()})
    found = Findings(
        verdict=deciding_gate(gates).verdict,
        gates=gates,
        n_groups=n_groups if n_groups < len(counted) else None,
        **figures,
        **describe(old, new, len(probes), detailed=True),
    )
    return Analysis(found, rule.done and compared.one.keys() == counted.keys())


def allows(verdict: Verdict, of_mean: Verdict) -> bool:
    """Another gate can make a verdict worse than the mean's, but never better."""
    return verdict in (of_mean, "regressed") or (verdict == "inconclusive" and of_mean in PASSES)
