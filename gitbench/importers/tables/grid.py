"""Lines of cells as a table: which line is the header, and whether there is one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from gitbench import limits
from gitbench.errors import UsageError
from gitbench.importers.column_names import HEADING, bare, meaning, option_label, role_of
from gitbench.importers.tables.table import Row, Source, Table, is_blank, too_large
from gitbench.scorers.reading.numbers.money import SIGNS

HEADER_WITHIN = 20

_ASKING = {"prompt", "instruction", "passage", "messages"}
_ANSWERING = {"answer", "checks", "options", "rubric", "pattern"}
_NUMBER = re.compile(rf"[-+{SIGNS}]?\d[\d.,]*%?")
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub-? ?)?totals?|sum|average|overall|summe|gesamt|合计|总计|合計)"
    r"(?: (?:number |count )?(?:of )?(?:questions|rows|items|score|points|marks|correct|passed))?"
    r"(?: ?:(?: ?\d+(?: \w+)?)?)?"
)
_FIGURE = re.compile(rf"[-+{SIGNS}]?\d[\d.,/ ]*(?:[%{SIGNS}]|questions|rows|items)?|=.+|-")


class Line(NamedTuple):
    place: str
    cells: list[Any]
    fault: str = ""


def header_evidence(cells: Sequence[Any], source: Source) -> int:
    """From 0, where nothing says that these are column names, to 3."""
    names = [cell for cell in cells if isinstance(cell, str) and cell]
    named = {bare(name) for name in source.named if not name.isdigit()} - {HEADING}
    if named and named <= set(map(bare, names)):
        return 3 if len(names) > 1 else 1
    roles = {role_of(name) for name in names}
    if any(is_question(name) for name in names):
        roles = {meaning(name).role for name in names if meaning(name).exact}
        return 2 if roles & _ASKING and roles & _ANSWERING and not is_question(names[0]) else 0
    return bool(roles & _ASKING) + bool(roles & _ANSWERING or names[:2] == ["Q", "A"])


def is_question(text: str) -> bool:
    return text.endswith(("?", "？")) and (len(text.split()) > 2 or not text.isascii())


def _filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def _first_line(top: list[Line], source: Source) -> tuple[int, bool]:
    """Which line the table starts with, below any titles, and whether that is a header."""
    widths = [_filled(line.cells) for line in top]
    evidence = [header_evidence(line.cells, source) for line in top]
    first = next((n for n, width in enumerate(widths) if width > 1), 0)
    if source.no_header:
        return first, False
    if max(evidence) > 1:
        return evidence.index(max(evidence)), True
    # One usual name could be a cell of data, so it counts only where no row could be above it.
    for n, width in enumerate(widths):
        if evidence[n] and n >= first and width > max(widths[:n], default=0):
            return n, True
    return first, not _is_data(top[first].cells)


def _is_data(cells: Sequence[Any]) -> bool:
    """Whether a line holds what no header does: a sentence, or a number."""
    texts = [str(cell) for cell in cells]
    if texts == [str(n) for n in range(len(texts))]:  # How pandas names columns.
        return False
    if texts[0] == "Timestamp":  # A form's responses, under its questions.
        return False
    return any(
        is_question(text) or len(text.split()) > 6 or _NUMBER.fullmatch(text) for text in texts
    )


def table_of(lines: Iterable[Line], source: Source, name: str = "", advice: str = "") -> Table:
    """`advice` is the remedy for a line with more cells than the header."""
    lines = (line for line in lines if not all(map(is_blank, line.cells)))
    top = list(islice(lines, HEADER_WITHIN))
    if not top:
        return Table([], name)
    at, has_header = _first_line(top, source)
    titles = [" ".join(map(str, line.cells)).strip() for line in top[:at]]
    table, top = Table([], name, "row" if has_header else "none", titles=titles), top[at:]
    if has_header:
        if len(top) > 1 and _continues(top[0].cells, top[1].cells):
            place, upper, _ = top.pop(0)
            both = zip_longest(upper, top[0].cells)
            top[0] = Line(place, [over if is_blank(under) else under for over, under in both])
        header, columns = top[0].cells, _column_names(top[0])
    else:
        width = Counter(len(line.cells) for line in top).most_common(1)[0][0]
        header, columns = [], [str(n + 1) for n in range(width)]
    for place, cells, fault in chain(top, lines):
        if fault:
            table.faults.append(f"{place}: {fault}")
        elif _filled(cells[len(columns) :]):
            table.faults.append(
                f"{place}: {len(cells)} cells under {len(columns)} columns. {advice}"
            )
        elif _is_total(cells):
            table.faults.append(f"{place}: a row of totals. Delete it.")
        elif cells != header:
            table.rows.append(Row(place, dict(zip(columns, cells, strict=False))))
        if len(table.rows) > limits.SET_PROBES:
            raise too_large(source.path)
    return table


def _continues(header: Sequence[Any], line: Sequence[Any]) -> bool:
    """Whether the line is a header's second row, such as `A, B, C` under one wide `Options`."""
    own = [n for n, cell in enumerate(line) if not is_blank(cell) and cell not in header]
    if len(own) < 2 or not all(option_label(str(line[n])) for n in own):
        return False
    return all(n < len(header) and is_blank(header[n]) for n in own[1:]) and own[0] > 0


def _is_total(cells: Sequence[Any]) -> bool:
    """A word such as `Total`, and nothing but figures beside it."""
    filled = (str(cell) for cell in cells if not is_blank(cell))
    return bool(_TOTAL.fullmatch(next(filled))) and all(map(_FIGURE.fullmatch, filled))


def _column_names(header: Line) -> list[str]:
    """A column with no name is known by its number. Repeats, as of `Option`, are numbered."""
    names = [str(n) if is_blank(cell) else str(cell) for n, cell in enumerate(header.cells, 1)]
    uses, seen = Counter(names), Counter[str]()
    for n, name in enumerate(names):
        if uses[name] > 1:
            if role_of(name) not in ("wrong", "accepted", "tag", "checks", "aside", "unknown"):
                raise UsageError(f"{header.place}: two columns are named {name!r}. Rename one.")
            seen[name] += 1
            names[n] = f"{name} {seen[name]}"
    return names
