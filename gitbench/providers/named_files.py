"""The scripts and prompts that a shell command names. A judge is known by their text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from gitbench import limits
from gitbench.providers.script_search import (
    is_in_an_environment,
    launched_module,
    module_files,
    program_on_path,
)
from gitbench.providers.secrets import names_a_secret

_WORD = re.compile(r""""([^"]*)"|'([^']*)'|(>|(?:\\ |[^\s"'=;&|()<>`])+)""")
_BEFORE_AN_OUTPUT = re.compile(r">|tee|tee -a|--(?:out|output|log|cache)(?:[-_]?file)?")
_MODULE = re.compile(r"(?:^(?:-[A-Za-z]*m|--module) | -m)(\w[\w.-]*)$")
_OWN_TO_A_MACHINE = (".log", ".env")
_SHEBANG = re.compile(r"\A#!.*\n")


def named_texts(command: str) -> list[str]:
    """Each file's text, in order. What differs on a teammate's machine is left out."""
    found: list[str] = []
    searched: list[Path] = []
    folder, before = Path(), ""
    for word in _words(command):
        path = _path(folder, word.removeprefix("@"))
        is_key = before.startswith("-") and names_a_secret(before)
        sources = [folder, *searched, folder / "src"]
        if before == "cd":
            folder = path
        elif before in ("PATH", "PYTHONPATH"):
            searched += [_path(folder, part) for part in word.split(os.pathsep)]
        elif not (is_key or _BEFORE_AN_OUTPUT.fullmatch(before)):
            files = [path]
            if module := _MODULE.search(f"{before} {word}"):
                files += module_files(module[1], sources)
            elif not os.path.isfile(path) and (program := program_on_path(word, searched)):
                files = [program]
            found += [text for file in files for text in _texts_behind(file, sources) if text]
        before = "tee -a" if (before, word) == ("tee", "-a") else word
    return found


def _path(folder: Path, word: str) -> Path:
    return folder / os.path.expanduser(os.path.expandvars(word))


def _texts_behind(file: Path, sources: list[Path]) -> list[str | None]:
    text = _text_of(file)
    if text and (module := launched_module(text)):
        return list(map(_text_of, module_files(module, sources)))
    return [] if is_in_an_environment(file) else [text]


def _words(command: str) -> Iterator[str]:
    """Quotes hold one path with spaces in it, or a command of their own."""
    for double, single, bare in _WORD.findall(command):
        quoted = double or single
        if bare:
            yield bare.replace("\\ ", " ")
        elif os.path.exists(os.path.expandvars(quoted)):
            yield quoted
        else:
            yield from _words(quoted)


def _text_of(path: Path) -> str | None:
    """None unless it is a small text file, and is no log or key."""
    holds_a_key = path.suffix in ("", ".txt", ".key") and names_a_secret(path.name)
    if holds_a_key or path.name.endswith(_OWN_TO_A_MACHINE) or path.is_relative_to("/dev"):
        return None
    try:
        if not path.is_file() or path.stat().st_size > limits.MIB:
            return None
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except (OSError, ValueError):
        return None
    return None if "\0" in text else _SHEBANG.sub("", text)
