"""Figures that describe a run, or the change between two. None of them is a test."""

import math
from collections import defaultdict
from collections.abc import Sequence

from gitbench.analysis.answers import Answers, gather, mean_of
from gitbench.probes.probe import Probe, ProbeSet
from gitbench.probes.scorings import Calibration
from gitbench.records.figures import (
    Aggregate,
    CalibrationFigures,
    CalibrationShift,
    Delta,
    Group,
    Stability,
)
from gitbench.records.results import Result


class Grouping:
    """The positions, in a list of probes, of each scoring type and tag."""

    def __init__(self, probes: Sequence[Probe]) -> None:
        self.types: dict[str, list[int]] = defaultdict(list)
        self.tags: dict[str, list[int]] = defaultdict(list)
        for position, probe in enumerate(probes):
            self.types[probe.scoring.type].append(position)
            for tag in set(probe.tags):
                self.tags[tag].append(position)


def aggregate(probes: ProbeSet, results: Sequence[Result]) -> Aggregate:
    """One run's figures, over the probes that have results."""
    run = gather(probes, results)
    return summarise(run, Grouping([answers.probe for answers in run]))


def summarise(run: Sequence[Answers], grouping: Grouping) -> Aggregate:
    means = [answers.mean for answers in run]

    def groups(positions: dict[str, list[int]]) -> dict[str, Group]:
        return {
            name: Group(n=len(members), mean=mean_of([means[i] for i in members]))
            for name, members in sorted(positions.items())
        }

    return Aggregate(
        n=len(run),
        n_errors=sum([not answers.complete for answers in run]),
        n_truncated=sum([result.truncated for answers in run for result in answers.results]),
        mean=mean_of(means),
        by_type=groups(grouping.types),
        by_tag=groups(grouping.tags),
        calibration=_calibration([run[i] for i in grouping.types.get("calibration", ())]),
        stability=_stability([answers for answers in run if len(answers.scores) > 1]),
    )


def delta(before: Sequence[Answers], after: Sequence[Answers], grouping: Grouping) -> Delta:
    changes = [_minus(new.mean, old.mean) for old, new in zip(before, after, strict=True)]

    def groups(positions: dict[str, list[int]]) -> dict[str, Group]:
        found = {name: [changes[i] for i in members] for name, members in sorted(positions.items())}
        return {
            name: Group(n=len(values) - values.count(None), mean=mean_of(values))
            for name, values in found.items()
        }

    return Delta(
        n=len(changes) - changes.count(None),
        mean=mean_of(changes),
        by_type=groups(grouping.types),
        by_tag=groups(grouping.tags),
    )


def calibration_shift(before: Aggregate, after: Aggregate) -> CalibrationShift | None:
    old, new = before.calibration, after.calibration
    if old is None or new is None:
        return None
    return CalibrationShift(
        abstention_rate_answerable=_minus(
            new.abstention_rate_answerable, old.abstention_rate_answerable
        ),
        abstention_rate_unanswerable=_minus(
            new.abstention_rate_unanswerable, old.abstention_rate_unanswerable
        ),
        confident_wrong=new.confident_wrong - old.confident_wrong,
    )


def _minus(new: float | None, old: float | None) -> float | None:
    return None if new is None or old is None else new - old


def _calibration(run: Sequence[Answers]) -> CalibrationFigures | None:
    if not run:
        return None
    answerable: list[str | None] = []
    unanswerable: list[str | None] = []
    for answers in run:
        scoring = answers.probe.scoring
        assert isinstance(scoring, Calibration)
        outcomes = answerable if scoring.answerable else unanswerable
        outcomes += [result.outcome for result in answers.results if result.score is not None]

    def abstention(outcomes: list[str | None]) -> float | None:
        return outcomes.count("abstained") / len(outcomes) if outcomes else None

    return CalibrationFigures(
        n_answerable=len(answerable),
        n_unanswerable=len(unanswerable),
        abstention_rate_answerable=abstention(answerable),
        abstention_rate_unanswerable=abstention(unanswerable),
        confident_wrong=answerable.count("wrong") + unanswerable.count("wrong"),
    )


def _stability(repeated: Sequence[Answers]) -> Stability | None:
    if not repeated:
        return None
    unstable = [answers for answers in repeated if min(answers.scores) != max(answers.scores)]
    return Stability(
        unstable=sorted(answers.probe.id for answers in unstable),
        disagreement=math.fsum(map(_disagreement, unstable)) / len(repeated),
    )


def _disagreement(answers: Answers) -> float:
    """The mean 0-1 distance over all pairs of repeats, without visiting each pair."""
    k = len(answers.scores)
    total = math.fsum([(2 * i - k + 1) * score for i, score in enumerate(sorted(answers.scores))])
    return total / math.comb(k, 2) / (1 - answers.probe.scoring.lowest)
