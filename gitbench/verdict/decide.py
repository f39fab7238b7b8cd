"""The table that turns an interval into a verdict, and a verdict into an exit code."""

from collections.abc import Sequence

from gitbench.format.figures import Effect, Plan, Verdict
from gitbench.verdict.sample import Interval
from gitbench.verdict.scores import mean_of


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


def exit_code(verdict: Verdict, plan: Plan, n_unanswered: int) -> int:
    """What `compare` exits with."""
    if verdict == "regressed":
        return 1
    if verdict == "inconclusive" and (plan.margin is not None or n_unanswered):
        return 3
    return 0
