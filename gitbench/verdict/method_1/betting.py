"""The anytime-valid test and interval: a mixture of constant bets.

A bet against "the mean is at most m" stakes a fixed fraction of its wealth on each difference d,
and the stake comes back multiplied by (1 + d) / (1 + m). If the claim is true the game is at best
fair, so the chance that the wealth ever reaches `goal` times its start is at most 1 / goal.

Constant bets, unlike bets fitted to the data so far, can only gain from a better score. That is
what makes the worst case of an unanswered probe the worst case of the verdict.
"""

import math

from gitbench.verdict.roots import solve
from gitbench.verdict.sample import Counts, Interval, Sample, both_ends

STAKES = (0.12, 0.38, 0.8)
PURSES = (0.25, 0.5, 0.25)
"""The share of the starting wealth that each stake plays with."""


class Bettor:
    """Evidence, so far, that the mean is above `mean`."""

    def __init__(self, mean: float) -> None:
        self._mean = mean
        self._small, self._middle, self._large = PURSES

    def play(self, difference: float) -> float:
        """The wealth after one more difference."""
        # Only +, -, * and /, in a fixed order: every platform stops at the same probe.
        gain = (difference - self._mean) / (1.0 + self._mean)
        self._small *= 1.0 + STAKES[0] * gain
        self._middle *= 1.0 + STAKES[1] * gain
        self._large *= 1.0 + STAKES[2] * gain
        return self._small + self._middle + self._large


def anytime_interval(worst: Counts, best: Counts, goal: float) -> Interval:
    """The means against which neither bettor now holds `goal`."""
    if not worst:
        return -1.0, 1.0
    return both_ends(worst, best, lambda sample: _reach(sample, math.log(goal)))


def _reach(sample: Sample, log_goal: float) -> float:
    def excess(odds: float) -> float:
        """Log wealth over the goal, against the mean at which 1 + m = room / (1 + odds)."""
        logs = []
        for stake, purse in zip(STAKES, PURSES, strict=True):
            tilted = stake * (1 + odds) / (1 + stake * odds)
            growth = math.log1p(stake * odds) + sample.log_growth(tilted)
            logs.append(math.log(purse) + sample.n * growth)
        top = max(logs)
        return top + math.log(sum([math.exp(log - top) for log in logs])) - log_goal

    rate = (log_goal + 1) / sample.n
    guess = rate + math.sqrt(2 * rate * sample.spread(0))
    odds = solve(excess, 0, 1e13, guess)
    return odds / (1 + odds)
