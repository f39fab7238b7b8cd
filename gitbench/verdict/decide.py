"""The table that turns an interval into a verdict, and a verdict into an exit code."""

import math
from collections.abc import Sequence

from gitbench.format.figures import Effect, Gate, Verdict
from gitbench.verdict.sample import Interval
from gitbench.verdict.scores import mean_of

PASSES: tuple[Verdict, ...] = ("held", "improved")


def bar(margin: float | None) -> float:
    """The mean difference that separates a pass from a regression."""
    return -margin if margin else 0.0


def decide(interval: Interval, margin: float | None) -> Verdict:
    """The first verdict that the interval supports."""
    low, high = interval
    if low > 0:
        return "improved"
    if low > bar(margin):
        return "held"
    if high < bar(margin):
        return "regressed"
    return "inconclusive"


def effect(differences: Sequence[float | None], interval: Interval) -> Effect:
    """The mean of the differences that were observed, with the interval for all of them."""
    low, high = interval
    mean = mean_of(differences) or 0.0
    # What is known of half-answered probes can put the answered ones' mean out of reach.
    return Effect(mean=min(max(mean, low), high), low=low, high=high)


def on_the_side_shown(interval: Interval, line: float, above: bool, below: bool) -> Interval:
    """An interval's ends are rounded roots. The bettors say which side of `line` they are on."""
    low, high = interval
    return (
        max(low, math.nextafter(line, 1)) if above else min(low, line),
        min(high, math.nextafter(line, -1)) if below else max(high, line),
    )


def deciding_gate(gates: Sequence[Gate]) -> Gate:
    """The first gate with the worst outcome.

    If all pass that is the mean's, unless `reading` shows, which puts its rise in doubt.
    """
    severity = {"regressed": 2, "inconclusive": 1}
    return max(gates, key=lambda gate: (severity.get(gate.verdict, 0), _doubts_the_rise(gate)))


def _doubts_the_rise(gate: Gate) -> bool:
    return gate.name == "reading" and gate.verdict == "held"


def exit_code(verdict: Verdict) -> int:
    """What `compare` exits with."""
    if verdict in PASSES:
        return 0
    return 1 if verdict == "regressed" else 3
