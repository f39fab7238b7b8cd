"""Differences with their intervals, drawn against zero and the margin."""

from collections.abc import Sequence

from gitbench.format.figures import Effect
from gitbench.format.summary import interval
from gitbench.reports.html.markup import Html, el
from gitbench.reports.html.scale import Scale, bounded


class Ruler:
    """One scale for all the intervals that were judged by one plan."""

    def __init__(self, effects: Sequence[Effect], margin: float | None) -> None:
        self._margin = margin
        limit = -(margin or 0)
        values = [bounded(v) for effect in effects for v in (effect.low, effect.mean, effect.high)]
        low, high = min([limit, *values]), max([0, *values])
        span = max(high - low, 0.01)
        # Each line's label stands on its outer side, so the two cannot collide.
        start, end = min(low, limit - span * 0.4), max(high, span * 0.3)
        self._scale = Scale(start - span * 0.06, end + span * 0.06)

    def _lines(self) -> list[Html]:
        zero = self._scale.at(0)
        lines = [el("line.zero", x1=zero, x2=zero, y2="100%")]
        if self._margin is not None:
            limit = self._scale.at(-self._margin)
            lines.insert(0, el("rect.beyond", width=limit, height="100%"))
            lines.append(el("line.margin", x1=limit, x2=limit, y2="100%"))
        return lines

    def legend(self) -> Html:
        labels = [el("text", "no change", x=self._scale.at(0), dx=6, y=15)]
        if self._margin is not None:
            limit, words = self._scale.at(-self._margin), f"margin {self._margin:g}"
            labels.append(el("text.end", words, x=limit, dx=-6, y=15))
        return el("svg.legend", self._lines(), labels, aria_hidden="true")

    def bar(self, effect: Effect | None, tone: str) -> Html:
        """Without an effect, only the lines, so that they run unbroken down a list."""
        if effect is None:
            return el("svg.bar.bare", self._lines(), aria_hidden="true")
        at = self._scale.at
        against = "zero" if self._margin is None else f"zero and a margin of {self._margin:g}"
        return el(
            f"svg.bar.{tone}",
            self._lines(),
            el("line.interval", x1=at(effect.low), x2=at(effect.high), y1="50%", y2="50%"),
            el("circle.dot", cx=at(effect.mean), cy="50%", r=6),
            role="img",
            aria_label=f"Difference {interval(effect)}, against {against}",
        )

    def axis(self) -> Html:
        labels = (
            el("text.middle", f"{tick:+g}" if tick else "0", x=self._scale.at(tick), y=16)
            for tick in self._scale.ticks()
        )
        return el("svg.axis", el("line.grid", x2="100%"), labels, aria_hidden="true")
