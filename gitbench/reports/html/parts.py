"""Small pieces that several sections use."""

from collections.abc import Sequence

from gitbench.api.view import View
from gitbench.reports.badges import badges_of
from gitbench.reports.html.markup import Content, Html, el, join
from gitbench.reports.record_view import Facts, RecordView, spans
from gitbench.text import clip

_FACT = 10_000
_CELL = 200
_ROWS = 100


def anchor(commit: str) -> str:
    return f"r-{commit}"


def link(commit: str, *content: Content) -> Html:
    return el("a", content, href=f"#{anchor(commit)}")


def badge(word: str, tone: str) -> Html:
    return el(f"span.badge.{tone}", word.capitalize())


def marks(view: View) -> Html:
    words = badges_of(view) + ["sealed"] * view.sealed
    return join([el("span.mark", word), " "] for word in words)


def date(view: View) -> Html:
    return el("time", view.record.timestamp[:10], datetime=view.record.timestamp)


def fold(summary: Content, *content: Content) -> Html:
    return el("details.fold", el("summary", summary), content)


def with_code(text: str) -> Html:
    return join(el("code", piece) if code else piece for piece, code in spans(text))


def note(text: str) -> Html:
    return el("p.note", with_code(text))


def facts(pairs: Facts) -> Html:
    items = [(el("dt", label), el("dd", clip(text, _FACT))) for label, text in pairs]
    return el("dl.facts", items) if items else Html()


def table(header: Sequence[str], rows: Sequence[Sequence[Content]], kind: str = "figures") -> Html:
    """`figures` are set right. In a `listing`, a phone stacks each row's cells under its name."""
    labels = header[1:] if kind == "listing" else [None] * (len(header) - 1)
    body = (
        el(
            "tr",
            el("th", name, scope="row"),
            (el("td", cell, data_label=label) for label, cell in zip(labels, cells, strict=True)),
        )
        for name, *cells in rows
    )
    head = el("tr", (el("th", name, scope="col") for name in header))
    return el(f"table.{kind}", el("thead", head), el("tbody", body))


def particulars(sheet: RecordView) -> Html:
    """A sheet's tables and details."""
    tables = [
        (
            table(header, [[clip(cell, _CELL) for cell in row] for row in rows[:_ROWS]]),
            note(f"And {len(rows) - _ROWS:,} more.") if len(rows) > _ROWS else None,
        )
        for header, rows in sheet.tables
    ]
    return join([tables, facts(sheet.details)])
