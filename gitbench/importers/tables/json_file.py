"""JSON and JSON Lines."""

import json
from typing import Any

from gitbench import jsonio
from gitbench.errors import UsageError
from gitbench.importers.tables.grid import Line, table_of
from gitbench.importers.tables.table import Row, Source, Table


def read(source: Source) -> list[Table]:
    text = source.text()
    try:
        whole = jsonio.loads(text)
    except ValueError as error:
        several = isinstance(error, json.JSONDecodeError) and error.msg == "Extra data"
        if text.strip() and not several and source.path.suffix.lower() == ".json":
            raise UsageError(f"{source.path}: broken JSON: {error}. Correct it.") from None
        return [_json_lines(text, source)]
    return [table_of_document(whole, source)]


def table_of_document(whole: Any, source: Source) -> Table:
    """A list gives a row for each item. An object is one row, which may hold the real ones."""
    match whole:
        case {"columns": list(names), "data": [list(), *_] as rows}:  # As pandas can save a table.
            whole = [names, *rows]
    if isinstance(whole, dict):
        return Table([Row(str(source.path), whole)])
    items = whole if isinstance(whole, list) else [whole]
    return _table([(f"{source.path}: item {n}", item) for n, item in enumerate(items, 1)], source)


def _json_lines(text: str, source: Source) -> Table:
    items, faults = [], []
    for number, line in enumerate(text.split("\n"), 1):
        place = f"{source.path}:{number}"
        try:
            if line.strip():
                items.append((place, jsonio.loads(line)))
        except ValueError as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else error
            faults.append(f"{place}: broken JSON: {reason}. Write one object a line.")
    table = _table(items, source)
    table.faults += faults
    return table


def _table(items: list[tuple[str, Any]], source: Source) -> Table:
    if items and all(isinstance(item, list) for _, item in items):
        if all(isinstance(cell, dict) for _, item in items for cell in item):
            return Table([Row(place, {"messages": item}) for place, item in items])
        return table_of((Line(*item) for item in items), source, advice="Remove the rest.")
    table = Table([])
    for place, item in items:
        if isinstance(item, dict):
            table.rows.append(Row(place, item))
        else:
            table.faults.append(f"{place}: not a JSON object. Write one object for each probe.")
    return table
