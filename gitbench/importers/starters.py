"""The starter probes that `init` writes, which never become part of a user's own set."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import PurePath

from gitbench.data import DATA


@cache
def _starter_lines() -> dict[str, set[bytes]]:
    return {file.name: _lines(file.read_bytes()) for file in (DATA / "probes").glob("*.jsonl")}


def _lines(data: bytes) -> set[bytes]:
    return {line.strip() for line in data.splitlines()} - {b""}


def left_out(files: Sequence[str], read: Callable[[str], bytes], format: int) -> list[str]:
    """The starter files to leave out of a folder's set, since it has probes of the user's own.

    A starter file that the user has added to or edited stays, and alone displaces no other.
    Format 1 left nothing out.
    """
    starters = _starter_lines()
    named = [file for file in files if PurePath(file).name in starters]
    if format == 1 or not named:
        return []
    untouched, edited = [], []
    for file in named:
        lines, original = _lines(read(file)), starters[PurePath(file).name]
        if lines and lines <= original:
            untouched.append(file)
        elif lines & original:
            edited.append(file)
    own = (file for file in files if file not in untouched and file not in edited)
    return untouched if untouched and any(read(file).strip() for file in own) else []
