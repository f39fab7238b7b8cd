"""The verdict of release 0.1.0: one interval, for the mean."""

from collections.abc import Sequence
from itertools import takewhile

from gitbench.format.figures import Findings, Plan
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.verdict.decide import decide, effect
from gitbench.verdict.description import describe
from gitbench.verdict.looks import ordered_ids
from gitbench.verdict.method_1.sequential import SequentialTest
from gitbench.verdict.scores import Replies, Scores, changes, extremes, subset
from gitbench.verdict.trial import Analysis, Trial


def analyse(
    probes: ProbeSet,
    before: Sequence[Result],
    after: Sequence[Result],
    plan: Plan,
    registration: str,
) -> Findings:
    """Compare two runs under the plan registered in the commit `registration`.

    A sequential plan counts probes in `ordered_ids` up to the stop, or to the first that
    `after` lacks. Any other counts them all, and a probe with no result is unanswered.

    Raises UsageError for a result that has no probe, or a score outside its scorer's range.
    """
    registered, compared = Replies(probes.by_id, before), Replies(probes.by_id, after)
    test = SequentialTest(plan, len(probes))

    def scores(ids: Sequence[str]) -> tuple[Scores, Scores]:
        chosen = subset(probes.by_id, set(ids))
        return Scores(chosen, registered), Scores(chosen, compared)

    asked = list(probes.by_id)
    if plan.sequential:
        asked = list(takewhile(compared.one.__contains__, ordered_ids(asked, registration)))
    old, new = scores(asked)
    differences = changes(old.units, new.units)
    test.count(*_extremes(old, new, differences, asked))
    if test.n_run < len(asked):
        old, new = scores(asked[: test.n_run])
        differences = changes(old.units, new.units)

    interval = test.interval()
    return Findings(
        verdict=decide(interval, plan.margin),
        effect=effect(differences, interval),
        **describe(old, new, len(probes)),
    )


def _extremes(
    old: Scores, new: Scores, differences: Sequence[float | None], order: Sequence[str]
) -> tuple[list[float], list[float]]:
    """The least and the most that each difference can be, in the order of these ids."""
    worst = {name: d or 0.0 for name, d in zip(old.ids, differences, strict=True)}
    best = worst.copy()
    for i in old.unanswered | new.unanswered:
        name = old.ids[i]
        worst[name], best[name] = extremes(
            old.probes[i], old.replies.of(name), new.replies.of(name)
        )
    return [worst[name] for name in order], [best[name] for name in order]


def analyse_trial(trial: Trial, before: Sequence[Result], after: Sequence[Result]) -> Analysis:
    found = analyse(trial.probes, before, after, trial.plan, trial.registration)
    stopped_undecided = found.n_skipped > 0 and found.verdict == "inconclusive"
    asked = len({result.id for result in after})
    return Analysis(found, asked == found.n_run and not stopped_undecided)
