"""The source text of a lambda or an inner function, and the values that it was made with."""

import ast
import inspect
import linecache
from contextlib import suppress
from types import CodeType, FunctionType

_Function = ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef
_CHANGING_METHODS = {"add", "append", "clear", "extend", "insert", "pop", "setdefault", "update"}


def source_and_values(function: FunctionType) -> tuple[str | None, dict[str, object]]:
    """The source is None where it cannot be found.

    The values are its defaults and the variables that it closes over, without those that it
    changes itself: they are its counters, logs and caches.
    """
    code = function.__code__
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    values = {p.name: p.default for p in parameters if p.default is not p.empty}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable is not assigned yet.
            values[name] = cell.cell_contents
    file = "".join(linecache.getlines(code.co_filename, function.__globals__))
    node = _definition(code, file)
    if node is None:
        return None, values
    lines = (ast.get_source_segment(file, node) or "").splitlines()
    changed = changed_names(node)
    return "\n".join(map(str.strip, lines)), {n: v for n, v in values.items() if n not in changed}


def _definition(code: CodeType, file: str) -> _Function | None:
    try:
        nodes = ast.walk(ast.parse(file))
    except (SyntaxError, ValueError):
        return None
    found = [
        node
        for node in nodes
        if isinstance(node, _Function)
        and getattr(node, "name", "<lambda>") == code.co_name
        and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
    ]
    if len(found) > 1:  # Lambdas on one line. The last that holds all its code is the innermost.
        return next((node for node in reversed(found) if _holds(node, code)), None)
    return found[0] if found else None


def _holds(node: _Function, code: CodeType) -> bool:
    body = node.body if isinstance(node, ast.Lambda) else node
    first, last = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    starts = [(line or 0, column) for line, _, column, end in code.co_positions() if end]
    return bool(starts) and all(first <= (line, column or 0) < last for line, column in starts)


def changed_names(code: ast.AST) -> set[str]:
    """The variables whose values it changes in place, or as `nonlocal`."""
    changed: set[str] = set()
    for node in ast.walk(code):
        if isinstance(node, ast.Nonlocal):
            changed.update(node.names)
        elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.value, ast.Name):
            changes = getattr(node, "attr", "") in _CHANGING_METHODS
            if changes or isinstance(node.ctx, ast.Store):
                changed.add(node.value.id)
    return changed
