"""Long files, stored in parts that a git host accepts: `results.jsonl`, `results-2.jsonl`, ..."""

import io
from collections.abc import Container, Iterable, Iterator
from itertools import count, takewhile

from gitbench import limits


def part_name(path: str, number: int) -> str:
    stem, dot, ending = path.partition(".")
    return path if number == 1 else f"{stem}-{number}{dot}{ending}"


def parts_of(path: str, stored: Container[str]) -> list[str]:
    """The paths that hold this file, in order."""
    return list(takewhile(stored.__contains__, (part_name(path, n) for n in count(1))))


def split(path: str, lines: Iterable[bytes]) -> dict[str, bytes]:
    """Each part by its path. A part ends with a line, unless the line alone is too long."""
    return {part_name(path, number): part for number, part in enumerate(_fill(lines), 1)}


def _fill(lines: Iterable[bytes]) -> Iterator[bytes]:
    part = bytearray()
    for line in lines:
        if part and len(part) + len(line) > limits.PART_BYTES:
            yield bytes(part)
            part.clear()
        part += line
        while len(part) > limits.PART_BYTES:
            yield bytes(part[: limits.PART_BYTES])
            del part[: limits.PART_BYTES]
    yield bytes(part)


def lines_of(parts: Iterable[bytes]) -> Iterator[bytes]:
    """The lines of the file that these parts make up."""
    started = b""
    for part in parts:
        for line in io.BytesIO(part):
            started += line
            if line.endswith(b"\n"):
                yield started
                started = b""
    if started:
        yield started
