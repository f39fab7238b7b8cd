"""Scores over time: one chart for each probe set, in the ledger's order."""

import re
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from os.path import commonprefix
from typing import NamedTuple

from gitbench.format.summary import figure
from gitbench.reports.html.records import Record
from gitbench.reports.html.scale import Mark, Scale, percent
from gitbench.reports.html.studies import Study
from gitbench.reports.layout import cells
from gitbench.reports.points import bounded, points
from gitbench.text import count, listed

_SCORED = 6
_NAMED = 16
_CROWDED = 60
_LETTERS = 36
"""What fits across a chart on a phone, shared among the points' names."""


class Point(NamedTuple):
    x: str
    y: str
    score: str
    whole: bool
    record: Record
    name: str
    label: str


class TrendChart(NamedTuple):
    subjects: str
    measure: str
    probes: str
    ticks: list[Mark]
    points: list[Point]
    joins: list[tuple[Point, Point]]
    legend: list[tuple[str, str]]
    """Each label and its model, where the names have no room under the points."""
    shows_scores: bool
    crowded: bool
    has_sealed: bool


class _Run(NamedTuple):
    record: Record
    name: str
    score: float
    whole: bool
    """Every probe of the set was asked and answered."""


def _run(record: Record, baseline: Record) -> _Run | None:
    if not (record.headline and baseline.headline) or record.score is None:
        return None
    what = f"attempt {record.attempt} against {baseline.name}" if record.against else record.name
    whole = record.headline.n == baseline.headline.n and not record.headline.n_errors
    return _Run(record, f"{record.model}, {what}", bounded(record.score), whole)


def trend_charts(studies: Sequence[Study], order: Mapping[str, int]) -> list[TrendChart]:
    """Newest first. A lone score makes no chart."""
    sets: dict[Hashable, list[Study]] = {}
    for study in studies:
        sets.setdefault(study.baseline.basis, []).append(study)
    charts = []
    for same in reversed(sets.values()):
        found = (_run(record, base) for base, attempts in same for record in (base, *attempts))
        runs = sorted(filter(None, found), key=lambda run: order[run.record.commit])
        if len(runs) > 1:
            charts.append(_chart([study.baseline for study in same], runs))
    return charts


def _subject(baseline: Record) -> str:
    return (baseline.headline and baseline.headline.persona_id) or baseline.name


def _labels(runs: Sequence[_Run]) -> dict[str, str]:
    """Each model's name, or else what sets it apart, or else a number.

    A name that is merely cut may equal another, and the table of models uses letters.
    """
    models = list(dict.fromkeys(run.record.model for run in runs))
    if len(runs) > _NAMED:
        return {}
    shared = re.sub(r"[^-_/:. ]*\Z", "", commonprefix(models))  # noqa: RUF071 (no paths)
    for labels in (models, [model.removeprefix(shared) for model in models]):
        if all(0 < cells(label) <= _LETTERS // len(runs) for label in labels):
            return dict(zip(models, labels, strict=True))
    return {model: f"#{number}" for number, model in enumerate(models, 1)}


def _chart(baselines: Sequence[Record], runs: Sequence[_Run]) -> TrendChart:
    headline = baselines[0].headline
    assert headline
    scores, labels = [run.score for run in runs], _labels(runs)
    in_words = partial(figure, form=".2f") if headline.fidelity else points
    pad = max((max(scores) - min(scores)) * 0.3, 0.05)
    scale = Scale(max(scores) + pad, min(scores) - pad)
    drawn = [
        Point(
            x=percent(0.08 + 0.92 * (at + 0.5) / len(runs)),
            y=scale.at(score),
            score=in_words(score),
            whole=whole,
            record=record,
            name=name,
            label=labels.get(record.model, ""),
        )
        for at, (record, name, score, whole) in enumerate(runs)
    ]
    return TrendChart(
        subjects=listed(list(dict.fromkeys(map(_subject, baselines))), 3),
        measure="MFS" if headline.fidelity else "Points out of 100",
        probes=count(headline.n or 0, "probe"),
        ticks=[Mark(scale.at(t), in_words(t)) for t in scale.ticks() if t >= min(0, *scores)],
        points=drawn,
        joins=list(pairwise(point for point in drawn if point.whole)),
        legend=[(label, model) for model, label in labels.items() if label != model],
        shows_scores=len(runs) <= _SCORED,
        crowded=len(runs) >= _CROWDED,
        has_sealed=not headline.fidelity and any(run.record.is_kept_back for run in runs),
    )
