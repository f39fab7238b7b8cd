"""Asking probes in a fixed order, and stopping once the verdict is certain."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Sequence

from gitbench.format.figures import Plan
from gitbench.format.probe import Probe, ProbeSet
from gitbench.format.results import Result
from gitbench.verdict.betting import Bettor, anytime_interval
from gitbench.verdict.decide import bar
from gitbench.verdict.fixed import fixed_interval
from gitbench.verdict.sample import Interval
from gitbench.verdict.scores import extremes
from gitbench.verdict.trial import Trial


def sequential_order(probes: ProbeSet, registration: str) -> list[Probe]:
    """The order in which probes count against this commit ID. It is part of the format."""
    return [probes.by_id[name] for name in ordered_ids(probes.by_id, registration)]


def ordered_ids(ids: Iterable[str], registration: str) -> list[str]:
    """`sequential_order`, for ids."""
    return sorted(ids, key=lambda name: hashlib.sha256(f"{registration}:{name}".encode()).digest())


def split_alpha(plan: Plan, total: int) -> tuple[float, float]:
    """The alpha spent on stopping early, and what is left for the look after the last probe.

    A small set has few calls to save and needs its power at the end; a large one is the reverse.
    """
    share = min(max(total / 1000, 0.3), 0.8) if plan.sequential else 0.0
    return plan.alpha * share, plan.alpha * (1 - share)


class SequentialTest:
    """Counts the probes of a set of `total`, given in `sequential_order`.

    Under a plan that is not sequential it never stops early.
    """

    def __init__(self, plan: Plan, total: int) -> None:
        early, self._final_alpha = split_alpha(plan, total)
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
        """The probes counted so far."""
        return len(self._worst)

    def add(self, probe: Probe, before: Sequence[Result], after: Sequence[Result]) -> bool:
        """Count all repeats of the next probe. True means that the rest can be skipped.

        Once it is True it stays so, and later probes are ignored.
        """
        worst, best = extremes(probe, before, after)
        return self.count([worst], [best])

    def count(self, worst: Sequence[float], best: Sequence[float]) -> bool:
        """Like `add`, for several probes, given the least and the most each difference can be."""
        if self._above or self._below:
            return True
        taken = len(worst)
        up, down, goal = self._up.play, self._down.play, self._goal
        for i in range(min(taken, self._early_looks - self.n_run)):
            self._above, self._below = up(worst[i]) >= goal, down(-best[i]) >= goal
            if self._above or self._below:
                taken = i + 1
                break
        self._worst += worst[:taken]
        self._best += best[:taken]
        return self._above or self._below

    def interval(self) -> Interval:
        """The interval for the probes counted so far."""
        worst = Counter(self._worst)
        best = worst if self._best == self._worst else Counter(self._best)
        if self.n_run > self._early_looks:
            return fixed_interval(worst, best, self._final_alpha)
        low, high = anytime_interval(worst, best, self._goal)
        # The ends are rounded roots. The bettors say which side of the bar they are on.
        just_above, just_below = math.nextafter(self._bar, 1), math.nextafter(self._bar, -1)
        return (
            max(low, just_above) if self._above else min(low, self._bar),
            min(high, just_below) if self._below else max(high, self._bar),
        )


class StoppingRule:
    """Which probes a sequential run asks, and when it ends."""

    def __init__(self, trial: Trial) -> None:
        self.order = sequential_order(trial.probes, trial.registration)
        self.done = False
        self._test = SequentialTest(trial.plan, len(trial.probes))

    def wants(self, probe: Probe) -> bool:
        """Whether the probe would count if it came next. Once False for a probe, it stays so."""
        return not self.done

    def add(self, probe: Probe, before: Sequence[Result], after: Sequence[Result]) -> None:
        """Count every repeat of the next probe in `order` that is wanted."""
        self.done = self._test.add(probe, before, after)
