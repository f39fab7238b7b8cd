"""The page's one unit: points out of 100, each a hundredth of the 0-1 scale."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from gitbench.format.figures import Effect, Plan
from gitbench.format.probe import ProbeSet
from gitbench.format.results import Result
from gitbench.reports.html.scale import bounded
from gitbench.text import count, one_line
from gitbench.verdict.pairs import unit_score
from gitbench.verdict.wording import in_points


def points(score: float | None) -> str:
    return "n/a" if score is None else f"{round(100 * bounded(score), 1):g}"


def margin_words(margin: float | None) -> str:
    return "none" if margin is None else f"{100 * margin:.10g} point{'' if margin == 0.01 else 's'}"


def _signed(amount: float, rounding: Callable[[float], int]) -> str:
    size = in_points(bounded(amount), rounding)
    return f"{math.copysign(size, amount):+g}" if size else "0"


def change(amount: float) -> str:
    return _signed(amount, round)


def span(effect: Effect) -> str:
    """Rounded outwards, as in the verdict's sentence, so that the two never disagree."""
    low = _signed(effect.low, math.ceil if effect.low < 0 else math.floor)
    high = _signed(effect.high, math.ceil if effect.high > 0 else math.floor)
    return f"{low} to {high}"


def effect_words(effect: Effect) -> str:
    return f"{change(effect.mean)} points ({span(effect)})"


def plan_in_points(plan: Plan) -> str:
    words = ["no margin" if plan.margin is None else f"margin {margin_words(plan.margin)}"]
    for tag, margin in plan.tag_margins.items():
        words.append(f"{margin_words(margin)} for the tag {one_line(tag, 60)}")
    if plan.max_cost:
        words.append(f"cost at most {plan.max_cost:g} times the baseline's")
    words.append(f"alpha {plan.alpha:g}")
    if plan.repeats > 1:
        words.append(count(plan.repeats, "repeat"))
    if plan.sequential:
        words.append("sequential")
    return ", ".join(words)


def by_probe(results: Sequence[Result]) -> dict[str, list[Result]]:
    grouped = defaultdict(list)
    for result in results:
        grouped[result.id].append(result)
    return dict(grouped)


def unit_scores(probes: ProbeSet, results: Sequence[Result]) -> dict[str, float]:
    """Each answered probe's score from 0 to 1, whatever its scorer's own range."""
    scores = {
        name: unit_score(probes.by_id[name], repeats) for name, repeats in by_probe(results).items()
    }
    return {name: score for name, score in scores.items() if score is not None}
