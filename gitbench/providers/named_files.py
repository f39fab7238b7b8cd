"""The scripts and prompts that a shell command names. A judge is known by their text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from gitbench import limits
from gitbench.providers.secrets import names_a_secret

_WORD = re.compile(r""""([^"]*)"|'([^']*)'|(>|(?:\\ |[^\s"'=;&|()<>`])+)""")
_BEFORE_AN_OUTPUT = re.compile(r">|tee|tee -a|--(?:out|output|log|cache)(?:[-_]?file)?")
_OWN_TO_A_MACHINE = (".log", ".env")
_SHEBANG = re.compile(r"\A#!.*\n")


def named_texts(command: str) -> list[tuple[str, str]]:
    """Each file's name and text, in order. What differs on a teammate's machine is left out."""
    found, folder, before = [], Path(), ""
    for word in _words(command):
        path = folder / os.path.expanduser(os.path.expandvars(word.removeprefix("@")))
        is_key = before.startswith("-") and names_a_secret(before)
        if before == "cd":
            folder = path
        elif not (is_key or _BEFORE_AN_OUTPUT.fullmatch(before)) and (text := _text_of(path)):
            found.append((path.name, text))
        before = "tee -a" if (before, word) == ("tee", "-a") else word
    return found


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
    """None unless it is a small text file, and is no log, key or installed program."""
    holds_a_key = path.suffix in ("", ".txt", ".key") and names_a_secret(path.name)
    if holds_a_key or path.name.endswith(_OWN_TO_A_MACHINE) or path.is_relative_to("/dev"):
        return None
    try:
        if not path.is_file() or path.stat().st_size > limits.MIB:
            return None
        if path.parent.name in ("bin", "Scripts") and (path.parent.parent / "pyvenv.cfg").exists():
            return None
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except (OSError, ValueError):
        return None
    return None if "\0" in text else _SHEBANG.sub("", text)
