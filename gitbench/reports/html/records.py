"""The record that leads the page, and each baseline with every attempt against it."""

from collections.abc import Sequence
from typing import NamedTuple

from gitbench.api.view import View
from gitbench.format.measurements import BASELINES
from gitbench.format.summary import interval
from gitbench.reports.html import parts
from gitbench.reports.html.evidence import Evidence
from gitbench.reports.html.intervals import Ruler
from gitbench.reports.html.markup import Html, el, join
from gitbench.reports.record_view import RecordView, record_view_of
from gitbench.text import count

_PLAN = ("Plan", "Hypothesis")


class Study(NamedTuple):
    """A registration or benchmark, and the attempts against it, oldest first."""

    baseline: View
    attempts: list[View]


def arrange(views: Sequence[View]) -> tuple[list[Study], list[View]]:
    """The studies, and the records that belong to none. Both oldest first."""
    studies: dict[str, Study] = {}
    others = []
    for view in views:
        if view.kind in BASELINES:
            studies[view.commit] = Study(view, [])
        elif view.headline and view.headline.against in studies:
            studies[view.headline.against].attempts.append(view)
        else:
            others.append(view)
    return list(studies.values()), others


def _margin(view: View) -> float | None:
    return view.headline.plan.margin if view.headline and view.headline.plan else None


def lead_record(view: View, caption: str, evidence: Evidence) -> Html:
    sheet = record_view_of(view)
    outcome = [el("span.outcome", sheet.outcome.capitalize()), " "] if sheet.outcome else None
    chart = None
    if sheet.effect:
        ruler = Ruler([sheet.effect], _margin(view))
        chart = el("div.chart", ruler.legend(), ruler.bar(sheet.effect, sheet.tone), ruler.axis())
    verdict = el(
        f"div.card.verdict.{sheet.tone}",
        el("p.caption", f"{caption} · ", parts.date(view), " ", parts.marks(view)),
        el("h1", outcome, sheet.subject),
        (el("p.lead", text) for text in sheet.lead),
        chart,
        parts.facts(sheet.figures),
        map(parts.note, sheet.notes),
        parts.fold("Details", parts.particulars(sheet)) if outcome else parts.particulars(sheet),
    )
    return el("section", verdict, evidence.of(view, "h2"), id="lead")


def study_card(study: Study, lead: View | None, evidence: Evidence) -> Html:
    view = study.baseline
    sheet = record_view_of(view)
    plan = [fact for fact in sheet.details if fact[0] in _PLAN]
    sheet.details = [fact for fact in sheet.details if fact[0] not in _PLAN]
    substrate = view.headline.substrate if view.headline else ""
    return el(
        "article.card",
        el("p.caption", f"{substrate} · ", parts.date(view), " ", parts.marks(view)),
        el("h3", sheet.title),
        map(parts.note, sheet.lead),
        parts.facts(plan + sheet.figures),
        _attempts(study, lead, evidence) if study.attempts else None,
        parts.fold(
            f"About this {view.kind}", parts.particulars(sheet), map(parts.note, sheet.notes)
        ),
        id=parts.anchor(view.commit),
    )


def _attempts(study: Study, lead: View | None, evidence: Evidence) -> Html:
    sheets = list(map(record_view_of, study.attempts))
    effects = [sheet.effect for sheet in sheets if sheet.effect]
    ruler = Ruler(effects, _margin(study.baseline)) if effects else None
    rows = []
    for view, sheet in zip(study.attempts, sheets, strict=True):
        if view is lead:
            rest = el("p", el("a", "In full at the top of the page", href="#lead"))
        else:
            rest = join([evidence.of(view, "h4"), parts.particulars(sheet)])
        rows += [_abandoned(view, ruler), _attempt(view, sheet, ruler, rest)]
    if ruler:
        rows = [el("div.line.rule", ruler.legend()), *rows, el("div.line.rule", ruler.axis())]
    return el("div.attempts", rows)


def _abandoned(view: View, ruler: Ruler | None) -> Html:
    """The runs that left no record of their own, but took the numbers before this one."""
    assert view.headline and view.headline.attempt is not None
    runs, last = view.headline.abandoned, view.headline.attempt - 1
    if not runs:
        return Html()
    numbers = f"Attempt {last}" if runs == 1 else f"Attempts {last - runs + 1} to {last}"
    return el(
        "div.line.abandoned",
        el("span.who", el("b", numbers), el("small", f"{count(runs, 'run')}, after some answers")),
        el("span.result", parts.badge("abandoned", "plain")),
        ruler.bar(None, "plain") if ruler else None,
    )


def _attempt(view: View, sheet: RecordView, ruler: Ruler | None, rest: Html) -> Html:
    assert view.headline
    figures = interval(sheet.effect) if sheet.effect else "the probes changed"
    summary = el(
        "summary.line",
        el(
            "span.who",
            el("b", f"Attempt {view.headline.attempt} "),
            view.headline.substrate,
            el("small", parts.date(view), " ", parts.marks(view)),
        ),
        el("span.result", parts.badge(sheet.outcome, sheet.tone), el("small", figures)),
        ruler.bar(sheet.effect, sheet.tone) if ruler else None,
    )
    body = el(
        "div.body",
        (el("p", text) for text in sheet.lead),
        parts.facts(sheet.figures),
        map(parts.note, sheet.notes),
        rest,
    )
    return el("details.attempt", summary, body, id=parts.anchor(view.commit))


def other_records(views: Sequence[View]) -> Html:
    rows = [
        [
            el("span", view.summary, " ", parts.marks(view), id=parts.anchor(view.commit)),
            el("code", view.commit[:10]),
            parts.date(view),
        ]
        for view in reversed(views)
    ]
    return el("div.card", parts.table(["Record", "Commit", "Date"], rows, "listing"))
