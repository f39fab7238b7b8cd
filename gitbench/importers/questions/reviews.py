"""A sheet that someone has reviewed: answers are corrected or given limits, and rows withdrawn."""

import re
from collections.abc import Sequence
from typing import Any

from gitbench.importers.column_names import bare, words
from gitbench.importers.number_keys import readings
from gitbench.importers.questions.cells import as_text, flag, is_flag
from gitbench.importers.questions.columns import Columns
from gitbench.importers.tables import Row
from gitbench.importers.tables.table import is_blank

_WITHDRAWN = re.compile(
    r"(?i)(?:rejected|outdated|obsolete|deprecated|retired|archived|withdrawn|do not use)"
    r"(?:\Z|[.,;:]| [-–—])"
)
_LIMITS = (
    ("lowerlimit", "lowerbound", "minacceptable", "minanswer"),
    ("upperlimit", "upperbound", "maxacceptable", "maxanswer"),
)
_STATUS_COLUMNS = ("status", "reviewstatus", "review", "note", "notes", "comment", "comments")
_SWITCHES = {"enabled": False, "include": False, "skip": True, "disabled": True, "exclude": True}
"""The value with which each turns a row off."""


def apply_corrections(columns: Columns, rows: Sequence[Row]) -> None:
    """The answers become a `Corrected answer`, and the first answer wherever that is empty."""
    names = [columns.answer or "", *columns.left_out]
    first = [name for name in names if bare(name) == "answer"]
    corrected = [name for name in names if words(name) == ["corrected", "answer"]]
    if first and columns.answer == first[0]:  # A `correct_answer` that few rows fill corrects too.
        corrected += [n for n in names if bare(n) == "correctanswer" and _is_mostly_blank(n, rows)]
    if not (first and corrected) or columns.answer not in (first[0], corrected[0]):
        return
    for _, cells in rows:
        if is_blank(cells.get(corrected[0])):
            cells[corrected[0]] = cells.get(first[0])
    columns.answer = corrected[0]
    columns.left_out = [name for name in columns.left_out if name not in first + corrected]


def _is_mostly_blank(name: str, rows: Sequence[Row]) -> bool:
    return sum(is_blank(cells.get(name)) for _, cells in rows) * 2 > len(rows)


def apply_limits(columns: Columns, rows: Sequence[Row]) -> None:
    """Columns such as `Lower limit` and `Upper limit` become part of each answer between them."""
    low, high = (
        next((name for name in columns.left_out if bare(name) in names), None) for names in _LIMITS
    )
    if not (low and high and (answer := columns.answer)):
        return
    for _, cells in rows:
        texts = [as_text(cells.get(name)) for name in (low, answer, high)]
        values = [readings(text).get(".") for text in texts]
        figures = [value for value in values if value is not None]
        if len(figures) == 3 and figures == sorted(figures) and figures[0] < figures[2]:
            cells[answer] = f"{texts[1]} (acceptable range: {texts[0]} to {texts[2]})"
            columns.limits = [low, high]
    columns.left_out = [name for name in columns.left_out if name not in columns.limits]


def refuse_withdrawn(cells: dict[str, Any], names: Sequence[str]) -> None:
    for name in names:
        status = as_text(cells.get(name))
        if bare(name) in _SWITCHES:
            is_off = is_flag(status) and flag(status, name) is _SWITCHES[bare(name)]
        else:
            is_off = bool(_WITHDRAWN.match(status))
        if is_off:
            raise ValueError(f"its {name} is {status!r}. Delete the row, or change that cell")


def status_columns(columns: Columns) -> list[str]:
    return [name for name in columns.left_out if bare(name) in (*_STATUS_COLUMNS, *_SWITCHES)]
