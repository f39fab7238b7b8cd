"""Whether the model may need a column that no probe would show it."""

import re
from collections.abc import Sequence
from typing import Any

from gitbench.importers.column_names import role_of
from gitbench.importers.questions.cells import as_text, is_sentence
from gitbench.importers.questions.columns import Columns, Profile, quoted
from gitbench.importers.questions.template import template_option
from gitbench.importers.tables import Row

_ROWS_COMPARED = 2_000


def doubt_about(table: Profile, columns: Columns, rows: Sequence[Row]) -> str | None:
    """The doubt, with the option for either answer to it."""
    if not (doubtful := _doubtful(table, columns, rows[:_ROWS_COMPARED])):
        return None
    remedy = f"If it does, give {template_option([*doubtful, *columns.text])}."
    if columns.text:
        remedy += f" If not, give {template_option(columns.text)}."
    else:
        remedy += f" If not, give --prompt-column {columns.messages}."
    return f"the model may need {quoted(doubtful)}, which no probe would show it. {remedy}"


def _doubtful(table: Profile, columns: Columns, rows: Sequence[Row]) -> list[str]:
    """They hold sentences, or they are all that tells apart rows with different answers."""
    unknown = [name for name in columns.left_out if role_of(name) in ("unknown", "prompt")]
    if columns.checks:  # In promptfoo, every variable is there for the prompt.
        return unknown
    prose = [name for name in unknown if table.mostly(name, is_sentence)]
    prose = [name for name in prose if _adds_words(name, columns, rows[:50])]
    if prose or not _answers_conflict(columns, rows):
        return prose
    varied = [name for name in columns.left_out if len(table.distinct(name)) > 1]
    return [name for name in varied if name in unknown] or varied


def _adds_words(name: str, columns: Columns, rows: Sequence[Row]) -> bool:
    """Files often hold the prompt again: a part of it, or all of it with the options."""
    filled = [cells for _, cells in rows if cells.get(name)]
    for cells in filled:
        own = _words([cells[name]])
        shown = _words([cells.get(each) for each in [*columns.text, *columns.options]])
        if len(own - shown) * 10 > len(own):
            return True
    return not filled


def _words(cells: list[Any]) -> set[str]:
    return set(re.findall(r"\w\w+|\d", as_text(cells).casefold()))


def _answers_conflict(columns: Columns, rows: Sequence[Row]) -> bool:
    if not columns.answer or columns.messages or not columns.left_out:
        return False
    shown = [*columns.text, *columns.options, *columns.wrong, columns.system or ""]
    first: dict[str, Any] = {}
    conflicts = 0
    for _, cells in rows:
        answer = cells.get(columns.answer)
        conflicts += first.setdefault(str([cells.get(name) for name in shown]), answer) != answer
    return conflicts * 5 > len(rows)
