"""Inert text in 80 columns. The only escapes in it are the colours of a title."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from gitbench.text import inert, one_line

WIDTH = 80
_MOST_ROWS = 30
_LEAST_FOR_NAMES = 10
_WORD = re.compile(r"(?:`[^`]{1,58}`|\[[^]]{1,40}])\S*|\S+")
_COLOURS = {"good": "1;32", "bad": "1;31", "unsure": "1;33", "plain": "1"}


def _cell(character: str) -> int:
    # A combining mark counts as one, which leaves room for those that widen an emoji.
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def cells(text: str) -> int:
    """How many columns a terminal gives the text, at most."""
    return len(text) if text.isascii() else sum(map(_cell, text))


def _prefix(text: str, width: int) -> str:
    text = text[:width]
    if text.isascii():
        return text
    return text[: bisect_right(list(accumulate(map(_cell, text))), width)]


def fit(text: str, width: int) -> str:
    """One line of at most `width` columns."""
    text = one_line(text, width + 1)
    return text if cells(text) <= width else _prefix(text, width - 3) + "..."


def fit_ends(text: str, width: int) -> str:
    """As `fit`, but from both ends: a long prompt may open or close with its question."""
    if cells(one_line(text, width + 1)) <= width or width < 20:
        return fit(text, width)
    start = fit(text, width // 2)
    end = one_line(text[-4 * width :], 24 * width)
    return start + _prefix(end[::-1], width - cells(start))[::-1]


def wrap(text: str, first: str = "", rest: str | None = None) -> Iterator[str]:
    """Lines that start with `first`, then with `rest`. A `command` or [mark] stays in one piece."""
    rest = " " * len(first) if rest is None else rest
    start = first
    for paragraph in inert(text.replace("\r\n", "\n")).expandtabs(4).split("\n"):
        line = paragraph[: min(len(paragraph) - len(paragraph.lstrip(" ")), 20)]
        used, gap = cells(start + line), ""
        for word in _WORD.findall(paragraph):
            used += len(gap) + cells(word)
            if used <= WIDTH:
                line += gap + word
            else:
                if gap:
                    yield start + line
                    start, line = rest, ""
                *full, line = _broken(line + word, WIDTH - cells(start), WIDTH - cells(rest))
                for piece in full:
                    yield start + piece
                    start = rest
                used = cells(start + line)
            gap = " "
        yield (start + line).rstrip()
        start = rest


def _broken(word: str, first: int, rest: int) -> Iterator[str]:
    at, width = 0, first
    while at < len(word):
        yield (piece := _prefix(word[at : at + width], width))
        at, width = at + len(piece), rest


def title(text: str, tone: str = "plain") -> Iterator[str]:
    return (f"\x1b[{_COLOURS[tone]}m{line}\x1b[0m" for line in wrap(text))


def facts(pairs: Sequence[tuple[str, str]]) -> Iterator[str]:
    for label, text in pairs:
        yield from wrap(text, f"{label:<12} ")


def table(
    header: Sequence[str], rows: Sequence[Sequence[str]], whole: bool = True
) -> Iterator[str]:
    """The first column is set left, the others right. A name with no room gets its own line."""
    shown = [header, *(rows if whole else rows[:_MOST_ROWS])]
    first, *widths = (max(map(cells, map(one_line, column))) for column in zip(*shown, strict=True))
    while (room := WIDTH - sum(widths) - 2 * len(widths)) < min(first, _LEAST_FOR_NAMES):
        widths[widths.index(max(widths))] -= 1
    first = min(first, room)
    for name, *values in shown:
        line = one_line(name)
        if cells(line) > first:
            yield from wrap(line)
            line = ""
        line += " " * (first - cells(line))
        for value, width in zip(values, widths, strict=True):
            line += " " * (width + 2 - cells(text := fit(value, width))) + text
        yield line.rstrip()
    if len(shown) <= len(rows):
        yield f"... and {len(rows) - _MOST_ROWS:,} more"
