"""Every report's one unit: points out of 100, each a hundredth of the 0-1 scale."""

import math
from collections.abc import Callable
from functools import lru_cache

from gitbench.format.figures import Effect, Plan
from gitbench.text import count, one_line
from gitbench.verdict.sentence import USUAL_ALPHA
from gitbench.verdict.wording import confidence, in_points


def bounded(value: float) -> float:
    """Within the range of any score. A sealed record's figures are only its signer's claim."""
    return min(max(value, -1.0), 1.0)


def points(score: float | None, digits: int = 1) -> str:
    return "n/a" if score is None else f"{round(100 * bounded(score), digits):g}"


@lru_cache(maxsize=256)
def points_words(score: float | None) -> str:
    """Of one reply. Most have one of a few scores, and a page may hold 100,000."""
    return "no answer" if score is None else f"{points(score)} points"


def margin_words(margin: float | None) -> str:
    return "none" if margin is None else f"{100 * margin:.10g} point{'' if margin == 0.01 else 's'}"


def _signed(amount: float, rounding: Callable[[float], int]) -> str:
    size = in_points(bounded(amount), rounding)
    return f"{math.copysign(size, amount):+g}" if size else "0"


def change(amount: float) -> str:
    return _signed(amount, round)


def moved(before: float, after: float) -> str:
    """With enough digits that a reader who subtracts gets the change that is printed beside it."""
    for digits in (1, 2, 3):
        old, new = points(before, digits), points(after, digits)
        if change((float(new) - float(old)) / 100) == change(after - before):
            break
    return f"{old} -> {new}"


def span(effect: Effect) -> str:
    """Rounded outwards, as in the verdict's sentence, so that the two never disagree."""
    low = _signed(effect.low, math.ceil if effect.low < 0 else math.floor)
    high = _signed(effect.high, math.ceil if effect.high > 0 else math.floor)
    return f"{low} to {high}"


def effect_words(effect: Effect) -> str:
    return f"{change(effect.mean)} points ({span(effect)})"


def confidence_words(alpha: float) -> str:
    """It names `--alpha` only where someone chose it."""
    return confidence(alpha) if alpha == USUAL_ALPHA else f"{confidence(alpha)} (alpha {alpha:g})"


def plan_in_points(plan: Plan) -> str:
    words = ["no margin" if plan.margin is None else f"margin {margin_words(plan.margin)}"]
    for tag, margin in plan.tag_margins.items():
        words.append(f"{margin_words(margin)} for the tag {one_line(tag, 60)}")
    if plan.max_cost:
        words.append(f"cost at most {plan.max_cost:g} times the baseline's")
    words.append(confidence_words(plan.alpha))
    if plan.repeats > 1:
        words.append(count(plan.repeats, "repeat"))
    if plan.sequential:
        words.append("sequential")
    return ", ".join(words)
