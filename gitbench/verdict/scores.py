"""A run's scores, one for each probe: the probe is the unit of every figure.

They are kept as parallel lists, because an object for each probe would double the cost.
"""

import math
from collections.abc import Iterable, Mapping, Sequence, Set

from gitbench.errors import UsageError
from gitbench.format.probe import Probe
from gitbench.format.results import Result

PASS_MARKS = (1.0, 0.5)
"""A score that falls from one of these to below it has gone from passing to failing."""


class Replies:
    """A run's results, by probe id."""

    def __init__(self, probes: Mapping[str, Probe], results: Sequence[Result]) -> None:
        self.one = {result.id: result for result in results}
        self.several: dict[str, list[Result]] = {}
        if len(self.one) < len(results):
            for result in sorted(results, key=lambda result: result.repeat):
                self.several.setdefault(result.id, []).append(result)
        if not self.one.keys() <= probes.keys():
            stranger = min(self.one.keys() - probes.keys())
            raise UsageError(f"There is a result for {stranger!r}, but no such probe.")
        self.truncated = [result.id for result in results if result.truncated]
        self.empty = [result.id for result in results if is_empty(result)]

    def of(self, name: str) -> Sequence[Result]:
        """One probe's results, earliest first."""
        return self.several.get(name) or ([self.one[name]] if name in self.one else [])


class Scores:
    """The scores of some probes, in their order. None is a probe with no repeat answered."""

    def __init__(self, probes: Mapping[str, Probe], replies: Replies) -> None:
        self.ids, self.probes, self.replies = list(probes), list(probes.values()), replies
        self.lowest = [probe.scoring.lowest for probe in self.probes]
        self.means = [None if r is None else r.score for r in map(replies.one.get, self.ids)]
        """Over the answered repeats, in the scorer's own points."""
        self.unanswered = {i for i, mean in enumerate(self.means) if mean is None}
        """The positions of probes that lack a repeat, or all of them."""
        self.repeated: dict[int, list[float]] = {}
        """By position, the sorted scores of a probe that has more than one."""
        if replies.several:
            for position, name in enumerate(self.ids):
                self._average(position, replies.of(name))
        self.units = [
            None if mean is None else (mean - low) / (1.0 - low)
            for mean, low in zip(self.means, self.lowest, strict=True)
        ]
        """The means on the 0-1 scale."""
        for position, unit in enumerate(self.units):
            if unit is not None and not 0.0 <= unit <= 1.0:
                raise _out_of_range(self.probes[position])

    def _average(self, position: int, results: Sequence[Result]) -> None:
        if scores := sorted([result.score for result in results if result.score is not None]):
            if scores[0] < self.lowest[position] or scores[-1] > 1:
                raise _out_of_range(self.probes[position])
            self.means[position] = math.fsum(scores) / len(scores)
        if len(scores) > 1:
            self.repeated[position] = scores
        if len(scores) < len(results):
            self.unanswered.add(position)


def _out_of_range(probe: Probe) -> UsageError:
    return UsageError(
        f"Probe {probe.id!r} has a score outside {probe.scoring.lowest:g} to 1, the range of "
        f"{probe.scoring.type}."
    )


def scores_of(probes: Mapping[str, Probe], results: Sequence[Result]) -> Scores:
    """The scores of the probes that have results."""
    replies = Replies(probes, results)
    return Scores(subset(probes, replies.one.keys()), replies)


def subset(probes: Mapping[str, Probe], ids: Set[str]) -> dict[str, Probe]:
    """These probes in the set's own order, which is the order in memory: several times faster."""
    return {name: probe for name, probe in probes.items() if name in ids}


def is_empty(result: Result) -> bool:
    """The model answered, with no text and no tool call."""
    output = result.output
    return output is not None and not output.strip() and not result.tool_calls


def extremes(
    probe: Probe, before: Sequence[Result], after: Sequence[Result]
) -> tuple[float, float]:
    """The least and the most that a probe's 0-1 difference can be, whatever is unanswered."""
    lowest = probe.scoring.lowest
    (old_worst, old_best), (new_worst, new_best) = _range(before, lowest), _range(after, lowest)
    return new_worst - old_best, new_best - old_worst


def _range(results: Sequence[Result], lowest: float) -> tuple[float, float]:
    if not results:
        return 0.0, 1.0
    scores = [result.score for result in results if result.score is not None]
    total, missing, width = math.fsum(scores), len(results) - len(scores), 1.0 - lowest
    return (
        ((total + missing * lowest) / len(results) - lowest) / width,
        ((total + missing) / len(results) - lowest) / width,
    )


def changes(before: Iterable[float | None], after: Iterable[float | None]) -> list[float | None]:
    """After minus before, where there are both."""
    pairs = zip(before, after, strict=True)
    return [None if old is None or new is None else new - old for old, new in pairs]


def mean_of(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are there, whatever their order."""
    present = [value for value in values if value is not None]
    return math.fsum(present) / len(present) if present else None
