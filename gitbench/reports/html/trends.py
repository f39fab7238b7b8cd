"""Scores over time: one chart for each probe set, in the ledger's order."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.measurements import Measured
from gitbench.format.summary import figure
from gitbench.reports.html import parts
from gitbench.reports.html.markup import Html, el
from gitbench.reports.html.records import Study
from gitbench.reports.html.scale import Scale, bounded, percent
from gitbench.reports.record_view import tone_of
from gitbench.text import clip, count, listed

_LABELLED = 6
_CROWDED = 60
_LETTERS = 36
"""What fits across a chart on a phone, shared among the points' names."""


class Point(NamedTuple):
    view: View
    score: float
    whole: bool
    """Every probe of the set was asked and answered."""


def _basis(baseline: View) -> Hashable:
    """What two scores must share to be on one line. A sealed record's probes are unknown."""
    record = baseline.record
    if not isinstance(record, Measured):
        return baseline.commit
    weights = sorted(getattr(record, "weights", {}).items())
    return record.probe_set_digest, repr(record.judge), record.embedder, tuple(weights)


def _point(view: View, baseline: View) -> Point | None:
    headline = view.headline
    assert headline and baseline.headline
    if headline.fidelity:
        score, names = headline.fidelity.mfs, ("mfs", "persona.after.mfs")
    else:
        score, names = headline.mean, ("aggregate.mean", "aggregate_after.mean")
    moved = view.audited.differences if view.audited else []
    score = next((each.today for each in moved if each.figure in names), score)
    whole = headline.n == baseline.headline.n and not headline.n_errors
    return None if score is None else Point(view, score, whole)


def trend_charts(studies: Sequence[Study], views: Sequence[View]) -> list[Html]:
    """Newest first. A lone score makes no chart."""
    order = {view.commit: at for at, view in enumerate(views)}
    sets: dict[Hashable, list[Study]] = {}
    for study in studies:
        sets.setdefault(_basis(study.baseline), []).append(study)
    charts = []
    for same in reversed(sets.values()):
        found = (_point(view, base) for base, attempts in same for view in (base, *attempts))
        points = sorted(filter(None, found), key=lambda point: order[point.view.commit])
        if len(points) > 1:
            charts.append(_chart([study.baseline for study in same], points))
    return charts


def _substrate(view: View) -> str:
    return (view.headline and view.headline.substrate) or ""


def _name(view: View) -> str:
    assert view.headline
    what = f"attempt {view.headline.attempt} against {view.against}" if view.against else view.name
    return f"{_substrate(view)}, {what}"


def _subject(baseline: View) -> str:
    return (baseline.headline and baseline.headline.persona_id) or baseline.name


def _chart(baselines: Sequence[View], points: Sequence[Point]) -> Html:
    headline = baselines[0].headline
    assert headline
    measure = "MFS" if headline.fidelity else "Mean"
    names = listed(list(dict.fromkeys(map(_subject, baselines))), 3)
    rows = [
        [parts.link(view.commit, _name(view)), figure(score) + " (partial)" * (not whole)]
        for view, score, whole in points
    ]
    partial = "A hollow point covers only some of the probes, so it is not joined."
    first, last = figure(points[0].score), figure(points[-1].score)
    return el(
        "figure.card",
        el(
            "figcaption",
            el("b", names),
            el("small", f"{measure} over the same {count(headline.n or 0, 'probe')}"),
        ),
        _plot(points, f"{measure} of {len(points):,} runs, first {first} and last {last}"),
        el("p.dates", parts.date(points[0].view), parts.date(points[-1].view)),
        None if all(point.whole for point in points) else parts.note(partial),
        parts.fold("As a table", parts.table(["Run", measure], rows)),
    )


def _plot(points: Sequence[Point], label: str) -> Html:
    scores = [bounded(point.score) for point in points]
    pad = max((max(scores) - min(scores)) * 0.25, 0.05)
    scale = Scale(max(scores) + pad, min(scores) - pad)
    drawn = []
    for tick in scale.ticks():
        y = scale.at(tick)
        drawn += [el("line.grid", x2="100%", y1=y, y2=y), el("text", f"{tick:g}", y=y, dy=-4)]
    placed = [
        (percent(0.08 + 0.92 * (at + 0.5) / len(points)), scale.at(point.score), point)
        for at, point in enumerate(points)
    ]
    for (x1, y1, _), (x2, y2, _) in pairwise(place for place in placed if place[2].whole):
        drawn.append(el("line.join", x1=x1, y1=y1, x2=x2, y2=y2))
    for x, y, (view, score, whole) in placed:
        dot = f"circle.dot.{tone_of(view)}" + ".hollow" * (not whole)
        title = el("title", f"{_name(view)}: {figure(score)}")
        drawn.append(el(dot, title, cx=x, cy=y, r=5 if len(points) < _CROWDED else 3))
        if len(points) <= _LABELLED:
            drawn.append(el("text.middle.value", figure(score), x=x, y=y, dy=-11))
            name = clip(_substrate(view), _LETTERS // len(points))
            drawn.append(el("text.middle", name, x=x, y="100%", dy=-2))
    return el("svg.trend", drawn, role="img", aria_label=label)
