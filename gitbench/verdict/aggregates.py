"""Figures that describe a run, or the change between two. None of them is a test."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from gitbench.format.figures import (
    Aggregate,
    CalibrationFigures,
    CalibrationShift,
    Delta,
    Group,
    Stability,
)
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.verdict.scores import Scores, changes, mean_of, scores_of


class Grouping:
    """The positions, in a list of probes, of each scoring type and tag."""

    def __init__(self, probes: Sequence[Probe]) -> None:
        self.types: dict[str, list[int]] = defaultdict(list)
        self.tags: dict[str, list[int]] = defaultdict(list)
        for position, probe in enumerate(probes):
            self.types[probe.scoring.type].append(position)
            tags = probe.tags
            for tag in set(tags) if len(tags) > 1 else tags:
                self.tags[tag].append(position)


def aggregate(probes: ProbeSet, results: Sequence[Result], count_empty: bool = False) -> Aggregate:
    """One run's figures, over the probes that have results."""
    run = scores_of(probes.by_id, results)
    return summarise(run, Grouping(run.probes), count_empty)


def summarise(run: Scores, grouping: Grouping, count_empty: bool) -> Aggregate:
    """The figures of a run whose probes `grouping` describes."""
    counted = set(run.ids).__contains__
    return Aggregate(
        n=len(run.ids),
        n_errors=len(run.unanswered),
        n_truncated=sum(map(counted, run.replies.truncated)),
        n_empty=sum(map(counted, run.replies.empty)) if count_empty else None,
        mean=mean_of(run.means),
        by_type=_groups(run.means, grouping.types, count_missing=True),
        by_tag=_groups(run.means, grouping.tags, count_missing=True),
        calibration=_calibration(run, grouping.types.get("calibration", ())),
        stability=_stability(run),
    )


def delta(before: Scores, after: Scores, grouping: Grouping) -> Delta:
    """After minus before, over the probes answered on both sides."""
    moves = changes(before.means, after.means)
    return Delta(
        n=len(moves) - moves.count(None),
        mean=mean_of(moves),
        by_type=_groups(moves, grouping.types, count_missing=False),
        by_tag=_groups(moves, grouping.tags, count_missing=False),
    )


def calibration_shift(before: Aggregate, after: Aggregate) -> CalibrationShift | None:
    """None unless calibration probes were asked."""
    old, new = before.calibration, after.calibration
    if old is None or new is None:
        return None
    answerable, unanswerable = changes(
        (old.abstention_rate_answerable, old.abstention_rate_unanswerable),
        (new.abstention_rate_answerable, new.abstention_rate_unanswerable),
    )
    return CalibrationShift(
        abstention_rate_answerable=answerable,
        abstention_rate_unanswerable=unanswerable,
        confident_wrong=new.confident_wrong - old.confident_wrong,
    )


def _groups(
    values: Sequence[float | None], groups: Mapping[str, list[int]], count_missing: bool
) -> dict[str, Group]:
    figures = {}
    for name in sorted(groups):
        present = [value for i in groups[name] if (value := values[i]) is not None]
        n = len(groups[name] if count_missing else present)
        figures[name] = Group(n=n, mean=mean_of(present))
    return figures


def _calibration(run: Scores, positions: Sequence[int]) -> CalibrationFigures | None:
    if not positions:
        return None
    answerable: list[str | None] = []
    unanswerable: list[str | None] = []
    for position in positions:
        rule = dict(run.probes[position].scoring)
        outcomes = answerable if rule["answerable"] else unanswerable
        for result in run.replies.of(run.ids[position]):
            if result.score is not None:
                outcomes.append(result.outcome)

    def abstention(outcomes: list[str | None]) -> float | None:
        return outcomes.count("abstained") / len(outcomes) if outcomes else None

    return CalibrationFigures(
        n_answerable=len(answerable),
        n_unanswerable=len(unanswerable),
        abstention_rate_answerable=abstention(answerable),
        abstention_rate_unanswerable=abstention(unanswerable),
        confident_wrong=answerable.count("wrong") + unanswerable.count("wrong"),
    )


def _stability(run: Scores) -> Stability | None:
    if not run.repeated:
        return None
    distances = {
        run.ids[position]: _mean_distance(scores) / (1 - run.lowest[position])
        for position, scores in run.repeated.items()
        if scores[0] != scores[-1]
    }
    return Stability(
        unstable=sorted(distances), disagreement=math.fsum(distances.values()) / len(run.repeated)
    )


def _mean_distance(ascending: Sequence[float]) -> float:
    """The mean distance over all pairs, without visiting each pair."""
    k = len(ascending)
    return math.fsum([(2 * i - k + 1) * x for i, x in enumerate(ascending)]) / math.comb(k, 2)
