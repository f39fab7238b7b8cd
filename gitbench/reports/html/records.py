"""What the page says about one record, cut to the page's limits."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.reports.badges import badges_of
from gitbench.reports.facts import Facts, RecordView, Table
from gitbench.reports.html.evidence import Evidence
from gitbench.reports.html.intervals import Axis, Bar, axis_for, bar_of
from gitbench.reports.record_view import record_view_of
from gitbench.text import clip

_FACT_LENGTH = 10_000
_CELL_LENGTH = 200
_TABLE_ROWS = 100


class RecordLabel(NamedTuple):
    """What every record has, even one from a newer gitbench."""

    commit: str
    kind: str
    summary: str
    timestamp: str
    marks: list[str]


class ShortTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    left_out: int


class RecordText(NamedTuple):
    """A `RecordView` whose facts and tables fit the page."""

    title: str
    subject: str
    outcome: str
    tone: str
    sentences: list[str]
    figures: Facts
    tables: list[ShortTable]
    details: Facts
    notes: list[str]


@dataclass(frozen=True)
class Lead:
    """The record at the top of the page."""

    label: RecordLabel
    text: RecordText
    asked_for: bool
    evidence: Evidence | None
    axis: Axis | None = None
    bar: Bar | None = None


def label_of(view: View) -> RecordLabel:
    marks = badges_of(view)
    if view.sealed:
        marks.append("sealed")
    return RecordLabel(view.commit, view.kind, view.summary, view.record.timestamp, marks)


def text_of(record: RecordView) -> RecordText:
    return RecordText(
        title=record.title,
        subject=record.subject,
        outcome=record.outcome,
        tone=record.tone,
        sentences=record.lead,
        figures=_short_facts(record.figures),
        tables=[_short_table(table) for table in record.tables],
        details=_short_facts(record.details),
        notes=record.notes,
    )


def margin_of(view: View) -> float | None:
    return view.headline.plan.margin if view.headline and view.headline.plan else None


def lead_of(view: View, asked_for: bool, evidence: Evidence | None) -> Lead:
    record = record_view_of(view)
    lead = Lead(label_of(view), text_of(record), asked_for, evidence)
    if record.effect is None:
        return lead
    axis = axis_for([record.effect], margin_of(view))
    return replace(lead, axis=axis, bar=bar_of(record.effect, axis, record.tone))


def _short_facts(facts: Facts) -> Facts:
    return [(name, clip(text, _FACT_LENGTH)) for name, text in facts]


def _short_table(table: Table) -> ShortTable:
    rows = [[clip(cell, _CELL_LENGTH) for cell in row] for row in table.rows[:_TABLE_ROWS]]
    return ShortTable(table.header, rows, len(table.rows) - len(rows))
