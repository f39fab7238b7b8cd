"""A sheet with a row for each option, and a mark beside the right one."""

from typing import Any

from gitbench.importers.column_names import bare, role_of
from gitbench.importers.questions.cells import as_text, flag, is_flag
from gitbench.importers.tables import Row, Table

_MARK_COLUMNS = ("correct", "iscorrect", "right")
_OPTION_COLUMNS = ("answer", "option", "choice", "answertext", "optiontext", "answeroption")


def join_option_rows(table: Table) -> None:
    """Makes one row of each question, whose later rows leave it empty or repeat it."""
    if table.header != "row" or not table.rows:
        return
    names = list(table.rows[0].cells)
    mark = next((name for name in names if bare(name) in _MARK_COLUMNS), None)
    option = next((name for name in names if bare(name) in _OPTION_COLUMNS), None)
    question = next((name for name in names if role_of(name) == "prompt"), None)
    if not (mark and option and question):
        return
    runs = _runs(table.rows, question)
    if not all(len(run) > 1 for run in runs) or not all(
        is_flag(r.cells.get(mark)) for r in table.rows
    ):
        return
    table.rows = []
    for run in runs:
        marked: list[dict[str, Any]] = [
            {"text": as_text(cells.get(option)), "correct": bool(flag(cells.get(mark), mark))}
            for _, cells in run
        ]
        shared = {name: cell for name, cell in run[0].cells.items() if name not in (mark, option)}
        table.rows.append(Row(run[0].place, shared | {"choices": marked}))


def _runs(rows: list[Row], question: str) -> list[list[Row]]:
    runs: list[list[Row]] = []
    for row in rows:
        if runs and as_text(row.cells.get(question)) in (
            "",
            as_text(runs[-1][0].cells.get(question)),
        ):
            runs[-1].append(row)
        else:
            runs.append([row])
    return runs
