"""An answer cell as a plain key: a text, a number, a bool, or a list of accepted texts."""

from collections.abc import Sequence
from typing import Any

from gitbench.importers.column_names import bare, is_plural
from gitbench.importers.questions.cells import as_text, split, structured
from gitbench.importers.tables import Row
from gitbench.importers.tables.table import is_blank

_ANSWER_FIELDS = (
    *("answer", "answers", "text", "inputtext", "value", "content", "output", "expected"),
    *("reference", "target", "label", "number", "spans", "aliases"),
)
_POSITION_WORDS = ("start", "end", "id", "type", "alias", "normalized", "name", "role", "span")


class Structure(dict[str, Any]):
    """A key that is itself JSON, under `const`: the reply must be that JSON."""


def keys_of(rows: Sequence[Row], answer: str, accepted: Sequence[str]) -> list[Any]:
    """Each row's key, with the other answers that the `accepted` columns allow."""
    cells = [row.cells.get(answer) for row in rows]
    # `['a', 'b']` can be a program's output. It lists answers where the whole column is so.
    all_lists = all(is_blank(cell) or _is_structure(cell) for cell in cells)
    plural = is_plural(answer)
    keys = [_key(cell, all_lists, plural) for cell in cells]
    for n, row in enumerate(rows if accepted else ()):
        others = [each for column in accepted for each in split(row.cells.get(column))]
        if others and not isinstance(keys[n], Structure):
            keys[n] = _accepted([keys[n], *others])
    return keys


def _is_structure(cell: Any) -> bool:
    return isinstance(structured(cell), list | dict)


def _key(cell: Any, all_lists: bool, plural: bool) -> Any:
    if isinstance(cell, str):
        if all_lists or cell.startswith('["'):
            cell = structured(cell)
        elif plural and len(parts := split(cell, ("|", ";"))) > 1:
            cell = parts
    if isinstance(cell, dict):
        return _from_object(cell)
    if not isinstance(cell, list):
        return cell
    items = [_from_object(item) if isinstance(item, dict) else item for item in cell]
    if any(isinstance(item, Structure) for item in items):
        return Structure(const=cell)
    if len(items) > 1 and not plural and not all(isinstance(i, str | list) for i in items):
        return Structure(const=cell)  # [3, 1, 2] is one answer, not a choice of three.
    return _accepted(items)


def _from_object(cell: dict[str, Any]) -> Any:
    """The answer inside `{"text": ..., "answer_start": ...}` and its like."""
    fields = {bare(name): value for name, value in cell.items()}
    present = [name for name in _ANSWER_FIELDS if name in fields]
    others = [name for name in fields if name not in present and not is_blank(fields[name])]
    if not present or (
        present[0] not in ("answer", "answers", "spans", "number")
        and not all(any(word in name for word in _POSITION_WORDS) for name in others)
    ):
        return Structure(const=cell) if cell else None
    filled = [fields[name] for name in present if not is_blank(fields[name])]
    if not filled:
        return []
    key = _key(filled[0], all_lists=False, plural=False)
    return _accepted([key, fields["aliases"]]) if fields.get("aliases") else key


def _accepted(items: list[Any]) -> Any:
    flat = [each for item in items for each in (item if isinstance(item, list) else [item])]
    flat = [each for each in flat if not is_blank(each)]
    texts = list(dict.fromkeys(map(as_text, flat)))
    return flat[0] if len(texts) == 1 else texts
