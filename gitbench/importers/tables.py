"""CSV, TSV, JSON and JSON Lines files as rows of named cells."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from gitbench import jsonio, limits
from gitbench.errors import ProbeError, UsageError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20

_IsHeader = Callable[[list[str]], bool]


class Row(NamedTuple):
    """`place` is the file and line. A cell of a CSV file is always text."""

    place: str
    cells: dict[str, Any]


class Table(NamedTuple):
    columns: list[str]
    rows: list[Row]


def read_table(path: Path, is_header: _IsHeader) -> Table:
    """Read by file extension. `is_header` tells column names from a title or a wrapper."""
    kind = path.suffix.lower()
    if kind not in (".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson"):
        raise UsageError(f"{path}: not a .csv, .tsv, .json or .jsonl file. Save it as CSV UTF-8.")
    try:
        if path.stat().st_size > limits.SET_BYTES:
            raise UsageError(
                f"{path}: over the limit of {limits.SET_BYTES // limits.MIB} MiB. Split it."
            )
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError:
        raise UsageError(
            f'{path}: not UTF-8 text. Save it again as UTF-8 ("CSV UTF-8" in a spreadsheet).'
        ) from None
    if "json" not in kind:
        return _delimited(str(path), text, is_header)
    rows = list(_json_rows(str(path), text, is_header))
    return Table(list({column: None for row in rows for column in row.cells}), rows)


def _delimited(name: str, text: str, is_header: _IsHeader) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.PROBE_BYTES))
    delimiter, header_line, header = _header(text, is_header)
    columns = [column for column in header if column]
    for column, uses in Counter(columns).items():
        if uses > 1:
            raise UsageError(f"{name}:{header_line}: two columns are named {column!r}. Rename one.")
    rows, problems = [], []
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if line > header_line and any(cells) and cells != header:
                if any(cells[len(header) :]):
                    problems.append(
                        f"{name}:{line}: {len(cells)} cells under {len(header)} columns. "
                        f"Put double quotes around a cell that holds {delimiter!r}."
                    )
                rows.append(Row(f"{name}:{line}", dict(zip(header, cells, strict=False))))
            line = reader.line_num + 1
    except csv.Error as error:
        problems.append(
            f'{name}:{line}: broken quoting: {error}. Quote the cell, and write " as "" in it.'
        )
    if problems:
        raise ProbeError(problems)
    return Table(columns, rows)


def _header(text: str, is_header: _IsHeader) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the header: the widest early row that looks like one."""
    found = []
    for delimiter in _DELIMITERS:
        for line, content in enumerate(islice(io.StringIO(text), _HEADER_WITHIN), 1):
            row = next(
                csv.reader([content[:100_000]], delimiter=delimiter, skipinitialspace=True), []
            )
            cells = [cell.strip() for cell in row]
            named = sum(map(bool, cells))
            found.append(((is_header(cells), named > 1, -line, named), (delimiter, line, cells)))
    return max(found)[1] if found else (",", 1, [])


def _json_rows(name: str, text: str, is_header: _IsHeader) -> Iterator[Row]:
    try:
        whole = jsonio.loads(text)
    except ValueError as error:
        several = isinstance(error, json.JSONDecodeError) and error.msg == "Extra data"
        if text.strip() and not several and name.lower().endswith(".json"):
            raise UsageError(f"{name}: broken JSON: {error}. Correct it.") from None
        items = _json_lines(name, text)
    else:
        items = [(f"{name}: item {n}", item) for n, item in enumerate(_items(whole, is_header), 1)]
    for place, item in items:
        if not isinstance(item, dict):
            raise UsageError(f"{place}: not a JSON object. Write one object for each probe.")
        yield Row(place, item)


def _items(whole: Any, is_header: _IsHeader) -> list[Any]:
    """A list, an object around one list of objects, or a single row."""
    if isinstance(whole, dict) and not is_header(list(whole)):
        lists = [v for v in whole.values() if v and type(v) is list and type(v[0]) is dict]
        return lists[0] if len(lists) == 1 else [whole]
    return whole if isinstance(whole, list) else [whole]


def _json_lines(name: str, text: str) -> list[tuple[str, Any]]:
    items, problems = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                items.append((f"{name}:{number}", jsonio.loads(line)))
        except ValueError as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else error
            problems.append(f"{name}:{number}: broken JSON: {reason}. Write one object a line.")
    if problems:
        raise ProbeError(problems)
    return items
