"""Flips and replies. The first few are markup; the rest are data, which the script shows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.reports.replies import FLIPS, REPLIES, Row, excerpt, flip_rows, reply_rows, show_all
from gitbench.text import inert, one_line

ROWS = 30_000
"""Over the whole page. Past it, a record keeps only its first few."""
CHARACTERS = 8_000_000
"""Over all prompts and replies. Each is cut to the longest of `_LENGTHS` that stays within it."""

_LENGTHS = (4000, 2000, 1000, 500, 250, 120, 60)
_FIRST_OF_LEAD = 5
_FIRST = 3


class Entry(NamedTuple):
    """A row as the script gets it. The script escapes nothing, so the text is inert already."""

    change: str
    tags: list[str]
    texts: list[str]
    """For the row's `.slot` elements: id, prompt, then each side's score, reply and reason."""


class Evidence(NamedTuple):
    """One record's list of flips or replies."""

    heading: str
    side_names: list[str]
    entries: list[Entry]
    total: int
    """With those that the page has no room for."""
    first: int
    """How many are shown without the script."""
    texts_are_cut: bool
    show_all_command: str


class _Selection(NamedTuple):
    view: View
    heading: str
    rows: list[Row]
    total: int
    first: int


def evidence_by_commit(
    views: Sequence[View], lead: View | None, asked_for: bool
) -> dict[str, Evidence]:
    """What there is room for on one page. The lead record is served first, then the newest."""
    selections = []
    room = ROWS
    for view in sorted(views, key=lambda view: view is lead)[::-1]:
        heading, rows, total = _rows_of(view, with_replies=view is lead and asked_for)
        first = _FIRST_OF_LEAD if view is lead else _FIRST
        if kept := list(islice(rows, max(room, first))):
            selections.append(_Selection(view, heading, kept, total, first))
            room -= len(kept)
    sizes = [size for selection in selections for size in _sizes(selection.rows)]
    fitting = (n for n in _LENGTHS if sum([min(size, n) for size in sizes]) <= CHARACTERS)
    length = next(fitting, _LENGTHS[-1])
    return {selection.view.commit: _evidence(selection, length) for selection in selections}


def _rows_of(view: View, with_replies: bool) -> tuple[str, Iterator[Row], int]:
    """A heading, the rows, and how many they are."""
    if findings := view.findings:
        return FLIPS, flip_rows(view), len(findings.flips)
    if with_replies:
        replies = list(reply_rows(view))
        return REPLIES, iter(replies), len(replies)
    return "", iter(()), 0


def _sizes(rows: Sequence[Row]) -> Iterator[int]:
    for row in rows:
        yield len(row.prompt)
        yield from (len(side.text) for _, side in row.sides)


def _evidence(selection: _Selection, length: int) -> Evidence:
    rows = selection.rows
    return Evidence(
        heading=selection.heading,
        side_names=[name for name, _ in rows[0].sides],
        entries=[_entry(row, length) for row in rows],
        total=selection.total,
        first=selection.first,
        texts_are_cut=any(size > length for size in _sizes(rows)),
        show_all_command=show_all(selection.view),
    )


def _entry(row: Row, length: int) -> Entry:
    texts = [one_line(row.id, 120), inert(excerpt(row.prompt, length))]
    for _, side in row.sides:
        texts += [side.points, inert(excerpt(side.text, length))]
        texts.append(one_line(side.why, max(length // 10, 120)))
    return Entry(row.change, [one_line(tag, 60) for tag in row.tags[:20]], texts)
