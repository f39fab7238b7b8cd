"""Where a value falls along a chart: a percentage, so that charts stretch and text does not."""

import math
from typing import NamedTuple

from gitbench.reports.points import bounded


def percent(share: float) -> str:
    return f"{round(100 * share, 2):g}%"


def letter(at: int) -> str:
    """`A` to `Z`, then `A2`: stands for a name that a chart has no room for."""
    lap, place = divmod(at, 26)
    return f"{chr(ord('A') + place)}{lap + 1 if lap else ''}"


class Mark(NamedTuple):
    """A labelled position along a scale."""

    at: str
    label: str


class Scale(NamedTuple):
    start: float
    end: float

    def share(self, value: float) -> float:
        return (bounded(value) - self.start) / (self.end - self.start)

    def at(self, value: float) -> str:
        return percent(self.share(value))

    def ticks(self) -> list[float]:
        """Up to five round values, clear of both ends."""
        low, high = sorted(self)
        span = high - low
        unit = 10.0 ** math.floor(math.log10(span / 5))
        step = next(unit * k for k in (1, 2, 5, 10, 20) if unit * k >= span / 5)
        first = math.ceil(bounded(low + span * 0.03) / step)
        last = math.floor(bounded(high - span * 0.03) / step + 1e-9)
        return [round(k * step, 9) for k in range(first, last + 1)]
