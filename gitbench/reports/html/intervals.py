"""Where differences and their intervals fall, against zero and the margin."""

from collections.abc import Sequence
from typing import NamedTuple

from gitbench.format.figures import Effect
from gitbench.reports.html.scale import Mark, Scale
from gitbench.reports.points import bounded, effect_words, margin_words


class Axis(NamedTuple):
    """One scale for all the intervals that were judged by one plan."""

    scale: Scale
    zero: str
    margin: Mark | None
    ticks: list[Mark]


class Bar(NamedTuple):
    """The positions of one effect along its axis."""

    low: str
    mean: str
    high: str
    tone: str
    figures: str


def axis_for(effects: Sequence[Effect], margin: float | None) -> Axis:
    limit = -(margin or 0)
    values = [bounded(v) for effect in effects for v in (effect.low, effect.mean, effect.high)]
    low, high = min([limit, *values]), max([0, *values])
    span = max(high - low, 0.01)
    # Each line's label stands on its outer side, so the two cannot collide.
    start, end = min(low, limit - span * 0.4), max(high, span * 0.3)
    scale = Scale(start - span * 0.06, end + span * 0.06)
    ticks = [Mark(scale.at(tick), f"{100 * tick:+g}" if tick else "0") for tick in scale.ticks()]
    return with_margin(Axis(scale, scale.at(0), None, ticks), margin)


def with_margin(axis: Axis, margin: float | None) -> Axis:
    if not margin or -margin < axis.scale.start:
        return axis
    return axis._replace(margin=Mark(axis.scale.at(-margin), margin_words(margin)))


def bar_of(effect: Effect, axis: Axis, tone: str) -> Bar:
    at = axis.scale.at
    return Bar(at(effect.low), at(effect.mean), at(effect.high), tone, effect_words(effect))
