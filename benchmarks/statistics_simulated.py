"""Seeded simulation of whole procedures, on every kind of score."""

from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np

from gitbench.format.figures import Plan
from gitbench.verdict.betting import Bettor
from gitbench.verdict.decide import bar
from gitbench.verdict.fixed import fixed_interval
from gitbench.verdict.sequential import split_alpha

SIZES = (15, 30, 60, 150, 400, 1000, 2000)
MARGINS = (0.0, 0.02, 0.05, 0.1)
RUNS = 10_000
RUNS_IF_CONTINUOUS = 4_000

rng = np.random.default_rng(1)

Shape = tuple[int, int]
Draw = Callable[[float, Shape], np.ndarray]
"""Runs of 0-1 differences whose true mean is minus the given drop."""


def pass_fail(worse: float, better: float, shape: Shape) -> np.ndarray:
    luck = rng.random(shape)
    return (luck > 1 - better).astype(float) - (luck < worse)


def calibration(drop: float, shape: Shape) -> np.ndarray:
    """Wrong, abstained or right. A third of the probes are drawn afresh, with more wrong."""
    before = rng.choice([0, 0.6, 1], shape, p=[0.1, 0.2, 0.7])
    after = rng.choice([0, 0.6, 1], shape, p=[0.1 + 3 * drop, 0.2, 0.7 - 3 * drop])
    return (after - before) * (rng.random(shape) < 1 / 3)


def continuous(drop: float, shape: Shape) -> np.ndarray:
    """Skewed similarities, to three places."""
    mean = 0.8 - drop
    return np.round(rng.beta(3 * mean, 3 * (1 - mean), shape) - rng.beta(8, 2, shape), 3)


def repeats(drop: float, shape: Shape) -> np.ndarray:
    """Three repeats of pass/fail probes that differ in difficulty."""
    ease = rng.beta(2, 0.5, shape)
    return (rng.binomial(3, ease * (1 - drop / 0.8)) - rng.binomial(3, ease)) / 3


def rare_drops(drop: float, shape: Shape) -> np.ndarray:
    """Small gains everywhere, paid for by a few total failures."""
    failed = rng.random(shape) < (0.03 + drop) / 1.03
    return np.where(failed, -1, np.round(rng.uniform(0.01, 0.05, shape), 2))


def rare_gains(drop: float, shape: Shape) -> np.ndarray:
    return np.where(rng.random(shape) < 0.03, 1, -(0.03 + drop) / 0.97)


def mixture(drop: float, shape: Shape) -> np.ndarray:
    parts = pass_fail(0.05 + drop, 0.05, shape), calibration(drop, shape), continuous(drop, shape)
    return np.choose(rng.integers(3, size=shape), parts)


KINDS: dict[str, Draw] = {
    "pass/fail, drops only": lambda drop, shape: pass_fail(drop, 0, shape),
    "pass/fail, 2% better": lambda drop, shape: pass_fail(0.02 + drop, 0.02, shape),
    "pass/fail, 15% better": lambda drop, shape: pass_fail(0.15 + drop, 0.15, shape),
    "pass/fail, all change": lambda drop, shape: pass_fail((1 + drop) / 2, (1 - drop) / 2, shape),
    "calibration": calibration,
    "continuous": continuous,
    "three repeats": repeats,
    "rare full drops": rare_drops,
    "rare full gains": rare_gains,
    "mixture": mixture,
}


def errors(draw: Draw, n: int, margin: float, sequential: bool) -> tuple[float, float]:
    """`rates` where the true drop is the margin, so that both are errors."""
    runs = RUNS_IF_CONTINUOUS if draw in (continuous, mixture) else RUNS
    return rates(draw(margin, (runs, n)), Plan(margin=margin or None, sequential=sequential))


def rates(runs: np.ndarray, plan: Plan) -> tuple[float, float]:
    """The shares of runs called `regressed`, and called `held` or `improved`."""
    early, final = split_alpha(plan, runs.shape[1])
    line = bar(plan.margin)
    side = np.zeros(len(runs))
    if early:
        # The shipped bettors are plain arithmetic, so they can play every run at once.
        up, down = Bettor(line), Bettor(-line)
        for column in np.ascontiguousarray(runs.T[:-1]):
            above, below = up.play(column) >= 2 / early, down.play(-column) >= 2 / early
            side = np.where(side, side, above.astype(float) - below)

    @cache
    def last_look(values: tuple[float, ...], counts: tuple[int, ...]) -> int:
        seen = Counter(dict(zip(values, counts, strict=True)))
        low, high = fixed_interval(seen, seen, final)
        return (low > line) - (high < line)

    for i in np.flatnonzero(side == 0):
        values, counts = np.unique(runs[i], return_counts=True)
        side[i] = last_look(tuple(values.tolist()), tuple(counts.tolist()))
    return float(np.mean(side < 0)), float(np.mean(side > 0))
