"""Rows that list the user's turns, as a row for each turn that is scored."""

from collections.abc import Iterator, Sequence
from typing import Any

from gitbench.importers.column_names import role_of
from gitbench.importers.questions.cells import as_text, structured
from gitbench.importers.tables import Row, Table
from gitbench.importers.tables.table import is_blank


def are_turns(cell: Any) -> bool:
    turns = structured(cell)
    return isinstance(turns, list) and all(isinstance(turn, str) for turn in turns)


def split_turns(table: Table, named: Sequence[str]) -> None:
    """Each new row has a `prompt`, and `earlier turns`. An option can call the first `turns`."""
    names = list(dict.fromkeys(name for _, cells in table.rows[:200] for name in cells))
    column = next((name for name in names if role_of(name) == "turns"), None)
    if not column or any(role_of(name) == "prompt" for name in names):
        return
    if not all(are_turns(cells.get(column)) for _, cells in table.rows):
        return
    answers = [name for name in names if role_of(name) == "answer"]
    by_turn = [name for name in answers if _has_one_for_each_turn(table, name, column)]
    only_last = bool(answers) and not by_turn
    prompt = column if column in named else "prompt"
    table.rows = [
        new for row in table.rows for new in _rows(row, column, prompt, by_turn, only_last)
    ]


def _has_one_for_each_turn(table: Table, name: str, column: str) -> bool:
    pairs = [(structured(cells.get(name)), structured(cells[column])) for _, cells in table.rows]
    return all(
        is_blank(answers) or (isinstance(answers, list) and len(answers) == len(turns))
        for answers, turns in pairs
    )


def _rows(row: Row, column: str, prompt: str, by_turn: list[str], only_last: bool) -> Iterator[Row]:
    place, cells = row
    turns = structured(cells.pop(column)) or [""]
    for n in range(len(turns) - 1 if only_last else 0, len(turns)):
        own = {prompt: turns[n], "earlier turns": turns[:n]}
        for name, cell in cells.items():
            if name in by_turn and not is_blank(answers := structured(cell)):
                own[name] = answers[n]
            elif role_of(name) == "id" and not only_last and not is_blank(cell):
                own[name] = f"{as_text(cell)}-{n + 1}"
        yield Row(f"{place}: turn {n + 1}", cells | own)
