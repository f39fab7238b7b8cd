"""Critical values of Student's t."""

import math
from functools import lru_cache

from gitbench.verdict.roots import solve

_NEARLY_NORMAL = 500
"""From these degrees of freedom on, the series is both faster and more accurate."""


@lru_cache(maxsize=1024)
def critical_t(alpha: float, freedom: int) -> float:
    """The value that |t| exceeds with probability `alpha`."""
    # One degree of freedom has the heaviest tails, and its critical value is below 1 / alpha.
    most, target = 1 / alpha, math.sqrt(-2 * math.log(alpha))
    if freedom < _NEARLY_NORMAL:
        return solve(
            lambda t: math.sqrt(-2 * _log_tails(t, freedom)) - target, 0, most, 0.8 * target
        )
    z = solve(lambda z: math.log(alpha / math.erfc(z / math.sqrt(2))), 0, target, 0.8 * target)
    return _from_normal(z, freedom)


def _from_normal(z: float, freedom: int) -> float:
    """The Cornish-Fisher series, in powers of 1 / freedom."""
    s = z * z
    terms = (
        1,
        (s + 1) / 4,
        ((5 * s + 16) * s + 3) / 96,
        (((3 * s + 19) * s + 17) * s - 15) / 384,
        ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160,
    )
    return z * math.fsum(term * freedom**-power for power, term in enumerate(terms))


def _log_tails(t: float, freedom: int) -> float:
    """The logarithm of P(|T| > t), a regularised incomplete beta function."""
    a, ratio = freedom / 2, t * t / freedom
    front = (
        math.lgamma(a + 0.5)
        - math.lgamma(a)
        - math.lgamma(0.5)
        - (a + 0.5) * math.log1p(ratio)
        + math.log(ratio) / 2
    )
    if t > 2:
        return front + math.log(_beta_fraction(a, 0.5, 1 / (1 + ratio)))
    return math.log1p(-math.exp(front) * _beta_fraction(0.5, a, ratio / (1 + ratio)))


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The incomplete beta function's continued fraction, by its forward recurrence."""
    # Both convergents are divided by the newer denominator at each step, so nothing overflows.
    older_top, older_bottom, value = 0.0, 1.0, 1.0
    for m in range(1000):
        start = value
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        for term in (odd, even):
            older_bottom = 1 / (1 + term * older_bottom)
            older_top, value = value * older_bottom, (value + term * older_top) * older_bottom
        if abs(value - start) <= 1e-14 * abs(value):
            break
    return value / a
