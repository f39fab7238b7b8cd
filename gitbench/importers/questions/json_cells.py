"""Columns in which an export wrote each value as JSON text, as tracing tools do."""

from collections.abc import Sequence
from typing import Any

from gitbench import jsonio
from gitbench.importers.column_names import bare, role_of
from gitbench.importers.tables import Table
from gitbench.importers.tables.table import is_blank

_ASKING = ("prompt", "instruction", "messages")


def decode_columns(table: Table, named: Sequence[str]) -> None:
    """Beside an instruction, or where an option names it, an `input` of JSON is sent as it is."""
    names = list(table.rows[0].cells) if table.rows else []
    asking = [name for name in names if role_of(name) in _ASKING]
    if len(asking) != 1 or bare(asking[0]) not in ("input", "inputs") or asking[0] in named:
        return
    if not _decode(table, asking[0]):
        return
    for name in names:
        if role_of(name) == "answer":
            _decode(table, name, only_texts=True)


def _decode(table: Table, name: str, only_texts: bool = False) -> bool:
    """Whether every cell is JSON, and so was replaced by any text or question that it holds."""
    filled = [cells for _, cells in table.rows if not is_blank(cells.get(name))]
    try:
        values = [jsonio.loads(c[name]) if isinstance(c[name], str) else c[name] for c in filled]
    except ValueError:
        return False
    for cells, value in zip(filled, values, strict=True):
        if isinstance(value, str) or (_asks(value) and not only_texts):
            cells[name] = value
    return True


def _asks(value: Any) -> bool:
    return isinstance(value, dict) and any(role_of(name) in _ASKING for name in value)
