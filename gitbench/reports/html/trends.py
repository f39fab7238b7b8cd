"""Scores over time: one chart for each probe set, in the ledger's order."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.measurements import Measured
from gitbench.format.summary import figure
from gitbench.reports.html.scale import Mark, Scale, bounded, percent
from gitbench.reports.html.studies import Study, substrate_of
from gitbench.reports.record_view import tone_of
from gitbench.text import clip, count, listed

_LABELLED = 6
_CROWDED = 60
_LETTERS = 36
"""What fits across a chart on a phone, shared among the points' names."""


class Point(NamedTuple):
    x: str
    y: str
    score: str
    whole: bool
    tone: str
    commit: str
    timestamp: str
    name: str
    short_name: str


class TrendChart(NamedTuple):
    subjects: str
    measure: str
    probes: str
    ticks: list[Mark]
    points: list[Point]
    joins: list[tuple[Point, Point]]
    labelled: bool
    crowded: bool


class _Run(NamedTuple):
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


def _run(view: View, baseline: View) -> _Run | None:
    headline = view.headline
    assert headline and baseline.headline
    if headline.fidelity:
        score, names = headline.fidelity.mfs, ("mfs", "persona.after.mfs")
    else:
        score, names = headline.mean, ("aggregate.mean", "aggregate_after.mean")
    moved = view.audited.differences if view.audited else []
    score = next((each.today for each in moved if each.figure in names), score)
    whole = headline.n == baseline.headline.n and not headline.n_errors
    return None if score is None else _Run(view, score, whole)


def trend_charts(studies: Sequence[Study], views: Sequence[View]) -> list[TrendChart]:
    """Newest first. A lone score makes no chart."""
    order = {view.commit: at for at, view in enumerate(views)}
    sets: dict[Hashable, list[Study]] = {}
    for study in studies:
        sets.setdefault(_basis(study.baseline), []).append(study)
    charts = []
    for same in reversed(sets.values()):
        found = (_run(view, base) for base, attempts in same for view in (base, *attempts))
        runs = sorted(filter(None, found), key=lambda run: order[run.view.commit])
        if len(runs) > 1:
            charts.append(_chart([study.baseline for study in same], runs))
    return charts


def _name(view: View) -> str:
    assert view.headline
    what = f"attempt {view.headline.attempt} against {view.against}" if view.against else view.name
    return f"{substrate_of(view)}, {what}"


def _subject(baseline: View) -> str:
    return (baseline.headline and baseline.headline.persona_id) or baseline.name


def _chart(baselines: Sequence[View], runs: Sequence[_Run]) -> TrendChart:
    headline = baselines[0].headline
    assert headline
    scores = [bounded(run.score) for run in runs]
    pad = max((max(scores) - min(scores)) * 0.25, 0.05)
    scale = Scale(max(scores) + pad, min(scores) - pad)
    labelled = len(runs) <= _LABELLED
    points = [
        Point(
            x=percent(0.08 + 0.92 * (at + 0.5) / len(runs)),
            y=scale.at(score),
            score=figure(score),
            whole=whole,
            tone=tone_of(view),
            commit=view.commit,
            timestamp=view.record.timestamp,
            name=_name(view),
            short_name=clip(substrate_of(view), _LETTERS // len(runs)) if labelled else "",
        )
        for at, (view, score, whole) in enumerate(runs)
    ]
    return TrendChart(
        subjects=listed(list(dict.fromkeys(map(_subject, baselines))), 3),
        measure="MFS" if headline.fidelity else "Mean",
        probes=count(headline.n or 0, "probe"),
        ticks=[Mark(scale.at(tick), f"{tick:g}") for tick in scale.ticks()],
        points=points,
        joins=list(pairwise(point for point in points if point.whole)),
        labelled=labelled,
        crowded=len(runs) >= _CROWDED,
    )
