"""Bets on the mean difference, which stay fair however often one looks at them.

A bet against "the mean is at most m" stakes some of its wealth on each difference. If the claim
is true the game is at best fair, so the chance that the wealth ever reaches `goal` is at most
1 / goal. A probe's registered score foretells part of its difference: what passed can only fall.
The bets are on the remainder, which varies less.

All that decides a stop is +, -, *, / and square roots in a fixed order, so that every platform
stops at the same probe.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gitbench.verdict.arithmetic import power
from gitbench.verdict.roots import solve

_NEAR_PURSE, _FAR_PURSE = 0.8, 0.2
_FAR = 2.5
"""One purse expects the mean to be a unit from the bar, and the other this many."""
_MOST_AT_RISK = 0.75
_RICHEST = 1e200
"""A purse is cut to this, so that it cannot overflow."""


class Baseline(NamedTuple):
    """The registered 0-1 scores of all the probes that could be asked."""

    mean: float
    variance: float
    independent: float
    """How many independent probes they are worth, at least."""

    @classmethod
    def of(cls, scores: Sequence[float], group_size: float) -> "Baseline":
        mean = math.fsum(scores) / len(scores)
        variance = math.fsum([(b - mean) * (b - mean) for b in scores]) / len(scores)
        return cls(mean, variance, len(scores) / group_size)


class Round(NamedTuple):
    """One probe's remainder, with the slope and stakes that were set before it was seen."""

    worst: float
    best: float
    slope: float
    near_stake: float
    far_stake: float


class Stakes:
    """Learns the slope and the stakes from the probes answered so far."""

    def __init__(self, baseline: Baseline, margin: float) -> None:
        self._baseline, self._margin = baseline, margin
        self._n = 0
        self._mean_b = self._mean_d = self._bb = self._db = self._dd = 0.0

    def next_round(self, registered: float, worst: float, best: float) -> Round:
        slope = min(max(self._db / (self._bb + 1.0), -1.0), 0.0)
        unexplained = self._dd - 2.0 * slope * self._db + slope * slope * self._bb
        variance = (1.0 + unexplained) / (self._n + 5)
        near = max(self._margin, 2.5 * math.sqrt(variance / self._baseline.independent))
        far = _FAR * near
        foretold = slope * (registered - self._baseline.mean)
        # An unanswered probe teaches nothing, so its true score could not have moved a stake.
        if worst == best:
            self._learn(registered, worst)
        return Round(
            worst - foretold,
            best - foretold,
            slope,
            near / (variance + near * near),
            far / (variance + far * far),
        )

    def _learn(self, registered: float, difference: float) -> None:
        self._n += 1
        b, d = registered - self._mean_b, difference - self._mean_d
        self._mean_b += b / self._n
        self._mean_d += d / self._n
        self._bb += b * (registered - self._mean_b)
        self._db += d * (registered - self._mean_b)
        self._dd += d * (difference - self._mean_d)


class Bettor:
    """Evidence, so far, that the mean is above `line`; or below it, unless `upward`."""

    def __init__(self, baseline: Baseline, line: float, upward: bool) -> None:
        self._baseline, self._line, self._upward = baseline, line, upward
        self._purses = (_NEAR_PURSE, _FAR_PURSE, 0.0, 0.0)
        """The two purses, and each one's sum of stake times slope."""

    def play(self, rounds: Iterable[Round]) -> None:
        near, far, near_leaning, far_leaning = self._purses
        line, upward, mean = self._line, self._upward, self._baseline.mean
        flat_room, tilt = (1.0 + line, 1.0 - mean) if upward else (1.0 - line, mean)
        # This loop is the cost of a sequential analysis, so it calls neither min nor max.
        for worst, best, slope, near_stake, far_stake in rounds:
            gain = worst - line if upward else line - best
            room = flat_room + slope * tilt
            if near_stake * room > _MOST_AT_RISK:
                near_stake = _MOST_AT_RISK / room
            if far_stake * room > _MOST_AT_RISK:
                far_stake = _MOST_AT_RISK / room
            near *= 1.0 + near_stake * gain
            far *= 1.0 + far_stake * gain
            # Only a baseline that was scored again can cost more than the purse holds.
            if not (0.0 <= near <= _RICHEST and 0.0 <= far <= _RICHEST):
                near, far = (min(max(purse, 0.0), _RICHEST) for purse in (near, far))
            near_leaning += near_stake * slope
            far_leaning += far_stake * slope
        self._purses = near, far, near_leaning, far_leaning

    def wealth(self) -> float:
        """The purses, less what they may owe to the baseline's mean being a sample's."""
        near, far, near_leaning, far_leaning = self._purses
        return near * self._kept(near_leaning) + far * self._kept(far_leaning)

    def _kept(self, leaning: float) -> float:
        doubt = leaning * leaning * self._baseline.variance / self._baseline.independent
        return power(max(1.0 - doubt / 128, 0.0), 64)

    def has_won(self, goal: float, group_size: float) -> bool:
        """Probes that move together multiply a purse that many times for one piece of evidence."""
        near, far, _, _ = self._purses
        return near + far >= goal and self.wealth() >= power(goal, group_size)


def anytime_end(
    baseline: Baseline, rounds: Sequence[Round], log_goal: float, upward: bool
) -> float:
    """The line against which a bettor would just hold the goal: the low end, if `upward`."""
    sign = 1.0 if upward else -1.0

    def shortfall(height: float) -> float:
        bettor = Bettor(baseline, sign * (height - 1), upward)
        bettor.play(rounds)
        return log_goal - math.log(max(bettor.wealth(), 1 / _RICHEST))

    # Searched between the far end of the scale and the mean, where no bet gains.
    top = 1 + sign * math.fsum([r.worst if upward else r.best for r in rounds]) / len(rounds)
    top = min(top, 2.0)
    if top <= 1e-9 or shortfall(0.0) >= 0:
        return -sign
    guess = top - math.sqrt(log_goal / len(rounds) / 2)
    return sign * (solve(shortfall, 0, top, guess, tolerance=1e-11) - 1)
