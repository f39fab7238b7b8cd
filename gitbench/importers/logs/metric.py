"""Which of a log's scores counts, and how it maps to 0-1. Neither is ever guessed."""

import math
import re
from typing import Any, NamedTuple

from gitbench.importers.logs.log import BadLog, Log, is_missing

_NUMBER = r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?"
_SCALED = re.compile(rf"(.+)=({_NUMBER})\.\.({_NUMBER})", re.DOTALL)
_ROUNDING = 1e-9


class Scale(NamedTuple):
    """A metric, with its worst and best values."""

    name: str
    worst: float = 0.0
    best: float = 1.0

    def __str__(self) -> str:
        """As `--metric` takes it."""
        ends = (f"{end:.15f}".rstrip("0").rstrip(".") for end in (self.worst, self.best))
        return f"{self.name}={'..'.join(ends)}"

    def score(self, value: Any, sample: str) -> float | None:
        """On 0-1. None where the log has none."""
        if is_missing(value):
            return None
        if not isinstance(value, int | float):
            raise BadLog(
                f"the {self.name} of {sample} is {str(value)[:40]!r}, and no number. Pick another "
                "--metric"
            )
        low, high = sorted((self.worst, self.best))
        if not low - _ROUNDING <= value <= high + _ROUNDING:
            raise BadLog(
                f"the {self.name} of {sample} is {str(value)[:40]}, outside {low:g} to {high:g}. "
                f"Give its worst and best values, as in --metric {self.name}=WORST..BEST"
            )
        return min(max(0.0, (value - self.worst) / (self.best - self.worst)), 1.0)


def choose_metric(log: Log, given: str | None) -> Scale:
    """`given` is `NAME` or `NAME=WORST..BEST`."""
    if not log.metrics:
        raise BadLog(f"it holds no scores. Have {log.tool} score the run")
    scaled = _SCALED.fullmatch(given or "")
    name = scaled[1] if scaled else given or log.default_metric
    choices = " or ".join(_as_typed(log, each) for each in log.metrics)
    if name is None:
        if len(log.metrics) > 1:
            raise BadLog(f"it has several metrics. Pick one with --metric: {choices}")
        (name,) = log.metrics
    if name not in log.metrics:
        raise BadLog(f"it has no metric {name!r}. Pick one with --metric: {choices}")

    higher = log.metrics[name].higher_is_better
    if scaled is None:
        if higher:
            return Scale(name)
        known = "does not say whether a higher" if higher is None else "says that a lower"
        raise BadLog(
            f"it {known} {name} is better. Give the worst and best values: "
            f"--metric {name}=0..1 if 1 is best, or {name}=1..0 if 0 is"
        )
    scale = Scale(name, float(scaled[2]), float(scaled[3]))
    if math.isclose(scale.worst, scale.best):
        raise BadLog(f"the worst and best values of {name} must differ")
    if higher is False and scale.best > scale.worst:
        raise BadLog(f"it says that a lower {name} is better. Give the worst value first")
    return scale


def _as_typed(log: Log, name: str) -> str:
    return name if log.metrics[name].higher_is_better else f"{name}=WORST..BEST"
