"""Figures in plain words. A point is a hundredth of the 0-1 scale.

Records store the gates' reasons, but no verifier compares them, so the wording may change.
"""

import math
from collections.abc import Callable, Sequence

from gitbench.format.figures import Effect
from gitbench.text import clip
from gitbench.verdict.decide import decide

_SMALL_SAMPLE = 100
"""Below this many probes, one flip moves the mean by more than a point."""


def count(n: float, noun: str) -> str:
    """Such as `1 probe` or `2,000 probes`."""
    return f"{n:,.10g} {noun}{'' if n == 1 else 's'}"


def in_points(amount: float, rounding: Callable[[float], int] = math.ceil) -> float:
    """The size of a 0-1 amount. It is rounded up unless told, so that no drop is understated."""
    steps = 10 if abs(amount) >= 0.01 else 100
    return rounding(round(abs(amount) * 100 * steps, 6)) / steps


def points(amount: float) -> str:
    return count(in_points(amount), "point")


def confidence(alpha: float) -> str:
    return f"{100 * (1 - float(f'{alpha:.3g}')):.10g}% confidence"


def quoted(name: str) -> str:
    return f'"{clip(name, 80)}"'


def listed(names: Sequence[str], total: int | None = None, most: int = 5) -> str:
    """The first few names of `total`, and how many more there are."""
    shown = ", ".join(map(quoted, names[:most]))
    more = (total or len(names)) - len(names[:most])
    return f"{shown} and {more:,} more" if more else shown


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


def effect_sentence(
    subject: str, effect: Effect, margin: float, n: int, answered: int | None, alpha: float
) -> str:
    """What was seen, how far the truth may be from it, and what that means for the margin.

    Of the `n` probes, `answered` have a score on both sides. None says that some may not.
    """
    if not n:
        return f"{subject} was not measured: no probe was counted."
    if answered == 0:
        return f"{subject} was not measured: no probe was answered on both sides."
    probes = count(n, "probe")
    if answered != n:
        probes = f"{'what was answered' if answered is None else f'{answered:,}'} of {probes}"
    size = f"{count(in_points(effect.mean, round), 'point')} out of 100"
    seen = f"{'rose' if effect.mean > 0 else 'fell'} by {size}"
    if abs(effect.mean) < 5e-5:
        seen = "did not change" if abs(effect.mean) < 1e-12 else "changed by under 0.01 points"
    return (
        f"{subject} {seen} on {probes} ({confidence(alpha)}: {_span(effect)}), "
        f"{_meaning(effect, margin)}."
    )


def _span(effect: Effect) -> str:
    """Both ends are rounded outwards."""
    low, high = effect.low, effect.high
    if low > 0:
        return f"a rise of {in_points(low, math.floor):g} to {in_points(high):g} points"
    if high < 0:
        return f"a fall of {in_points(high, math.floor):g} to {in_points(low):g} points"
    return f"from a fall of {in_points(low):g} to a rise of {points(high)}"


def _meaning(effect: Effect, margin: float) -> str:
    verdict, allowed = decide((effect.low, effect.high), margin), margin_phrase(margin)
    if verdict == "improved":
        return "so it is better"
    if verdict == "regressed":
        return f"so it is worse by more than {allowed}" if margin else "so it is worse"
    if effect.high < 0:
        within = "but within" if verdict == "held" else "and may be beyond"
        return f"so it is worse, {within} {allowed}"
    if verdict == "held":
        return f"which is within {allowed}"
    if margin:
        return f"so a fall beyond {allowed} is not ruled out"
    return "so it is not shown to be better or worse"
