"""The scripts and prompts that a command names, and the code that they load, as a judge's text."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gitbench import limits
from gitbench.providers.imports import files_loaded_by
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
            found += [text for file in files for text in _texts_behind(file, sources)]
        before = "tee -a" if (before, word) == ("tee", "-a") else word
    inline = loaded_texts(folder / "inline.py", command, searched)  # As in `python -c`.
    return found + inline


def loaded_texts(script: Path, text: str, folders: Sequence[Path]) -> list[str]:
    """The text of the user's own code that a script loads, at any depth."""
    scripts, seen = [(script, text)], set()
    for loader, source in scripts:
        for file in files_loaded_by(loader, source, folders):
            if file.resolve() not in seen:
                seen.add(file.resolve())
                if loaded := _text_of(file):
                    scripts.append((file, loaded))
    return [loaded for _, loaded in scripts[1:]]


def _path(folder: Path, word: str) -> Path:
    return folder / os.path.expanduser(os.path.expandvars(word))


def _texts_behind(file: Path, sources: list[Path]) -> Iterator[str]:
    scripts = [] if is_in_an_environment(file) else [file]
    if module := launched_module(_text_of(file) or ""):
        scripts = module_files(module, sources)
    for script in scripts:
        if text := _text_of(script):
            yield text
            yield from loaded_texts(script, text, sources)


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
