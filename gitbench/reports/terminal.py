"""A record for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from gitbench.api.view import View
from gitbench.reports import layout
from gitbench.reports.badges import badges_of
from gitbench.reports.facts import RecordView
from gitbench.reports.record_view import record_view_of
from gitbench.reports.replies import (
    FLIPS,
    REPLIES,
    Flips,
    Row,
    Side,
    flips_of,
    reply_rows,
    show_all,
)
from gitbench.reports.summary import summary_of
from gitbench.text import one_line

_LONG_REPLY = 300
"""Two long replies often open alike, and differ in the answer at their ends."""


def record_lines(
    view: View, *, flips: int = 5, replies: int = 0, whole: bool = False
) -> Iterator[str]:
    """With `whole`, every flip and reply, uncut."""
    listing = []
    if view.audited and (whole or (replies and not view.findings)):
        total = len(view.audited.signed.results)
        rows = islice(reply_rows(view), None if whole else replies)
        listing = row_lines(REPLIES, list(rows), total, show_all(view), whole)
    yield from report_lines(record_view_of(view), flips_of(view), flips, listing, whole=whole)


def report_lines(
    shown: RecordView, flips: Flips, most: int = 5, replies: Sequence[str] = (), *, whole: bool
) -> Iterator[str]:
    yield from layout.title(shown.title, shown.tone)
    for text in shown.paragraphs:
        yield from layout.wrap(text)
    rows = list(islice(flips.rows, None if whole else most))
    blocks = [list(layout.facts(shown.figures))]
    blocks += [row_lines(FLIPS, rows, flips.total, flips.show_all, whole), list(replies)]
    blocks += [list(layout.table(*table, whole)) for table in shown.all_tables]
    blocks.append(list(layout.facts(shown.details)))
    blocks.append([line for note in shown.notes for line in layout.wrap(note)])
    for block in filter(None, blocks):
        yield ""
        yield from block


def row_lines(heading: str, rows: list[Row], total: int, more: str, whole: bool) -> list[str]:
    if not rows:
        return []
    lines = list(layout.title(heading))
    for row in rows:
        if whole:
            lines += layout.wrap(f"{row.id}: {row.prompt}", "  ", " " * 6)
        else:
            name = f"  {layout.fit(row.id, layout.WIDTH - 10)}: "
            lines.append(name + layout.fit_ends(row.prompt, layout.WIDTH - layout.cells(name)))
        for name, side in row.sides:
            lines += _side(name.lower(), side, whole)
    if total > len(rows):
        lines.append(f"  ... and {total - len(rows):,} more: {more}")
    return lines


def _side(name: str, side: Side, whole: bool) -> list[str]:
    start = f"    {name:<6} {side.points:>5} | "
    if whole:
        lines = list(layout.wrap(side.text, start, " " * 17 + "| "))
    else:
        fit = layout.fit_ends if len(side.text) > _LONG_REPLY else layout.fit
        lines = [start + fit(side.text, layout.WIDTH - len(start))]
    if side.why:
        lines += layout.wrap(f"({one_line(side.why, 1000 if whole else 170)})", " " * 19)
    return lines


def log_lines(views: Iterable[View]) -> Iterator[str]:
    for view in views:
        words = " ".join([summary_of(view), *(f"[{badge}]" for badge in badges_of(view))])
        yield from layout.wrap(words, f"{view.commit[:10]} {view.record.timestamp[:10]} ")
