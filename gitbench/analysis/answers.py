"""Results gathered by probe, which is the unit of every figure."""

import math
from collections.abc import Iterable, Sequence

from gitbench.errors import UsageError
from gitbench.probes.probe import Probe, ProbeSet
from gitbench.records.results import Result


class Answers:
    """All repeats of one probe in one run."""

    __slots__ = ("best", "complete", "mean", "probe", "results", "scores", "unit", "worst")

    scores: list[float]
    mean: float | None
    """Over the answered repeats, in the scorer's own points."""
    unit: float | None
    """The same on the 0-1 scale."""
    worst: float
    """On the 0-1 scale, had every missing repeat scored the least it could."""
    best: float

    def __init__(self, probe: Probe, results: Sequence[Result]) -> None:
        self.probe = probe
        self.results = results
        self.scores = scores = []
        lowest = probe.scoring.lowest
        for result in results:
            if (score := result.score) is not None:
                if not lowest <= score <= 1.0:
                    raise UsageError(
                        f"Probe {probe.id!r} scored {score}, outside {lowest:g} to 1, the range "
                        f"of {probe.scoring.type}."
                    )
                scores.append(score)
        if not scores:
            self.mean = self.unit = None
            self.worst, self.best, self.complete = 0.0, 1.0, False
            return
        self.mean = mean = math.fsum(scores) / len(scores)
        self.unit = self.worst = self.best = unit = (mean - lowest) / (1.0 - lowest)
        self.complete = len(scores) == len(results)
        if not self.complete:
            answered = len(scores) / len(results)
            self.worst = unit * answered
            self.best = 1 - (1 - unit) * answered


def by_probe(probes: ProbeSet, results: Iterable[Result]) -> dict[str, list[Result]]:
    """The results of each probe that has any."""
    grouped: dict[str, list[Result]] = {}
    for result in results:
        grouped.setdefault(result.id, []).append(result)
    if strangers := grouped.keys() - probes.by_id.keys():
        raise UsageError(f"There is a result for {min(strangers)!r}, but no such probe.")
    return grouped


def gather(probes: ProbeSet, results: Iterable[Result]) -> list[Answers]:
    """The answers to each probe that has results."""
    grouped = by_probe(probes, results)
    return [Answers(probe, grouped[probe.id]) for probe in probes if probe.id in grouped]


def mean_of(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are there, whatever their order."""
    present = [value for value in values if value is not None]
    return math.fsum(present) / len(present) if present else None
