"""Loads a function from a file that the user names as FILE:FUNCTION."""

import sys
import traceback
from collections.abc import Callable
from functools import reduce
from importlib import invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from gitbench import text
from gitbench.errors import UsageError

_loaded: dict[Path, tuple[bytes, ModuleType]] = {}
_folders: set[Path] = set()


def split_reference(reference: str) -> tuple[Path, str]:
    """The file and the name in FILE:FUNCTION."""
    file, _, name = reference.rpartition(":")
    if not file or not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"{reference!r} is not FILE:FUNCTION. Give one like agent.py:answer.")
    return Path(file), name


def load_function(reference: str, folder: Path | None = None) -> Callable[..., Any]:
    """Run the file as a module named after it, once. A relative FILE starts from `folder`."""
    file, name = split_reference(reference)
    module = _module(folder / file if folder else file)
    try:
        found: Any = reduce(getattr, name.split("."), module)
    except AttributeError:
        own = [n for n, v in vars(module).items() if callable(v) and _is_from(v, module)]
        advice = f"Name one of {text.listed(own)}" if own else "Define it there"
        raise UsageError(f"{file} has no function {name}. {advice}.") from None
    if not callable(found) or isinstance(found, type):
        kind = "class" if isinstance(found, type) else type(found).__name__
        raise UsageError(f"{name} in {file} is a {kind}. Name a function, or OBJECT.METHOD.")
    function: Callable[..., Any] = found
    return function


def _is_from(value: object, module: ModuleType) -> bool:
    return getattr(value, "__module__", None) == module.__name__


def _module(file: Path) -> ModuleType:
    try:
        path, source = file.resolve(), file.read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"Cannot read {file}: {cause}. Check the path.") from None
    if path in _loaded and _loaded[path][0] == source:
        return _loaded[path][1]
    spec = spec_from_file_location(path.stem, path)
    if spec is None or path.suffix != ".py":
        raise UsageError(f"{file} is not a Python file. Name one that ends in .py.")
    _put_first(path.parent)
    module = module_from_spec(spec)
    # A file named like a library that is in use must not take that library's place.
    taken = sys.modules.get(path.stem)
    if taken is None or _folder_of(taken) in _folders:
        sys.modules[path.stem] = module
    try:
        # From the source and never from cached bytecode, which can be stale.
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        if sys.modules.get(path.stem) is module:
            del sys.modules[path.stem]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f" at line {lines[-1]}" if lines else ""
        cause = text.one_line(f"{type(error).__name__}: {error}", 500)
        raise UsageError(
            f"{file} failed to load{place}: {cause}. Check that Python can import it, in the "
            "environment that gitbench is installed in."
        ) from None
    _loaded[path] = source, module
    return module


def _put_first(folder: Path) -> None:
    """Let a file import its neighbours, and not their namesakes beside a file loaded earlier."""
    others = _folders - {folder}
    for name, module in list(sys.modules.items()) if others else ():
        top = name.partition(".")[0]
        has_namesake = (folder / f"{top}.py").exists() or (folder / top).is_dir()
        if has_namesake and top != "gitbench" and _folder_of(module) in others:
            del sys.modules[name]
    _folders.add(folder)
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    invalidate_caches()


def _folder_of(module: ModuleType) -> Path | None:
    """The entry of sys.path that a module was found in."""
    spec = getattr(module, "__spec__", None)
    if spec is None:
        return None
    place = next(iter(spec.submodule_search_locations or ()), spec.origin)
    parents = Path(place or "").parents
    depth: int = spec.name.count(".")
    return parents[depth] if depth < len(parents) else None
