"""Everything that follows from two runs and a plan."""

from collections.abc import Sequence
from itertools import takewhile

from gitbench.analysis.aggregates import Grouping, calibration_shift, delta, summarise
from gitbench.analysis.flips import find_flips
from gitbench.analysis.scores import Replies, Scores, changes, extremes
from gitbench.analysis.sequential import SequentialTest, sequential_order
from gitbench.analysis.verdict import decide, effect
from gitbench.analysis.wording import significance_note
from gitbench.probes.probe import Probe, ProbeSet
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
    registered, compared = Replies(probes.by_id, before), Replies(probes.by_id, after)
    counted: Sequence[Probe] = probes
    if plan.sequential:
        order = sequential_order(probes, registration)
        counted = list(takewhile(lambda probe: probe.id in compared.one, order))
    old, new = Scores(counted, registered), Scores(counted, compared)
    test = SequentialTest(plan, len(probes))
    test.count(*extremes(old, new))
    if test.n_run < len(counted):
        counted = counted[: test.n_run]
        old, new = Scores(counted, registered), Scores(counted, compared)

    interval = test.interval()
    differences = changes(old.units, new.units)
    grouping = Grouping(counted)
    aggregate_before, aggregate_after = summarise(old, grouping), summarise(new, grouping)
    flips = find_flips(old, new, differences)
    n_worse = sum([flip.after_score < flip.before_score for flip in flips])
    return Findings(
        verdict=decide(interval, plan.margin),
        effect=effect(differences, interval),
        n_run=len(counted),
        n_skipped=len(probes) - len(counted),
        n_unanswered=len(old.answered.keys() | new.answered.keys()),
        n_worse=n_worse,
        n_better=len(flips) - n_worse,
        aggregate_before=aggregate_before,
        aggregate_after=aggregate_after,
        aggregate_delta=delta(old, new, grouping),
        calibration_shift=calibration_shift(aggregate_before, aggregate_after),
        significance_note=significance_note(len(counted)),
        flips=flips,
    )


def cut_short(findings: Findings) -> bool:
    """Whether a sequential run skipped probes without having reached a stop."""
    return findings.n_skipped > 0 and findings.verdict == "inconclusive"
