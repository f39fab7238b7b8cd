"""Flips and replies. The first few are markup; the rest are data, which the script shows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.reports.html.markup import Html, data, el
from gitbench.reports.html.parts import note
from gitbench.reports.replies import FLIPS, REPLIES, Row, excerpt, flip_rows, reply_rows, show_all
from gitbench.text import inert, one_line

ROWS = 30_000
"""Over the whole page. Past it, a record keeps only its first few."""
CHARACTERS = 8_000_000
"""Over all prompts and replies. Each is cut to the longest of `_LENGTHS` that stays within it."""

_LENGTHS = (4000, 2000, 1000, 500, 250, 120, 60)
_FIRST_OF_LEAD = 5
_FIRST = 3


class _Chosen(NamedTuple):
    heading: str
    rows: list[Row]
    total: int
    first: int


class Evidence:
    """What there is room for on one page. The lead record is served first, then the newest."""

    def __init__(self, views: Sequence[View], lead: View | None, asked_for: bool) -> None:
        self._chosen: dict[str, _Chosen] = {}
        room = ROWS
        for view in sorted(views, key=lambda view: view is lead)[::-1]:
            if view.findings:
                heading, rows, total = FLIPS, flip_rows(view), len(view.findings.flips)
            elif view.audited and view is lead and asked_for:
                heading, rows, total = REPLIES, reply_rows(view), len(view.audited.today.results)
            else:
                continue
            first = _FIRST_OF_LEAD if view is lead else _FIRST
            if kept := list(islice(rows, max(room, first))):
                self._chosen[view.commit] = _Chosen(heading, kept, total, first)
                room -= len(kept)
        sizes = [size for chosen in self._chosen.values() for size in _sizes(chosen.rows)]
        fitting = (n for n in _LENGTHS if sum([min(size, n) for size in sizes]) <= CHARACTERS)
        self._length = next(fitting, _LENGTHS[-1])

    def of(self, view: View, level: str) -> Html:
        """Under a heading of that level; nothing for a record that has none."""
        if view.commit not in self._chosen:
            return Html()
        heading, rows, total, first = self._chosen[view.commit]
        entries = [self._entry(row) for row in rows]
        names = [name for name, _ in rows[0].sides]
        left_out = [f"This page has room for the first {len(rows):,}."] * (len(rows) < total)
        left_out += ["Long texts are cut."] * (max(_sizes(rows)) > self._length)
        whole = f"`{show_all(view)}` prints everything."
        more = len(rows) > first
        return el(
            "div.evidence",
            el(level, heading, " ", el("span.count", f"{total:,}")),
            el("ol.rows", (_row(entry, names) for entry in entries[:first])),
            el("noscript", note(f"The rest need JavaScript. {whole}")) if more else None,
            note(" ".join([*left_out, whole])) if left_out else None,
            data(entries) if len(rows) > 1 else None,
        )

    def _entry(self, row: Row) -> "_Entry":
        texts = [inert(excerpt(row.prompt, self._length))]
        for _, side in row.sides:
            texts += [side.points, inert(excerpt(side.text, self._length))]
            texts.append(one_line(side.why, max(self._length // 10, 120)))
        tags = [one_line(tag, 60) for tag in row.tags[:20]]
        return _Entry(row.change, tags, [one_line(row.id, 120), *texts])


class _Entry(NamedTuple):
    """A row as the script gets it. `texts` fill the row's `.slot` elements, in order."""

    change: str
    tags: list[str]
    texts: list[str]


def _sizes(rows: Sequence[Row]) -> Iterator[int]:
    for row in rows:
        yield len(row.prompt)
        yield from (len(side.text) for _, side in row.sides)


def _row(entry: _Entry, names: Sequence[str]) -> Html:
    text = iter(entry.texts).__next__
    return el(
        "li",
        el(
            "p.about",
            el("b.slot", text()),
            el("span.change", entry.change),
            el("span.tags", ", ".join(entry.tags)),
        ),
        el("p.slot.prompt", text()),
        [
            el(
                "div.side",
                el("p.score", name, " ", el("b.slot", text())),
                el("p.slot.reply", text()),
                el("p.slot.why", text()),
            )
            for name in names
        ],
        data_change=entry.change,
    )


def controls() -> Html:
    """The script copies these into each list, so that none shows where it could not work."""
    changes = (el("option", word.capitalize(), value=word) for word in ("worse", "better"))
    return el(
        "template",
        el(
            "div.filters",
            el("input", type="search", placeholder="Search", aria_label="Search these probes"),
            el("select", el("option", "Any change", value=""), changes, aria_label="Change"),
            el("select", el("option", "Any tag", value=""), aria_label="Tag"),
        ),
        el("div.more", el("span", role="status"), el("button", "Show more", type="button")),
        id="controls",
    )
