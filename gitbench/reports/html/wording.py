"""What every report says about a record, cut to the page's limits."""

from typing import NamedTuple

from gitbench.reports.facts import Facts, RecordView, Table
from gitbench.text import clip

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


def text_of(shown: RecordView, signer: str) -> RecordText:
    figures = shown.figures
    details = [
        (name, f"{signer}, {text}" if signer and name == "Signer" else text)
        for name, text in shown.details
    ]
    if shown.outcome is None:
        figures = [fact for fact in details if fact[0] in _PLAN_FACTS] + figures
        details = [fact for fact in details if fact[0] not in _PLAN_FACTS]
    return RecordText(
        subject=shown.subject,
        verdict=shown.verdict,
        tone=shown.tone,
        sentences=shown.lead,
        figures=_short_facts(figures),
        tables=list(map(_short_table, shown.tables)),
        details=_short_facts(details),
        notes=shown.notes,
    )


def _short_facts(facts: Facts) -> Facts:
    return [(name, clip(text, _FACT_LENGTH)) for name, text in facts]


def _short_table(table: Table) -> ShortTable:
    rows = [[clip(cell, _CELL_LENGTH) for cell in row] for row in table.rows[:_TABLE_ROWS]]
    return ShortTable(table.header, rows, len(table.rows) - len(rows))
