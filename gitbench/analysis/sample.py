"""Paired differences, in the form that both intervals work on."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

Interval = tuple[float, float]


class Sample:
    """Differences in [-1, 1], given as how often each occurs. Their order plays no part."""

    def __init__(self, counts: Mapping[float, float]) -> None:
        values = sorted(counts)
        self.n = math.fsum(counts.values())
        self.room = math.fsum([counts[value] * (1 + value) for value in values]) / self.n
        """The distance from -1 up to the mean."""
        self.shares = [counts[value] / self.n for value in values]
        self.offsets = [(1 + value) / (self.room or 1) - 1 for value in values]
        """Each distinct value's distance from the mean, in units of `room`: -1 at the bottom."""

    def log_growth(self, stake: float) -> float:
        """The mean of log(1 + stake * offset), for a stake below 1 or offsets above -1."""
        log1p = math.log1p
        return sum([w * log1p(stake * z) for w, z in zip(self.shares, self.offsets, strict=True)])

    def spread(self, stake: float) -> float:
        """The mean of offset ** 2 / (1 + stake * offset). At stake 0, the variance."""
        pairs = zip(self.shares, self.offsets, strict=True)
        return sum([w * z * z / (1.0 + stake * z) for w, z in pairs])

    def low_end(self, reach: Callable[["Sample"], float]) -> float:
        """The mean less `reach`, a fraction of the way down to -1."""
        return max(self.room * (1 - reach(self)), 0) - 1 if self.room else -1.0


def both_ends(
    worst: Iterable[float], best: Iterable[float], reach: Callable[[Sample], float]
) -> Interval:
    """An interval whose low end takes the worst case of each difference, and high end the best.

    The high end is the low end of the mirrored sample, so swapping the runs mirrors the interval.
    """
    mirrored = {-value: count for value, count in Counter(best).items()}
    return Sample(Counter(worst)).low_end(reach), 0.0 - Sample(mirrored).low_end(reach)
