"""Asking probes in a fixed order, and stopping once the mean is decided."""

import math
from collections import Counter
from collections.abc import Sequence

from gitbench.format.figures import Plan
from gitbench.verdict.decide import bar, on_the_side_shown
from gitbench.verdict.fixed import fixed_interval
from gitbench.verdict.looks import early_share
from gitbench.verdict.method_1.betting import Bettor, anytime_interval
from gitbench.verdict.sample import Interval


class SequentialTest:
    """Counts the probes of a set of `total`, in the order asked.

    Under a plan that is not sequential it never stops early.
    """

    def __init__(self, plan: Plan, total: int) -> None:
        share = early_share(plan, total, most=0.8)
        early, self._final_alpha = plan.alpha * share, plan.alpha * (1 - share)
        self._goal = 2 / early if early else math.inf
        self._early_looks = total - 1 if early else 0
        self._bar = bar(plan.margin)
        # Every verdict but `inconclusive` puts the whole interval on one side of the bar.
        self._up, self._down = Bettor(self._bar), Bettor(-self._bar)
        self._above = self._below = False
        self._worst: list[float] = []
        self._best: list[float] = []

    @property
    def n_run(self) -> int:
        """The probes counted."""
        return len(self._worst)

    def count(self, worst: Sequence[float], best: Sequence[float]) -> None:
        """Count up to the stop, given the least and the most that each difference can be."""
        taken = len(worst)
        up, down, goal = self._up.play, self._down.play, self._goal
        for i in range(min(taken, self._early_looks)):
            self._above, self._below = up(worst[i]) >= goal, down(-best[i]) >= goal
            if self._above or self._below:
                taken = i + 1
                break
        self._worst, self._best = list(worst[:taken]), list(best[:taken])

    def interval(self) -> Interval:
        """The interval for the probes counted."""
        worst = Counter(self._worst)
        best = worst if self._best == self._worst else Counter(self._best)
        if self.n_run > self._early_looks:
            return fixed_interval(worst, best, self._final_alpha)
        interval = anytime_interval(worst, best, self._goal)
        return on_the_side_shown(interval, self._bar, self._above, self._below)
