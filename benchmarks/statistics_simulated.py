"""Seeded pairs of runs, on every kind of score."""

from collections.abc import Callable

import numpy as np

rng = np.random.default_rng(1)

Runs = tuple[np.ndarray, np.ndarray]
"""The 0-1 scores before and after."""
Draw = Callable[[float, int], Runs]
"""That many probes, whose true mean difference is minus the given drop."""


def pass_fail(worse: float, better: float, n: int) -> Runs:
    """The baseline scores 80%, or as near as these flips allow."""
    luck = rng.random(n)
    before = luck < min(0.8, 1 - better)
    return before * 1.0, np.where(luck < worse, 0.0, np.where(luck > 1 - better, 1.0, before))


def calibration(drop: float, n: int) -> Runs:
    """Wrong, abstained or right. A third of the probes are drawn afresh, with more wrong."""
    before = rng.choice([0, 0.6, 1], n, p=[0.1, 0.2, 0.7])
    after = rng.choice([0, 0.6, 1], n, p=[0.1 + 3 * drop, 0.2, 0.7 - 3 * drop])
    return before, np.where(rng.random(n) < 1 / 3, after, before)


def continuous(drop: float, n: int) -> Runs:
    """Skewed similarities, to two places."""
    mean = 0.8 - drop
    return np.round(rng.beta(8, 2, n), 2), np.round(rng.beta(3 * mean, 3 * (1 - mean), n), 2)


def repeats(drop: float, n: int) -> Runs:
    """Three repeats of pass/fail probes that differ in difficulty."""
    ease = rng.beta(2, 0.5, n)
    return rng.binomial(3, ease) / 3, rng.binomial(3, ease * (1 - drop / 0.8)) / 3


def rare_drops(drop: float, n: int) -> Runs:
    """Small gains everywhere, paid for by a few total failures."""
    failed = rng.random(n) < (0.03 + drop) / 1.03
    return np.where(failed, 1, 0.97), np.where(failed, 0.0, 1)


def rare_gains(drop: float, n: int) -> Runs:
    gained = rng.random(n) < 0.03
    return np.where(gained, 0.0, 1), np.where(gained, 1, 1 - (0.03 + drop) / 0.97)


def mixture(drop: float, n: int) -> Runs:
    parts = np.array([pass_fail(0.05 + drop, 0.05, n), calibration(drop, n), continuous(drop, n)])
    before, after = parts[rng.integers(3, size=n), :, np.arange(n)].T
    return before, after


KINDS: dict[str, Draw] = {
    "pass/fail, drops only": lambda drop, n: pass_fail(drop, 0, n),
    "pass/fail, 2% better": lambda drop, n: pass_fail(0.02 + drop, 0.02, n),
    "pass/fail, 15% better": lambda drop, n: pass_fail(0.15 + drop, 0.15, n),
    "pass/fail, all change": lambda drop, n: pass_fail((1 + drop) / 2, (1 - drop) / 2, n),
    "calibration": calibration,
    "continuous": continuous,
    "three repeats": repeats,
    "rare full drops": rare_drops,
    "rare full gains": rare_gains,
    "mixture": mixture,
}
