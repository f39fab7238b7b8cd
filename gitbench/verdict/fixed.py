"""The interval for a number of probes fixed in advance.

A mean is ruled out only if the score test and the likelihood-ratio test both rule it out. Each
compares the sample with the best-fitting distribution on [-1, 1] that has that mean.

Below the sample's mean, those fits give a value the weight share / ((1 + c) * (1 + s * offset)),
for a stake s in (0, 1]. While s < 1 the weights sum to one, so c = s**2 * spread(s). At s = 1, c
is free to grow, and the weight left over sits at -1: a drop too rare to have been seen. Then

    the fit's mean is c / (s * (1 + c)) of the way from the sample's mean to -1,
    the squared score statistic is n * c,
    the log likelihood ratio is n * (log(1 + c) + log_growth(s)),

so each test's limit is one root in s. On pass/fail scores the score test is Tango's.
"""

import math

from gitbench.verdict.roots import solve
from gitbench.verdict.sample import Counts, Interval, Sample, both_ends
from gitbench.verdict.student import critical_t

CONTINUITY = 1 / 3
"""The part of one full flip by which the likelihood ratio's limit is moved outwards.

Without it, a verdict that rests on six or seven flips is wrong too often.
"""


def fixed_interval(
    worst: Counts, best: Counts, alpha: float, freedom: int | None = None
) -> Interval:
    """The two-sided interval for the mean of differences known to lie between these."""
    n = round(sum(worst.values()))
    if n < 2:
        return -1.0, 1.0
    t = critical_t(alpha, freedom or n - 1)
    return both_ends(worst, best, lambda sample: fixed_reach(sample, t))


def fixed_reach(sample: Sample, t: float) -> float:
    """How far towards -1 the interval reaches, given the critical value."""
    c = t * t / sample.n
    at_edge = math.inf if sample.touches_bottom else sample.spread(1)
    stake = 1.0
    if at_edge > c:
        guess = math.sqrt(c / sample.spread(0))
        stake = solve(lambda s: s - math.sqrt(c / sample.spread(s)), 0, 1, guess)
    score_reach = c / (stake * (1 + c))

    # The log likelihood ratio, per probe, at which normal data would reach t.
    needed = math.log1p(t * t / (sample.n - 1)) / 2

    def ratio_reach(s: float) -> float:
        """An upper bound on the likelihood ratio's reach, and equal to it at the right stake."""
        continuity = CONTINUITY / (sample.n * sample.room)
        return continuity - math.expm1(sample.log_growth(s) - needed) / s

    def excess(s: float) -> float:
        return math.log1p(s * s * sample.spread(s)) + sample.log_growth(s) - needed

    if ratio_reach(stake) <= score_reach:
        return score_reach
    if not sample.touches_bottom and excess(1) <= 0:
        return max(score_reach, ratio_reach(1))
    # The right stake is a minimum of the bound, so its error counts squared.
    return max(score_reach, ratio_reach(solve(excess, 0, 1, stake, tolerance=1e-7)))
