"""Everything that follows from two runs and a plan."""

from collections.abc import Sequence

from gitbench.analysis.aggregates import Grouping, calibration_shift, delta, summarise
from gitbench.analysis.answers import Answers, by_probe
from gitbench.analysis.flips import find_flips
from gitbench.analysis.sequential import SequentialTest, sequential_order
from gitbench.analysis.verdict import decide, effect
from gitbench.analysis.wording import significance_note
from gitbench.probes.probe import ProbeSet
from gitbench.records.figures import Findings, Plan
from gitbench.records.results import Result


def analyse(
    probes: ProbeSet,
    before: Sequence[Result],
    after: Sequence[Result],
    plan: Plan,
    registration: str,
) -> Findings:
    """Compare two runs under the plan registered in the commit `registration`.

    A sequential plan counts probes in `sequential_order` up to the stop, or to the first that
    `after` lacks. Any other counts them all, and a probe with no result is unanswered.

    Raises UsageError for a result that has no probe, or a score outside its scorer's range.
    """
    registered, compared = by_probe(probes, before), by_probe(probes, after)
    test = SequentialTest(plan, len(probes))
    olds: list[Answers] = []
    news: list[Answers] = []
    answered: list[float] = []
    n_unanswered = 0
    for probe in sequential_order(probes, registration) if plan.sequential else probes:
        if plan.sequential and probe.id not in compared:
            break
        olds.append(old := Answers(probe, registered.get(probe.id, ())))
        news.append(new := Answers(probe, compared.get(probe.id, ())))
        if old.unit is not None and new.unit is not None:
            answered.append(new.unit - old.unit)
        n_unanswered += not (old.complete and new.complete)
        if test.count(new.worst - old.best, new.best - old.worst):
            break

    interval = test.interval()
    verdict = decide(interval, plan.margin)
    grouping = Grouping([old.probe for old in olds])
    aggregate_before, aggregate_after = summarise(olds, grouping), summarise(news, grouping)
    flips = find_flips(olds, news)
    n_worse = sum([flip.after_score < flip.before_score for flip in flips])
    return Findings(
        verdict=verdict,
        effect=effect(answered, interval),
        n_run=len(olds),
        n_skipped=len(probes) - len(olds),
        n_unanswered=n_unanswered,
        n_worse=n_worse,
        n_better=len(flips) - n_worse,
        aggregate_before=aggregate_before,
        aggregate_after=aggregate_after,
        aggregate_delta=delta(olds, news, grouping),
        calibration_shift=calibration_shift(aggregate_before, aggregate_after),
        significance_note=significance_note(len(olds)),
        flips=flips,
    )


def cut_short(findings: Findings) -> bool:
    """Whether a sequential run skipped probes without having reached a stop."""
    return findings.n_skipped > 0 and findings.verdict == "inconclusive"
