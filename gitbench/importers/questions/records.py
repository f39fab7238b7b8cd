"""Nested records as flat rows, one for each question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gitbench.importers.column_names import Role, bare, meaning
from gitbench.importers.questions.cells import is_sentence
from gitbench.importers.tables import Row, Table

_ASKING = ("prompt", "instruction", "messages")
_ANSWERING = ("answer", "options", "option", "checks", "rubric")
_READ_WHOLE = (*_ANSWERING, "accepted", "wrong", "messages", "tools", "system", "media", "pattern")
_DEEPEST = 6
_ABOUT_THE_FILE = ("id", "aside", "unknown", "answer")
_LISTS_OF_QUESTIONS = {"questions": "question", "prompts": "prompt", "queries": "query"}


def lists_in(table: Table, named: Sequence[str]) -> list[Table]:
    """A table for each list of questions, where a file is one object around its rows.

    Rows inherit those of its fields that mean something to a probe, such as an instruction.
    """
    if len(table.rows) != 1 or table.header != "keys":
        return [table]
    place, whole = table.rows[0]
    if (records := _zipped(whole, whole_file=True)) or (records := _keyed(whole)):
        return [replace(table, rows=_numbered(place, "item", records))]
    if whole and all(map(is_sentence, whole)):  # Each key is a question.
        records = [{"question": key, "answer": value} for key, value in whole.items()]
        return [replace(table, rows=_numbered(place, "item", records))]
    lists = {} if _is_complete(whole) else _nested(whole) or _only_list(whole)
    others = {name: value for name, value in whole.items() if name not in lists}
    unread = [name for name in others if _role(name) in _ABOUT_THE_FILE and name not in named]
    shared = {name: value for name, value in others.items() if name not in unread}
    tables = []
    for name, records in lists.items():
        rows = _numbered(place, name, [_inherit(shared, each) for each in records])
        tables.append(Table(rows, name, unread=unread, faults=table.faults))
    return tables or [table]


def flat_rows(row: Row, named: Sequence[str]) -> Iterator[Row]:
    """`named` are the columns that options name, which may lie inside any object."""
    place, record = row
    if not any(isinstance(value, list | dict) for value in record.values()):
        yield row
    elif records := _zipped(record, whole_file=False):
        for each in _numbered(place, "question", records):
            yield from flat_rows(each, named)
    elif not _is_complete(record) and (lists := _nested(record)):
        shared = {name: value for name, value in record.items() if name not in lists}
        for name, records in lists.items():
            for each in _numbered(place, name, [_inherit(shared, one) for one in records]):
                yield from flat_rows(each, named)
    else:
        yield Row(place, dict(_fields(record, "", named)))


def _role(name: str) -> Role:
    """Under `questions` or `results` there may be whole rows."""
    return "unknown" if meaning(name).plural else meaning(name).role


def _numbered(place: str, name: str, records: list[dict[str, Any]]) -> list[Row]:
    return [Row(f"{place}: {name} {n}", record) for n, record in enumerate(records, 1)]


def _inherit(outer: dict[str, Any], inner: dict[str, Any]) -> dict[str, Any]:
    """An outer record's id is not the id of each question in it."""
    inherited = {
        f"outer.{name}" if name in inner or _role(name) == "id" else name: value
        for name, value in outer.items()
    }
    return inherited | inner


def _is_complete(record: dict[str, Any]) -> bool:
    """It is one question with its answer, so a list of questions in it is only an aside."""
    roles = {_role(name) for name, value in record.items() if not _records(value)}
    roles |= {role for role in map(_role, record) if role in ("messages", *_ANSWERING)}
    return not roles.isdisjoint(_ASKING) and not roles.isdisjoint(_ANSWERING)


def _records(value: Any, depth: int = 0) -> list[dict[str, Any]]:
    """The records of a list, of an object with one under each key, or of an object around them."""
    if depth > _DEEPEST:
        return []
    if isinstance(value, dict):
        return _keyed(value, depth) or ([value] if _nested(value, depth + 1) else [])
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        return value if any(_asks(item, depth) for item in value[:3]) else []
    return []


def _keyed(value: dict[str, Any], depth: int = 0) -> list[dict[str, Any]]:
    each_asks = all(isinstance(item, dict) and _asks(item, depth) for item in value.values())
    return list(value.values()) if each_asks else []


def _asks(record: dict[str, Any], depth: int = 0) -> bool:
    roles = set(map(_role, record))
    if not roles.isdisjoint(_ASKING) or {"passage", "answer"} <= roles:
        return True
    return bool(_nested(record, depth + 1) or _zipped(record, whole_file=False))


def _nested(record: dict[str, Any], depth: int = 0) -> dict[str, list[dict[str, Any]]]:
    names = [name for name in record if _role(name) not in _READ_WHOLE]
    return {name: records for name in names if (records := _records(record[name], depth))}


def _only_list(whole: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    """Rows whose columns have no usual names are known by being a list of objects."""
    if not set(map(_role, whole)).isdisjoint(("prompt", "messages")):
        return {}
    return {
        name: value
        for name, value in whole.items()
        if value and isinstance(value, list) and all(isinstance(item, dict) for item in value)
    }


def _zipped(record: dict[str, Any], whole_file: bool) -> list[dict[str, Any]]:
    """Records from parallel lists: `questions` beside `answers`, or a file stored by column."""
    for name, value in record.items():
        if not isinstance(value, list | dict):
            continue
        by_column = whole_file and _role(name) == "prompt" and bare(name) != "input"
        if not (by_column or bare(name) in _LISTS_OF_QUESTIONS):
            continue
        questions = _column(value)
        if not questions or (by_column and not isinstance(questions[0], str)):
            continue
        columns = {
            _LISTS_OF_QUESTIONS.get(bare(other), other): cells
            for other in record
            if len(cells := _column(record[other])) == len(questions)
            and (by_column or other == name or _role(other) in (*_ANSWERING, "id"))
        }
        if any(_role(other) == "answer" for other in columns):
            shared = {k: v for k, v in record.items() if k not in columns and k != name}
            rows = zip(*columns.values(), strict=True)
            return [_inherit(shared, dict(zip(columns, cells, strict=True))) for cells in rows]
    return []


def _column(value: Any) -> list[Any]:
    """The cells of a list, of an object keyed by row number, or of an object of equal lists."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else []
    if all(key.isdigit() for key in value):
        return list(value.values())
    lists = list(value.values())
    if all(isinstance(each, list) and len(each) == len(lists[0]) for each in lists):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*lists, strict=True)]
    return []


def _fields(record: dict[str, Any], prefix: str, named: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """An object's fields get names such as `question.stem`, unless it is one value to a probe."""
    for key, value in record.items():
        name = prefix + key
        if not isinstance(value, dict) or not value:
            yield name, value
            continue
        role = _role(name)
        whole = role in _READ_WHOLE or (role == "passage" and not _asks(value)) or "role" in value
        if whole or name in named:
            yield name, value
        if not whole or any(each.startswith(name + ".") for each in named):
            yield from _fields(value, name + ".", named)
