"""What one cell holds: a list written as text, a yes or no, or something to show a model."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

from gitbench import jsonio
from gitbench.importers.column_names import role_of
from gitbench.importers.tables.table import is_blank

LIST_SEPARATORS = ("\n", "|", ";", ", ")
"""Between keywords, none of which holds a comma."""

_YES = frozenset({"true", "yes", "y", "1", "x", "✓", "wahr", "ja", "vrai", "oui", "sí"})
_NO = frozenset({"false", "no", "n", "0", "falsch", "nein", "faux", "non"})
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# NumPy prints `array(['a', 'b'], dtype=object)`, and `['a' 'b']`, which Python reads as one text.
_NUMPY = re.compile(rf"""({_QUOTED})(\s+(?=['"]))?|\barray(?=\()|,\s*dtype=[\w'<]+""")
_LONGEST_LITERAL = 200_000
_MARKS = re.compile("(?i)support|relevan|select|gold|answer")
_ASKS = re.compile(r"[?？]|___|\[MASK]|= *$")
_REQUESTS = """who whom whose what when where why how which is are was were do does did can could
    will would should has have please answer reply respond write say tell give name list state find
    solve compute calculate evaluate simplify convert translate rewrite summarise summarize explain
    describe define identify classify choose select pick complete fill sort extract spell use read
    determine"""
_REQUEST = re.compile(rf"(?im)(?:^|[.:)] +)(?:{'|'.join(_REQUESTS.split())})[ ']")
_TWO_WORDS = re.compile(r"[A-Za-z] [A-Za-z]")
_TASK = re.compile(r"(?:Write|Implement|Solve|Calculate|Compute|Explain) ")


def structured(cell: Any) -> Any:
    """The list or object that a text spells, in JSON or as pandas saves it; or else the cell."""
    if not isinstance(cell, str) or cell[:1] + cell[-1:] not in ("[]", "{}"):
        return cell
    with suppress(ValueError):
        return jsonio.loads(cell)
    if len(cell) > _LONGEST_LITERAL:
        return cell
    python = _NUMPY.sub(lambda part: (part[1] or "") + ("," if part[2] else ""), cell)
    faults = (ValueError, SyntaxError, TypeError, MemoryError, RecursionError)
    with suppress(*faults), warnings.catch_warnings(action="ignore"):
        return jsonio.loads(jsonio.dumps(ast.literal_eval(python)))
    return cell


def split(cell: Any, separators: tuple[str, ...] = ("\n", "|", ";")) -> list[Any]:
    """A list, or the parts of a text between the first of these separators that it has."""
    cell = structured(cell)
    if isinstance(cell, str):
        separator = next((each for each in separators if each in cell), None)
        cell = [part.strip() for part in cell.split(separator)] if separator else [cell]
    return [item for item in (cell if isinstance(cell, list) else [cell]) if not is_blank(item)]


def is_flag(cell: Any) -> bool:
    return is_blank(cell) or str(cell).strip().casefold() in _YES | _NO


def flag(cell: Any, column: str) -> bool | None:
    if is_blank(cell):
        return None
    if not is_flag(cell):
        raise ValueError(f"{column} is {cell!r}. Write true or false")
    return str(cell).strip().casefold() in _YES


def as_text(cell: Any) -> str:
    """A passage as a model should see it, whether it is a text, a list, a table or an object."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, dict):
        return _object_as_text(cell)
    if not isinstance(cell, list):
        return "" if cell is None else str(cell)
    if not any(isinstance(item, str | list | dict) for item in cell):
        return jsonio.dumps(cell) if cell else ""
    if all(isinstance(line, list) and all(map(_is_plain, line)) for line in cell):
        return "\n".join(" | ".join(map(as_text, line)) for line in cell)
    gap = "\n" if all(map(_is_plain, cell)) else "\n\n"
    return gap.join(filter(None, map(as_text, cell)))


def _is_plain(cell: Any) -> bool:
    return not isinstance(cell, list | dict)


def _object_as_text(cell: dict[str, Any]) -> str:
    values = list(cell.values())
    header, rows = cell.get("header") or cell.get("columns"), cell.get("rows") or cell.get("data")
    if isinstance(header, list) and isinstance(rows, list):
        rest = {name: value for name, value in cell.items() if value not in (header, rows)}
        return f"{_object_as_text(rest)}\n{as_text([header, *rows])}".strip()
    if len(values) > 1 and all(type(v) is list and len(v) == len(values[0]) for v in values):
        return as_text([dict(zip(cell, each, strict=True)) for each in zip(*values, strict=True)])
    # A mark such as `is_supporting` would show the model where the answer is.
    shown = {
        name: as_text(value)
        for name, value in cell.items()
        if role_of(name) != "id" and not (isinstance(value, int) and _MARKS.search(name))
    }
    if len(shown) == 1 and role_of(next(iter(shown))) == "passage":
        return next(iter(shown.values()))
    return "\n".join(f"{name}: {text}" for name, text in shown.items() if text)


def is_prose(cell: Any, words: int) -> bool:
    """It has about that many words, also in a script that puts no spaces between them."""
    text = as_text(cell)[:2000]
    return len(text.split()) + sum(character > "\u0e00" for character in text) // 2 >= words


def is_sentence(cell: Any) -> bool:
    return is_prose(cell, 3 if as_text(cell).endswith((".", "?", "!", "。", "？")) else 5)


def only_points(cell: object) -> bool:
    """Evidence such as `[[[17, 4, "Page_1", 0]]]` says where a text is, and not what it says."""
    written = str(cell)
    return written.startswith("[[[") and written.isascii() and not _TWO_WORDS.search(written)


def asks(cell: Any) -> bool:
    return bool(_ASKS.search(as_text(cell)))


def sets_a_task(cell: Any) -> bool:
    """It opens as an exercise does, and a customer's message does not."""
    return bool(_TASK.match(as_text(cell)))


def is_request(cell: Any) -> bool:
    """It asks, or a sentence in it opens as an English question or command does."""
    return asks(cell) or bool(_REQUEST.search(as_text(cell)))
