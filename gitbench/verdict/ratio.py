"""The interval for a ratio of two totals. It decides stops, so every platform gets the same."""

import math
from collections.abc import Sequence

from gitbench.verdict.arithmetic import power
from gitbench.verdict.student import critical_t

FEWEST = 5
_SKEW = 3.0
"""Reply lengths are skewed, so the critical value grows by this, over the root of the count."""
_UNSEEN = 4.0
"""A sample is taken to have missed this many probes whose cost doubled."""


def ratio_of_totals(
    before: Sequence[float], after: Sequence[float], alpha: float
) -> tuple[float, float, float | None] | None:
    """After over before, and its interval, from the costs of independent probes or groups.

    None if the total before is 0. The high end is None where there is no limit.
    """
    n, old, new = len(before), math.fsum(before), math.fsum(after)
    if not old or not math.isfinite(ratio := new / old):
        return None
    if n < FEWEST:
        return ratio, 0.0, None
    if not new:
        return 0.0, 0.0, 0.0
    shares = [y / new - x / old for x, y in zip(before, after, strict=True)]
    log_error = math.sqrt(math.fsum([share * share for share in shares]) * n / (n - 1))
    # Rounded, since the last digits of a critical value depend on the C library.
    t = round(critical_t(alpha, n - 1), 4) * (1 + _SKEW / math.sqrt(n))
    factor = power(math.e, t * log_error + _UNSEEN / n)
    return ratio, ratio / factor, high if math.isfinite(high := ratio * factor) else None
