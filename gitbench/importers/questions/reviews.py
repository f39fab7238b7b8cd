"""A sheet that someone has reviewed: some answers are corrected, and some rows withdrawn."""

from collections.abc import Sequence
from typing import Any

from gitbench.importers.column_names import bare, words
from gitbench.importers.questions.cells import as_text
from gitbench.importers.questions.columns import Columns
from gitbench.importers.tables import Row
from gitbench.importers.tables.table import is_blank

_WITHDRAWN = frozenset({"rejected", "outdated", "obsolete", "deprecated", "retired", "withdrawn"})
_STATUS_COLUMNS = ("status", "reviewstatus", "review")


def apply_corrections(columns: Columns, rows: Sequence[Row]) -> None:
    """The answers become a `Corrected answer`, and the first answer wherever that is empty."""
    names = [columns.answer or "", *columns.left_out]
    first = [name for name in names if bare(name) == "answer"]
    corrected = [name for name in names if words(name) == ["corrected", "answer"]]
    if not (first and corrected) or columns.answer not in (first[0], corrected[0]):
        return
    for _, cells in rows:
        if is_blank(cells.get(corrected[0])):
            cells[corrected[0]] = cells.get(first[0])
    columns.answer = corrected[0]
    columns.left_out = [name for name in columns.left_out if name not in first + corrected]


def refuse_withdrawn(cells: dict[str, Any], names: Sequence[str]) -> None:
    for name in names:
        if (status := as_text(cells.get(name))).casefold() in _WITHDRAWN:
            raise ValueError(f"its {name} is {status!r}. Delete the row, or change that cell")


def status_columns(columns: Columns) -> list[str]:
    return [name for name in columns.left_out if bare(name) in _STATUS_COLUMNS]
