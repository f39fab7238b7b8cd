"""Long files, stored in parts that a git host accepts: `results.jsonl`, `results-2.jsonl`, ..."""

import io
from collections.abc import Container, Iterable, Iterator
from itertools import chain, count, takewhile

from gitbench import limits
from gitbench.format.spool import SpooledFiles


def part_name(path: str, number: int) -> str:
    stem, dot, ending = path.partition(".")
    return path if number == 1 else f"{stem}-{number}{dot}{ending}"


def parts_of(path: str, stored: Container[str]) -> list[str]:
    """The paths that hold this file, in order."""
    return list(takewhile(stored.__contains__, (part_name(path, n) for n in count(1))))


def split(path: str, lines: Iterable[bytes], files: SpooledFiles) -> None:
    """Add each part to `files`. A part ends with a line, unless the line alone is too long."""
    names = (part_name(path, number) for number in count(1))
    part = io.BytesIO()
    for line in lines:
        if part.tell() and part.tell() + len(line) > limits.PART_BYTES:
            files.add(next(names), part.getvalue())
            part = io.BytesIO()
        while len(line) > limits.PART_BYTES:
            files.add(next(names), line[: limits.PART_BYTES])
            line = line[limits.PART_BYTES :]
        part.write(line)
    files.add(next(names), part.getvalue())


def lines_of(parts: Iterable[bytes]) -> Iterator[bytes]:
    """The lines of the file that these parts make up. No part is held while the next is read."""
    started = b""
    for line in chain.from_iterable(map(io.BytesIO, parts)):
        started += line
        if line.endswith(b"\n"):
            yield started
            started = b""
    if started:
        yield started
