"""What every report says about a record, with its figures in points and cut to the page's limits.

A figure that is restated here moves, as it was signed, to a fold at the end of the record.
"""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from gitbench.api.background import Repeated
from gitbench.api.view import View
from gitbench.format.headline import Headline
from gitbench.format.settings import Change
from gitbench.reports.facts import Facts, RecordView, Table
from gitbench.reports.html import points
from gitbench.reports.html.tags import scores_by_tag
from gitbench.reports.record_view import record_view_of
from gitbench.reports.repeats import repeat_in_words
from gitbench.text import clip, count
from gitbench.verdict.wording import confidence

_FACT_LENGTH = 10_000
_CELL_LENGTH = 200
_TABLE_ROWS = 100
_PLAN_FACTS = ("Plan", "Hypothesis")
"""A baseline shows these first, and folds its other details away."""


class ShortTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    left_out: int


class RecordText(NamedTuple):
    subject: str
    verdict: str
    """As the ledger and the command line name it."""
    tone: str
    sentences: list[str]
    figures: Facts
    tables: list[ShortTable]
    details: Facts
    notes: list[str]
    signed_figures: Facts
    signed_tables: list[ShortTable]


def text_of(view: View, score: float | None, signer: str) -> RecordText:
    shown, headline = record_view_of(view), view.headline
    restated = _restated(view, headline) if headline else {}
    signed = [fact for fact in shown.figures + shown.details if fact[0] in restated]
    if signer:
        restated["Signer"] = [("Signer", f"{signer}, {view.signer}")]
    shown.figures, shown.details = (_with(restated, f) for f in (shown.figures, shown.details))
    signed_tables = [table for table in shown.tables if table.header[0].startswith("Group")]
    tables = [table for table in shown.tables if not table.header[0].startswith(("Group", "Tag"))]
    if headline and headline.kind == "registration" and view.audited:  # Else its range is unknown.
        scored = f"{points.points(score)} points out of 100 on {count(headline.n or 0, 'probe')}"
        shown.subject = f"Registered {headline.label}: {scored}"
        tables = scores_by_tag(view) + tables
    if headline and headline.against is None:
        shown.figures = [fact for fact in shown.details if fact[0] in _PLAN_FACTS] + shown.figures
        shown.details = [fact for fact in shown.details if fact[0] not in _PLAN_FACTS]
    return RecordText(
        subject=shown.subject,
        verdict=shown.outcome,
        tone=shown.tone,
        sentences=shown.lead,
        figures=_short_facts(shown.figures),
        tables=list(map(_short_table, tables)),
        details=_short_facts(shown.details),
        notes=_notes(view, shown),
        signed_figures=_short_facts(signed),
        signed_tables=list(map(_short_table, signed_tables)),
    )


def _restated(view: View, headline: Headline) -> dict[str, Facts]:
    """For the name of a fact that is on another scale, the facts that take its place."""
    restated = {"Earlier": [("Earlier", repeat_in_points(each)) for each in view.repeated]}
    if headline.plan:
        restated["Plan"] = [("Plan", points.plan_in_points(headline.plan))]
    if headline.effect:
        level = confidence(headline.judged_by.alpha)
        restated["Effect"] = [("Change", f"{points.effect_words(headline.effect)}, {level}")]
        restated["Mean"] = _before_and_after(view)
    return restated


def _with(restated: Mapping[str, Facts], facts: Facts) -> Facts:
    left, shown = dict(restated), []
    for name, text in facts:
        shown += left.pop(name, []) if name in restated else [(name, text)]
    return shown


def _before_and_after(view: View) -> Facts:
    if not (view.audited and view.audited.paired):
        return []
    signed, paired = view.audited.signed, view.audited.paired
    before, after = (points.unit_scores(signed.probes, r) for r in (paired.before, signed.results))
    both = [name for name in after if name in before]
    if not both:
        return []
    old, new = (fmean(side[name] for name in both) for side in (before, after))
    if abs(new - old - paired.findings.effect.mean) > 1e-6:
        return []  # The verdict counted other probes, and a second drop would only confuse.
    return [("Score", f"{points.points(old)} -> {points.points(new)} points out of 100")]


def repeat_in_points(repeated: Repeated) -> str:
    plan = dict(repeated.plan)
    if moved := plan.get("margin"):
        before, after = map(points.margin_words, (moved.before, moved.after))
        plan["margin"] = Change(before=before, after=after)
    if moved := plan.get("tag_margins"):
        old, new = (
            {tag: points.margin_words(margin) for tag, margin in side.items()}
            for side in (moved.before, moved.after)
        )
        plan["tag_margins"] = Change(before=old, after=new)
    return repeat_in_words(repeated.model_copy(update={"plan": plan}))


def _notes(view: View, shown: RecordView) -> list[str]:
    found = view.findings
    if not (found and found.significance_note and (n := found.aggregate_delta.n)):
        return shown.notes
    small = (
        f"This is a small sample: with {count(n, 'probe')}, one flip moves the score by about "
        f"{points.points(1 / n)} points. Go by the interval and the flips."
    )
    return [small if note == found.significance_note else note for note in shown.notes]


def _short_facts(facts: Facts) -> Facts:
    return [(name, clip(text, _FACT_LENGTH)) for name, text in facts]


def _short_table(table: Table) -> ShortTable:
    rows = [[clip(cell, _CELL_LENGTH) for cell in row] for row in table.rows[:_TABLE_ROWS]]
    return ShortTable(table.header, rows, len(table.rows) - len(rows))
