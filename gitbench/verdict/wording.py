"""Verdicts in plain words. A point is a hundredth of the 0-1 scale."""

import math
from collections.abc import Callable

from gitbench.format.figures import Effect, Plan, Verdict

_SMALL_SAMPLE = 100
"""Below this many probes, one flip moves the mean by more than a point."""


def count(n: float, noun: str) -> str:
    """Such as `1 probe` or `2,000 probes`."""
    return f"{n:,.10g} {noun}{'' if n == 1 else 's'}"


def in_points(amount: float, rounding: Callable[[float], int] = math.ceil) -> float:
    """The size of a 0-1 amount. It is rounded up unless told, so that no drop is understated."""
    steps = 10 if abs(amount) >= 0.01 else 100
    return rounding(round(abs(amount) * 100 * steps, 6)) / steps


def margin_phrase(margin: float) -> str:
    return f"the margin of {count(margin * 100, 'point')}"


def significance_note(n_pairs: int) -> str | None:
    """A warning when too few probes were answered on both sides for their mean to say much."""
    if not n_pairs:
        return "No probe was answered on both sides, so nothing was measured."
    if n_pairs >= _SMALL_SAMPLE:
        return None
    return (
        f"This is a small sample: with {count(n_pairs, 'probe')}, one flip moves the mean by "
        f"about {1 / n_pairs:.2g} (1/{n_pairs}). Go by the interval and the flips, not the mean."
    )


def verdict_sentence(
    verdict: Verdict, effect: Effect, plan: Plan, n_run: int, n_unanswered: int
) -> str:
    """What the verdict means, how large a drop is still possible, and what to do about it."""
    sentences = [_finding(verdict, effect, plan.margin, count(n_run, "probe"))]
    missing = f"{count(n_unanswered, 'probe')} went unanswered"
    if verdict != "inconclusive":
        if n_unanswered:
            sentences.append(f"{missing}, and the verdict stands whatever the missing scores are.")
    elif n_unanswered:
        sentences.append(f"{missing}, and this allows for any score there. Get the answers.")
    elif plan.margin is not None:
        sentences.append("To settle it, register more probes.")
    else:
        sentences.append("If a drop that size would matter, register more probes and a margin.")
    if verdict == "held" and plan.sequential and effect.mean > 0:
        sentences.append("It may even be better: a sequential run stops once the margin is met.")
    return " ".join(sentences)


def _finding(verdict: Verdict, effect: Effect, margin: float | None, probes: str) -> str:
    near, far = sorted((effect.low, effect.high), key=abs)
    span = f"between {in_points(near, math.floor):g} and {in_points(far):g} points out of 100"
    if verdict == "improved":
        return f"The model is better: on {probes} it gained {span}."
    dropped = f"on {probes} it dropped by {span}"
    worst = f"{count(in_points(effect.low), 'point')} out of 100"
    possible = f"a drop of up to {worst} is still possible"
    if margin is None:
        if verdict == "regressed":
            return f"The model is certainly worse: {dropped}."
        gain = f"a gain of up to {in_points(effect.high):g}"
        return f"No change was shown on {probes}, but {possible}, as is {gain}."
    allowed = margin_phrase(margin)
    if verdict == "regressed":
        return f"The model is certainly worse, and by more than {allowed}: {dropped}."
    if effect.high < 0:
        within = "but within" if verdict == "held" else "and may or may not be within"
        return f"The model is certainly worse, {within} {allowed}: {dropped}."
    if verdict == "held":
        return f"The model held within {allowed}: on {probes}, any drop is at most {worst}."
    return f"On {probes} it is not known whether the model held within {allowed}: {possible}."
