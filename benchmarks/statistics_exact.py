"""Exact error rates and power of the fixed interval, where a difference takes three values.

The interval only rises with a better score, so the outcomes that pass a bar lie under a
staircase, and walking along it finds them all with about n intervals.
"""

import numpy as np
from scipy.special import bdtr, gammaln, xlog1py, xlogy

from gitbench.verdict.fixed import fixed_reach
from gitbench.verdict.sample import low_end
from gitbench.verdict.student import critical_t

ALPHA = 0.05
PASS_FAIL = (-1.0, 0.0, 1.0)
MIXES = np.r_[0, np.geomspace(1e-4, 0.05, 30), np.linspace(0.06, 1, 40)]
"""From the fewest changed probes that give a mean to the most."""

Values = tuple[float, float, float]


def staircase(n: int, values: Values, bar: float) -> np.ndarray:
    """For each count of the top value, the most of the bottom one that leave `low` above `bar`."""
    t = critical_t(ALPHA, n - 1)

    def passes(bottom: int, top: int) -> bool:
        counts = zip(values, (bottom, n - bottom - top, top), strict=True)
        return (
            low_end({v: count for v, count in counts if count}, lambda s: fixed_reach(s, t)) > bar
        )

    limits, bottom = [], -1
    for top in range(n + 1):
        bottom = min(bottom, n - top)
        while bottom < n - top and passes(bottom + 1, top):
            bottom += 1
        limits.append(bottom)
    return np.array(limits)


def chance(limits: np.ndarray, p_bottom: np.ndarray, p_top: np.ndarray) -> np.ndarray:
    """The probability of an outcome under the staircase, for each pair of probabilities."""
    n, top = len(limits) - 1, np.arange(len(limits))
    p_bottom, p_top = p_bottom[:, None], p_top[:, None]
    ways = gammaln(n + 1) - gammaln(top + 1) - gammaln(n - top + 1)
    of_top = np.exp(ways + xlogy(top, p_top) + xlog1py(n - top, -p_top))
    of_bottom = bdtr(np.maximum(limits, 0), n - top, np.clip(p_bottom / (1 - p_top), 0, 1))
    return (of_top * of_bottom * (limits >= 0)).sum(axis=1)


def worst_errors(n: int, values: Values, margin: float, verdict: str) -> list[tuple[float, bool]]:
    """At a true drop of `margin`: the highest rate of `verdict`, and whether most probes change."""
    drop, _, gain = values
    mean = -margin
    if verdict == "regressed":  # The mirror image of passing a bar.
        drop, gain, mean = -gain, -drop, margin
    if not drop < mean < gain:
        return []
    fewest, most = max(mean / gain, 0), (mean - drop) / (gain - drop)
    p_gain = fewest + (most - fewest) * MIXES
    p_drop = (mean - p_gain * gain) / drop
    rates = chance(staircase(n, (drop, 0.0, gain), mean), p_drop, p_gain)
    busy = p_drop + p_gain > 0.5
    return [(rates[busy == side].max(), side) for side in (False, True) if (busy == side).any()]


def mcnemar_staircase(n: int) -> np.ndarray:
    """The same staircase for the two-sided exact McNemar test."""
    limits, fewer = [], -1
    for more in range(n + 1):
        while bdtr(fewer + 1, fewer + 1 + more, 0.5) <= ALPHA / 2:
            fewer += 1
        limits.append(min(fewer, n - more))
    return np.array(limits)


def power(n: int, worse: float, better: float) -> float:
    return chance(staircase(n, PASS_FAIL, 0), np.array([better]), np.array([worse]))[0]


def mcnemar_power(n: int, worse: float, better: float) -> float:
    return chance(mcnemar_staircase(n), np.array([better]), np.array([worse]))[0]


def outcomes_only_mcnemar_rejects(n: int) -> int:
    return int(np.maximum(mcnemar_staircase(n) - staircase(n, PASS_FAIL, 0), 0).sum())
