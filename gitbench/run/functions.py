"""The user's own scorers: loading those that the probes name, and hashing their source."""

import inspect
import threading
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from gitbench.errors import UsageError
from gitbench.format.codec import sha256
from gitbench.format.probe import ProbeSet
from gitbench.providers.identity import judge_traits, slow_hash

Function = Callable[..., Any]


def bind_functions(
    probes: ProbeSet, given: Mapping[str, Function | str]
) -> tuple[dict[str, Function], dict[str, str]]:
    """Each function that a probe needs and the user gave, and its hash for the record."""
    rules = (rule for probe in probes for rule in probe.scoring.rules() if rule.needs == "function")
    names = sorted({dict(rule)["name"] for rule in rules} & given.keys())
    # Nothing says that they are safe in threads: one that runs tests may well reuse a file.
    lock = threading.Lock()
    functions: dict[str, Function] = {}
    hashes = {}
    for name in names:
        function = given[name]
        if isinstance(function, str):
            from gitbench.user_code import load_function

            function = load_function(function)
        if not callable(function):
            raise UsageError(f"The scorer {name!r} is no function. Give function(probe, reply).")
        functions[name] = partial(_call_alone, lock, function)
        hashes[name] = _source_hash(name, function)
    return functions, hashes


def _call_alone(lock: threading.Lock, function: Function, *arguments: Any) -> Any:
    with lock:
        return function(*arguments)


def _source_hash(name: str, function: Function) -> str:
    """Of its whole file, which function it is, and what it imports. Line endings are no change."""
    inner: Any = function
    while isinstance(inner, partial):
        inner = inner.func
    inner = inspect.unwrap(inner)
    if not inspect.isroutine(inner):
        inner = type(inner).__call__
    try:
        file = Path(inspect.getfile(inner))
        # A notebook's cell is in no file.
        source = file.read_bytes() if file.is_file() else inspect.getsource(inner).encode()
    except (TypeError, OSError):
        raise UsageError(
            f"The source of the scorer {name!r} cannot be read, and its hash is part of the "
            "registration. Define it in a Python file."
        ) from None
    which = inner.__qualname__ + slow_hash(ascii(judge_traits(function, code=True)), name)
    return sha256(source.replace(b"\r\n", b"\n") + b"\0" + which.encode())
