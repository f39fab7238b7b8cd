"""The models that were compared against one baseline: one table, and effect against cost."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gitbench.format.spending import Spending
from gitbench.format.summary import figure
from gitbench.reports.html.intervals import Bar, axis_for, bar_of
from gitbench.reports.html.records import Record
from gitbench.reports.html.scale import Mark, Scale, letter, percent
from gitbench.reports.html.standing import standing_row
from gitbench.reports.html.studies import Study
from gitbench.reports.outcomes import PASS
from gitbench.reports.points import effect_words
from gitbench.reports.run_facts import price_words

_LOGARITHMIC = 30
"""Costs further apart than this ratio would crowd the cheap end of an even scale."""
_NEAR = 0.05


class CandidateRow(NamedTuple):
    letter: str
    record: Record
    word: str
    tone: str
    change: str
    price: str
    tokens: str
    latency: str
    cheapest: bool


class Dot(NamedTuple):
    row: CandidateRow
    x: str
    bar: Bar
    """Its positions run down the plot."""
    neighbours: int
    """The dots before it at much the same cost, whose letters it must not cover."""


class CostPlot(NamedTuple):
    measure: str
    dots: list[Dot]
    baseline_x: str | None
    zero: str
    margin: Mark | None
    effect_ticks: list[Mark]
    cost_ticks: list[Mark]
    unplotted: list[str]


class Candidates(NamedTuple):
    baseline: CandidateRow
    rows: list[CandidateRow]
    plot: CostPlot | None


def candidates_of(study: Study, verified: bool) -> Candidates | None:
    """Each model's newest attempt. One model alone makes no table."""
    records = list(study.newest_by_model.values())
    if len(records) < 2:
        return None
    priced = any(record.spent.price is not None for record in records)
    passed = [r for r in records if r.outcome and r.outcome.word == PASS.word and not r.late]
    costs = [_cost(record.spent, priced) for record in passed]
    known = [cost for cost in costs if cost is not None]
    # A model of unknown cost is never called dearer.
    least = min(known) if len(known) == len(costs) > 1 else None
    cheapest = {
        r.commit
        for r, cost in zip(passed, costs, strict=True)
        if least is not None and cost == least
    }
    rows = []
    for at, record in enumerate(records):
        standing = standing_row(study, record, verified)
        row = _row(record, standing.word, standing.tone)
        rows.append(row._replace(letter=letter(at), cheapest=record.commit in cheapest))
    baseline = _row(study.baseline, "baseline", "plain")
    return Candidates(baseline, rows, _plot(study.baseline, rows, priced))


def _cost(spent: Spending, priced: bool) -> float | None:
    """Costs are their signers' claims, so one may be past drawing."""
    cost = spent.price if priced else spent.tokens
    return cost if cost is not None and 0 <= cost < 1e100 else None


def _row(record: Record, word: str, tone: str) -> CandidateRow:
    effect = record.headline.effect if record.headline else None
    return CandidateRow(
        letter="",
        record=record,
        word=word,
        tone=tone,
        change=effect_words(effect) if effect else "",
        price=price_words(record.spent.price),
        tokens=figure(record.spent.tokens, ",.0f"),
        latency="n/a" if record.latency is None else f"{record.latency:.2f} s",
        cheapest=False,
    )


def _plot(baseline: Record, rows: Sequence[CandidateRow], priced: bool) -> CostPlot | None:
    plotted, unplotted = [], []
    for row in rows:
        cost, headline = _cost(row.record.spent, priced), row.record.headline
        if cost is not None and headline and headline.effect:
            plotted.append((row, cost, headline.effect))
        else:
            unplotted.append(row.record.model)
    if not plotted:
        return None
    plan = baseline.headline.plan if baseline.headline else None
    across = axis_for([effect for _, _, effect in plotted], plan.margin if plan else None)
    down = across._replace(scale=Scale(across.scale.end, across.scale.start))
    before = _cost(baseline.spent, priced)
    share, ticks = _cost_scale([cost for _, cost, _ in plotted] + ([before] if before else []))
    dots = []
    for at, (row, cost, effect) in enumerate(plotted):
        near = sum(abs(share(cost) - share(other)) < _NEAR for _, other, _ in plotted[:at])
        dots.append(Dot(row, percent(share(cost)), bar_of(effect, down, row.tone), near))
    margin = None
    if across.margin and plan and plan.margin:
        margin = Mark(down.scale.at(-plan.margin), across.margin.label)
    levels = zip(across.scale.ticks(), across.ticks, strict=True)
    return CostPlot(
        measure="Price for 1,000 calls" if priced else "Tokens for each call",
        dots=dots,
        baseline_x=percent(share(before)) if before else None,
        zero=down.scale.at(0),
        margin=margin,
        effect_ticks=[Mark(down.scale.at(level), tick.label) for level, tick in levels],
        cost_ticks=[
            Mark(percent(share(tick)), price_words(tick) if priced else f"{tick:,g}")
            for tick in ticks
        ],
        unplotted=unplotted,
    )


def _cost_scale(costs: Sequence[float]) -> tuple[Callable[[float], float], list[float]]:
    """Where a cost falls across the plot, from 0 to 1, and the costs to label."""
    low, high = min(costs), max(costs) or 1.0
    if low > 0 and high / low > _LOGARITHMIC:
        start, end = math.floor(math.log10(low)), math.ceil(math.log10(high))
        ticks = [10.0**power for power in range(start, end + 1, (end - start) // 5 + 1)]
        return lambda cost: 0.12 + 0.78 * (math.log10(cost) - start) / (end - start), ticks
    top = 10.0 ** math.ceil(math.log10(high))
    steps = Scale(0, high / top * 1.04).ticks()
    return lambda cost: 0.12 + 0.78 * cost / high, [0, *(step * top for step in steps)]
