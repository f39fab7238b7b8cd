"""The user's code behind a Python function or object, as text that is the same on any machine.

Of its own file, only the statements that it depends on count, since the model under test may be
there too. The modules that those import count whole.
"""

import __future__

import ast
import dis
import inspect
import linecache
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import NamedTuple

from gitbench.credentials import looks_like_a_key
from gitbench.providers.function_source import changed_names, source_and_values
from gitbench.providers.named_files import loaded_texts
from gitbench.providers.script_search import is_installed, is_library
from gitbench.providers.secrets import names_a_secret

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BLOCKS = (
    *(ast.If, ast.For, ast.AsyncFor, ast.While, ast.With, ast.AsyncWith),
    *(ast.Try, ast.TryStar, ast.ExceptHandler, ast.Match, ast.match_case),
)
_JUMPS = (ast.Break, ast.Continue)
_READS = ("LOAD_GLOBAL", "LOAD_NAME")
_ANY_NAME = "*"


class _Start(NamedTuple):
    """Global names of a module, and the source that reads them if it is not at the top level."""

    module: str
    file: str
    names: frozenset[str]
    source: str = ""


class _Statement(NamedTuple):
    text: str
    sets: set[str]
    reads: set[str]


def own_code(target: object) -> list[str]:
    if isinstance(target, ModuleType):
        return loaded_texts(Path("script.py"), f"import {target.__name__}", [])
    found = []
    for start in dict.fromkeys(_starts(target)):
        if not (is_library(start.module) or is_installed(Path(start.file))):
            text = "\n".join([start.source, *_depended_on(start.file, start.names)])
            found += [text, *loaded_texts(Path(start.file).with_suffix(".py"), text, [])]
    return found


def _starts(target: object) -> Iterator[_Start]:
    if isinstance(target, MethodType):
        target = target.__self__
    if callable(target):
        with suppress(ValueError):  # It has every attribute.
            target = inspect.unwrap(target)
    if isinstance(target, FunctionType):
        yield _start_of(target)
        return
    for kind in (target if isinstance(target, type) else type(target)).__mro__:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        if file and "<" not in kind.__qualname__:
            yield _Start(kind.__module__, file, frozenset(kind.__qualname__.split(".")[:1]))
        elif not is_library(kind.__module__):
            yield from (_start_of(f) for f in vars(kind).values() if isinstance(f, FunctionType))


def _start_of(function: FunctionType) -> _Start:
    code, module = function.__code__, function.__globals__.get("__name__", "")
    if "<" not in code.co_qualname:
        return _Start(module, code.co_filename, frozenset(code.co_qualname.split(".")[:1]))
    source = source_and_values(function)[0] or ""
    return _Start(module, code.co_filename, frozenset(_globals_read(code)), source)


def _depended_on(file: str, names: frozenset[str]) -> list[str]:
    """The top-level statements that set these names, or any name that those read."""
    linecache.checkcache(file)
    lines = linecache.getlines(file)
    try:
        statements = list(_statements(ast.parse("".join(lines)).body, lines))
    except (SyntaxError, ValueError):
        return []
    wanted = {*names, _ANY_NAME}
    while True:
        used = [statement for statement in statements if statement.sets & wanted]
        read = {name for statement in used for name in statement.reads}
        if read <= wanted:
            return sorted(statement.text for statement in used)
        wanted |= read


def _statements(nodes: Sequence[ast.AST], lines: list[str]) -> Iterator[_Statement]:
    """A block is taken apart, and each of its statements depends on the line that opens it."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from _imports(node)
        elif isinstance(node, _BLOCKS):
            yield from _block(node, lines)
        elif isinstance(node, ast.stmt) and not (isinstance(node, _JUMPS) or _sets_a_secret(node)):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            code = _compiled(node)
            sets = _names(code, ["STORE_NAME"])
            if not isinstance(node, _DEFINITIONS):
                sets |= changed_names(node)
            text = "".join(lines[first - 1 : node.end_lineno])
            yield _Statement(text, sets, _globals_read(code))


def _block(node: ast.AST, lines: list[str]) -> Iterator[_Statement]:
    children = list(ast.iter_child_nodes(node))
    heads = [child for child in children if isinstance(child, ast.expr | ast.withitem)]
    names = [each for head in heads for each in ast.walk(head) if isinstance(each, ast.Name)]
    sets = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    reads = {name.id for name in names} - sets
    opening = " ".join(map(ast.unparse, heads)) + "\n"
    yield _Statement(opening, sets, reads)
    for inner in _statements([child for child in children if child not in heads], lines):
        yield _Statement(opening + inner.text, inner.sets, inner.reads | reads)


def _imports(node: ast.Import | ast.ImportFrom) -> Iterator[_Statement]:
    """One for each name, so that importing another beside it is no change."""
    start = ""
    if isinstance(node, ast.ImportFrom):
        start = f"from {'.' * node.level}{node.module or ''} "
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        yield _Statement(f"{start}import {ast.unparse(alias)}", {name}, set())


def _sets_a_secret(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=str(value))):
            return names_a_secret(name) and looks_like_a_key(value)
    return False


def _compiled(node: ast.stmt) -> CodeType:
    """It is never run. Its instructions tell global names from local ones."""
    flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code: CodeType = compile(ast.Module([node], []), "", "exec", flags, dont_inherit=True)
    return code


def _globals_read(code: CodeType) -> set[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return _names(code, _READS).union(*map(_globals_read, inner))


def _names(code: CodeType, operations: Sequence[str]) -> set[str]:
    return {each.argval for each in dis.get_instructions(code) if each.opname in operations}
