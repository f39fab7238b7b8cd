"""Paired differences, in the form that both intervals work on."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import mul

Interval = tuple[float, float]
Counts = Mapping[float, float]
"""How often each difference in [-1, 1] occurs."""

_MANY = 1_000
"""More distinct differences than this are pooled, so that a root costs the same at any size."""
_POOL = 1.01
"""The ratio of a pool's ends. At this width pooling moves an interval by less than 1e-10."""


class Sample:
    """Differences, as heights above -1 in ascending order and how often each occurs."""

    def __init__(self, heights: Sequence[float], counts: Sequence[float]) -> None:
        self.n = math.fsum(counts)
        self.room = math.fsum(map(mul, heights, counts)) / self.n
        """The distance from -1 up to the mean."""
        points = (
            _pooled(heights, counts) if len(heights) > _MANY else zip(heights, counts, strict=True)
        )
        self._points = [(count / self.n, x / (self.room or 1) - 1) for x, count in points]
        """Each value's share, and its offset from the mean in units of `room`."""
        self.touches_bottom = self._points[0][1] <= -1

    def log_growth(self, stake: float) -> float:
        """The mean of log(1 + stake * offset). A stake of 1 needs a sample off the bottom."""
        log1p = math.log1p
        return sum([share * log1p(stake * z) for share, z in self._points])

    def spread(self, stake: float) -> float:
        """The mean of offset ** 2 / (1 + stake * offset). At stake 0, the variance."""
        return sum([share * z * z / (1.0 + stake * z) for share, z in self._points])


Reach = Callable[[Sample], float]
"""The fraction of the way from a sample's mean to -1 that an interval covers."""


def low_end(counts: Counts, reach: Reach, sign: float = 1.0) -> float:
    """The low end of the interval for the differences times `sign`."""
    # Sorted, so that the order the differences came in cannot move a rounding.
    values = sorted(counts, reverse=sign < 0)
    sample = Sample([1.0 + sign * value for value in values], [counts[value] for value in values])
    return max(sample.room * (1 - reach(sample)), 0.0) - 1 if sample.room else -1.0


def both_ends(worst: Counts, best: Counts, reach: Reach) -> Interval:
    """An interval whose low end takes the worst case of each difference, and high end the best.

    The high end is the low end of the mirrored sample, so swapping the runs mirrors the interval.
    """
    return low_end(worst, reach), 0.0 - low_end(best, reach, -1.0)


def _pooled(heights: Sequence[float], counts: Sequence[float]) -> Iterator[tuple[float, float]]:
    """Each run of near neighbours as two points with the same count and first three moments."""
    start = 0
    while start < len(heights):
        end = bisect_right(heights, heights[start] * _POOL, start)
        xs, weights = heights[start:end], counts[start:end]
        start = end
        if len(xs) <= 2 or xs[-1] - xs[0] < 1e-12:
            yield from zip(xs, weights, strict=True)
            continue
        total = sum(weights)
        mean = sum(map(mul, xs, weights)) / total
        gaps = [x - mean for x in xs]
        squares = list(map(mul, map(mul, gaps, gaps), weights))
        second = sum(squares)
        lean = sum(map(mul, squares, gaps)) / second / 2
        half = math.sqrt(second / total + lean * lean)
        yield mean + lean - half, total * (1 + lean / half) / 2
        yield mean + lean + half, total * (1 - lean / half) / 2
