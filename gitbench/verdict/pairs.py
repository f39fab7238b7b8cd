"""One probe on both sides of a comparison."""

from collections.abc import Sequence
from typing import NamedTuple

from gitbench.format.probe import Probe
from gitbench.format.results import Result
from gitbench.verdict.scores import extremes, mean_of


class Pair(NamedTuple):
    """Differences are after minus before, on the 0-1 scale."""

    probe: Probe
    group: int
    before: Sequence[Result]
    after: Sequence[Result]
    worst: float
    best: float
    """The least and the most that the difference can be, whatever is unanswered."""
    seen: float | None
    """The difference between the repeats that were answered."""

    @property
    def answered(self) -> bool:
        return self.worst == self.best


def pair_up(probe: Probe, group: int, before: Sequence[Result], after: Sequence[Result]) -> Pair:
    old, new = unit_score(probe, before), unit_score(probe, after)
    seen = None if old is None or new is None else new - old
    if seen is not None and len(before) == len(after) == 1:
        return Pair(probe, group, before, after, seen, seen, seen)
    return Pair(probe, group, before, after, *extremes(probe, before, after), seen)


def n_seen(pairs: Sequence[Pair]) -> int:
    return sum(pair.seen is not None for pair in pairs)


def unit_score(probe: Probe, results: Sequence[Result]) -> float | None:
    """The mean of the answered repeats, on the 0-1 scale."""
    score = results[0].score if len(results) == 1 else mean_of(r.score for r in results)
    lowest = probe.scoring.lowest
    return None if score is None else (score - lowest) / (1.0 - lowest)
