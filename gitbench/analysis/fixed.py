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
from collections.abc import Sequence

from gitbench.analysis.roots import solve
from gitbench.analysis.sample import Interval, Sample, both_ends
from gitbench.analysis.student import critical_t


def fixed_interval(worst: Sequence[float], best: Sequence[float], alpha: float) -> Interval:
    """The two-sided interval for the mean of differences known to lie between these."""
    if len(worst) < 2:
        return -1.0, 1.0
    t = critical_t(alpha, len(worst) - 1)
    return both_ends(worst, best, lambda sample: fixed_reach(sample, t))


def fixed_reach(sample: Sample, t: float) -> float:
    """How far towards -1 the interval reaches, given the critical value."""
    c = t * t / sample.n
    at_edge = sample.spread(1) if sample.offsets[0] > -1 else math.inf
    stake = 1.0
    if at_edge > c:
        guess = math.sqrt(c / sample.spread(0))
        stake = solve(lambda s: s - math.sqrt(c / sample.spread(s)), 0, 1, guess)

    # The score test alone is too quick when the evidence is a handful of large changes. This is
    # the log likelihood ratio, per probe, at which normal data would reach t.
    needed = math.log1p(t * t / (sample.n - 1)) / 2

    def excess(s: float) -> float:
        return math.log1p(s * s * sample.spread(s)) + sample.log_growth(s) - needed

    if math.log1p(c) + sample.log_growth(stake) < needed:
        if at_edge < math.inf and excess(1) <= 0:
            stake = 1.0
        else:
            # The reach is at its minimum over stakes here, so the stake's error counts squared.
            stake = solve(excess, stake, 1, stake * 1.02, tolerance=1e-7)
        c = math.expm1(needed - sample.log_growth(stake))
    return c / (stake * (1 + c))
