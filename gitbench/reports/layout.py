"""Inert text in 80 columns. The only escapes in it are the colours of a title."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from gitbench.text import inert, one_line

WIDTH = 80
_MOST_ROWS = 30
_COLOURS = {"good": "1;32", "bad": "1;31", "unsure": "1;33", "plain": "1"}


def cells(text: str) -> int:
    """How many columns a terminal gives the text."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _prefix(text: str, width: int) -> str:
    text = text[:width]
    while cells(text) > width:
        text = text[:-1]
    return text


def fit(text: str, width: int) -> str:
    """One line of at most `width` columns."""
    text = one_line(text, width + 1)
    return text if cells(text) <= width else _prefix(text, width - 3) + "..."


def wrap(text: str, first: str = "", rest: str | None = None) -> Iterator[str]:
    """Lines that start with `first`, then with `rest`. A `command` or [mark] stays in one piece."""
    rest = " " * len(first) if rest is None else rest
    start = first
    for paragraph in inert(text.replace("\r\n", "\n")).expandtabs(4).split("\n"):
        line = paragraph[: min(len(paragraph) - len(paragraph.lstrip(" ")), 20)]
        for word in re.findall(r"(?:`[^`]{1,58}`|\[[^]]{1,40}])\S*|\S+", paragraph):
            joined = f"{line} {word}" if line.strip() else line + word
            if line.strip() and cells(start + joined) > WIDTH:
                yield start + line
                start, joined = rest, word
            at = 0
            while (
                len(piece := _prefix(joined[at : at + WIDTH], WIDTH - len(start)))
                < len(joined) - at
            ):
                yield start + piece
                start, at = rest, at + len(piece)
            line = piece
        yield (start + line).rstrip()
        start = rest


def title(text: str, tone: str = "plain") -> Iterator[str]:
    return (f"\x1b[{_COLOURS[tone]}m{line}\x1b[0m" for line in wrap(text))


def facts(pairs: Sequence[tuple[str, str]]) -> Iterator[str]:
    for label, text in pairs:
        yield from wrap(text, f"{label:<12} ")


def table(
    header: Sequence[str], rows: Sequence[Sequence[str]], whole: bool = True
) -> Iterator[str]:
    """The first column gives way to the others, which are set to the right."""
    shown = [header, *(rows if whole else rows[:_MOST_ROWS])]
    widths = [
        min(max(cells(one_line(row[at])) for row in shown), 24) for at in range(1, len(header))
    ]
    room = max(WIDTH - sum(widths) - 2 * len(widths), 8)
    first = min(max(cells(one_line(row[0])) for row in shown), room)
    for name, *values in shown:
        line = (text := fit(name, first)) + " " * (first - cells(text))
        for value, width in zip(values, widths, strict=True):
            line += " " * (width + 2 - cells(text := fit(value, width))) + text
        yield line.rstrip()
    if len(shown) <= len(rows):
        yield f"... and {len(rows) - _MOST_ROWS:,} more"
