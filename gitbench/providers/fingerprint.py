"""What tells one Python runner from another, the same in every process."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any

from gitbench.providers.secrets import names_a_secret

_DEPTH = 3


def digest(*parts: object) -> str:
    """SHA-256 of values whose repr is stable."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def qualified_name(target: object) -> str:
    while isinstance(target, partial):
        target = target.func
    named: Any = target if hasattr(target, "__qualname__") else type(target)
    return f"{getattr(named, '__module__', None) or 'builtins'}.{named.__qualname__}"


def fingerprint(target: object, depth: int = _DEPTH) -> object:
    """The name and code of a function or object, and the settings that it holds or refers to."""
    if isinstance(target, partial):
        arguments = [*enumerate(target.args), *sorted(target.keywords.items())]
        return fingerprint(target.func, depth), _settings(arguments, depth, fixed=True)
    if isinstance(target, MethodType):
        return fingerprint(target.__func__, depth), fingerprint(target.__self__, depth)
    if isinstance(target, FunctionType):
        return qualified_name(target), _code(target.__code__), _surroundings(target, depth)
    attributes: dict[str, object] = {}
    for owner in (*reversed(type(target).__mro__), target):
        attributes.update(getattr(owner, "__dict__", {}))
    attributes.pop("__doc__", None)
    return qualified_name(target), _settings(sorted(attributes.items()), depth)


def _surroundings(function: FunctionType, depth: int) -> object:
    code = function.__code__
    variables = [(name, function.__globals__.get(name)) for name in code.co_names]
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable is not assigned yet.
            variables.append((name, cell.cell_contents))
    positional = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
    defaults.update(function.__kwdefaults__ or {})
    return _settings(variables, depth), _settings(defaults.items(), depth, fixed=True)


def _settings(values: Iterable[tuple[object, object]], depth: int, fixed: bool = False) -> object:
    # Variables that hold integers, flags and containers are mostly counters, switches and logs.
    kinds = (str, float, int) if fixed else (str, float)
    found: list[object] = []
    for name, value in values:
        if isinstance(value, kinds):
            secret = isinstance(value, str) and names_a_secret(str(name))
            if name != "timeout" and not secret:
                found.append((name, value))
        elif depth and _is_code(value):
            found.append((name, fingerprint(value, depth - 1)))
    return found


def _is_code(value: object) -> bool:
    """A function, or a runner that another one wraps."""
    is_runner = callable(getattr(type(value), "run", None))
    return is_runner or isinstance(value, FunctionType | MethodType | partial)


def _code(value: object) -> object:
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [_code(constant) for constant in value.co_consts]
    return sorted(map(repr, value)) if isinstance(value, frozenset) else value
