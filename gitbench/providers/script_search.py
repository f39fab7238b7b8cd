"""The user's own code that is run without giving its path: a module, or a program on PATH.

What a package manager installed is left out, since it differs on a teammate's machine.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_OF_A_PACKAGE_MANAGER = re.compile(
    r"^/(?:usr/(?!local/|src/)|s?bin/|nix/|snap/)"
    r"|/(?:site-packages|dist-packages|node_modules|shims|Cellar|Caskroom|[^/]+\.app)/"
)
_LAUNCHER = re.compile(
    r"(?:[#'].*\n|import \w+\n|\n)*from ([\w.]+) import \w+\n+if __name__ == .__main__.:\n"
    r" +(?:if sys\.argv\[0\]\.endswith|sys\.argv\[0\] =)"
)


def module_files(name: str, folders: Sequence[Path]) -> list[Path]:
    """What `python -m NAME` starts with. Nothing is imported, since that would run it."""
    parts = name.split(".")
    if not all(re.fullmatch(r"[\w-]+", part) for part in parts):
        return []
    for folder in [*folders, *_search_path_of_python(parts[0])]:
        module = folder.joinpath(*parts)
        package = [module / "__init__.py", module / "__main__.py"]
        for files in (package, [module.with_suffix(".py")]):
            if found := list(filter(os.path.isfile, files)):
                return [file for file in found if not is_installed(file)]
    return []


def _search_path_of_python(top_level: str) -> list[Path]:
    """The command's Python may be another, but it often shares an editable install with ours."""
    if top_level in sys.stdlib_module_names:
        return []
    return list(map(Path, [*os.environ.get("PYTHONPATH", "").split(os.pathsep), *sys.path]))


def imported_files(parts: Sequence[str], folders: Sequence[Path]) -> list[Path]:
    """What importing this dotted name runs, as far as its parts are packages or a module."""
    for folder in [*folders, *_homes_of(parts[0])]:
        found = []
        for depth in range(1, len(parts) + 1):
            module = folder.joinpath(*parts[:depth])
            found += list(filter(os.path.isfile, [module / "__init__.py", Path(f"{module}.py")]))
        if found:
            return [file for file in found if not is_installed(file) and parts[0] != "gitbench"]
    return []


def _homes_of(top_level: str) -> Iterator[Path]:
    """An editable install may be on no search path. Finding a top-level name runs none of it."""
    if is_library(top_level):
        return
    yield from _search_path_of_python(top_level)
    with suppress(ImportError, ValueError):
        if (spec := find_spec(top_level)) and spec.origin:
            folder = Path(spec.origin).parent
            yield folder.parent if spec.submodule_search_locations else folder


def is_library(module: str) -> bool:
    """Python's own, or gitbench's, wherever they are installed."""
    return module.partition(".")[0] in {*sys.stdlib_module_names, "gitbench"}


def program_on_path(name: str, folders: Sequence[Path]) -> Path | None:
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), *os.get_exec_path()]))
    return Path(found).resolve() if found and not is_installed(Path(found)) else None


def launched_module(script: str) -> str | None:
    """The module that a script only calls, if pip or uv wrote it for an entry point."""
    found = _LAUNCHER.match(script)
    return found[1] if found else None


def is_in_an_environment(program: Path) -> bool:
    marks = (program.parent.parent / name for name in ("pyvenv.cfg", "conda-meta"))
    return program.parent.name in ("bin", "Scripts") and any(map(os.path.exists, marks))


def is_installed(file: Path) -> bool:
    return _OF_A_PACKAGE_MANAGER.search(file.resolve().as_posix()) is not None
