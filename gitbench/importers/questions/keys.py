"""An answer cell as a plain key: a text, a number, a bool, or a list of accepted texts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from gitbench import jsonio
from gitbench.importers.answer_keys import ANSWER_KEYS
from gitbench.importers.column_names import bare, is_plural, lists_parts, role_of
from gitbench.importers.number_keys import readings
from gitbench.importers.questions.aliases import aliases_in
from gitbench.importers.questions.cells import LIST_SEPARATORS, as_text, split, structured
from gitbench.importers.questions.columns import Columns
from gitbench.importers.questions.conversations import expected_calls
from gitbench.importers.tables import Row
from gitbench.importers.tables.table import is_blank

_ANSWER_FIELDS = (
    *("answer", "answers", "text", "texts", "inputtext", "value", "content", "output"),
    *("expected", "reference", "target", "label", "number", "spans", "aliases"),
)
_POSITION_WORDS = ("start", "end", "id", "type", "alias", "normalized", "name", "role", "span")
_CAPTION = re.compile(r"(?:A|Ans|Answer): +(?=\S)")
_FULL_WIDTH = re.compile("[\uff01-\uff5e]+")


class Whole(NamedTuple):
    """An answer that is no plain key, such as JSON or a tool call, with its `scoring`."""

    scoring: dict[str, Any]


def keys_of(
    rows: Sequence[Row], columns: Columns, answer: str, answer_lists: str | None
) -> list[Any]:
    """Each row's key in that column, with the other answers that the row accepts."""
    cells = [row.cells.get(answer) for row in rows]
    if ANSWER_KEYS.get(columns.scorer or "", "answer") != "answer":
        return cells  # A schema, a pattern or a rubric is taken as it is.
    if not columns.options and all(is_blank(c) or _CAPTION.match(str(c)) for c in cells):
        cells = [cell if is_blank(cell) else _CAPTION.sub("", str(cell), 1) for cell in cells]
    if role_of(answer) == "accepted" and not columns.options:
        lists = aliases_in(rows, answer, answer_lists)
        cells = [each or cell for each, cell in zip(lists, cells, strict=True)]
    aliases = [aliases_in(rows, name, answer_lists) for name in columns.accepted]
    # `['a', 'b']` can be a program's output. It lists answers where the whole column is so.
    all_lists = all(is_blank(cell) or isinstance(structured(cell), list | dict) for cell in cells)
    plural, lists_accepted = is_plural(answer), is_plural(answer) or bare(answer) == "answer"
    in_parts = lists_parts(answer)
    always_lists = plural or in_parts or bool(columns.options)
    keys = []
    for n, cell in enumerate(cells):
        if columns.tools and ((calls := expected_calls(cell)) or cell in ([], "[]")):
            keys.append(Whole({"type": "tool_calls", "calls": calls}))
            continue
        parsed = _parsed(cell, all_lists, plural) if isinstance(cell, str) else cell
        if in_parts and isinstance(parsed, str):
            parsed = split(parsed, LIST_SEPARATORS) or parsed
        # [3, 1, 2] is one answer, unless a JSON file lists it as the accepted ones.
        alternatives = always_lists or (lists_accepted and parsed is cell)
        key = _key(parsed, alternatives)
        if isinstance(key, Whole) and (columns.scorer or columns.options):
            key = cell if isinstance(cell, str | list) else jsonio.dumps(cell)
        others = [each for column in aliases for each in column[n]]
        keys.append(_accepted([key, *others]) if others and not isinstance(key, Whole) else key)
    return keys


def _parsed(text: str, all_lists: bool, plural: bool) -> Any:
    if all_lists or text.startswith('["'):
        return structured(text)
    if plural and len(parts := split(text, ("|", ";"))) > 1:
        return parts
    return unicodedata.normalize("NFKC", text) if _FULL_WIDTH.fullmatch(text) else text


def _exactly(value: Any) -> Whole:
    return Whole({"type": "json_schema", "schema": {"const": value}})


def _key(cell: Any, alternatives: bool) -> Any:
    if isinstance(cell, dict):
        return _from_object(cell)
    if not isinstance(cell, list):
        return cell
    items = [_from_object(item) if isinstance(item, dict) else item for item in cell]
    if any(isinstance(item, Whole) for item in items):
        return _exactly(cell)
    if len(items) > 1 and not alternatives and not _flat(items, str):
        return _exactly(cell)
    return _by_vote(items)


def _from_object(cell: dict[str, Any]) -> Any:
    """The answer inside `{"text": ..., "answer_start": ...}` and its like."""
    fields = {bare(name): value for name, value in cell.items()}
    present = [name for name in _ANSWER_FIELDS if name in fields]
    others = [name for name in fields if name not in present and not is_blank(fields[name])]
    if (
        not present
        or "label" in present[1:]
        or (
            present[0] not in ("answer", "answers", "spans", "number")
            and not all(any(word in name for word in _POSITION_WORDS) for name in others)
        )
    ):
        return _exactly(cell) if cell else None
    filled = [fields[name] for name in present if not is_blank(fields[name])]
    if not filled:  # A date can stand in fields of its own.
        date = fields.get("date")
        parts = date.values() if isinstance(date, dict) else [date]
        return " ".join(map(as_text, parts)).strip() or []
    key = _key(filled[0], alternatives=True)
    return _accepted([key, fields["aliases"]]) if fields.get("aliases") else key


def _flat(items: list[Any], kind: type = object) -> list[Any]:
    flat = (each for item in items for each in (item if isinstance(item, list) else [item]))
    return [each for each in flat if isinstance(each, kind) and not is_blank(each)]


def _by_vote(items: list[Any]) -> Any:
    """Two annotators who counted 19 outvote one who counted 63."""
    votes = Counter(map(as_text, _flat(items)))
    if len(votes) > 1 and max(votes.values()) * 2 > votes.total() and all(map(readings, votes)):
        return votes.most_common(1)[0][0]
    return _accepted(items)


def _accepted(items: list[Any]) -> Any:
    flat = _flat(items)
    texts = list(dict.fromkeys(map(as_text, flat)))
    return flat[0] if len(texts) == 1 else texts
