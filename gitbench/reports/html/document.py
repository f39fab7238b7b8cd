"""All that the page shows, gathered for its template."""

from dataclasses import dataclass

from gitbench.api.report import Dossier
from gitbench.api.view import View
from gitbench.format.measurements import Sealed
from gitbench.reports.html.evidence import evidence_by_commit
from gitbench.reports.html.personas import PersonaCard, persona_card
from gitbench.reports.html.records import Lead, RecordLabel, label_of, lead_of
from gitbench.reports.html.render import environment, static_file
from gitbench.reports.html.studies import StudyCard, group_studies, study_card
from gitbench.reports.html.trends import TrendChart, trend_charts
from gitbench.reports.html.verification import VerificationCard, verification_card
from gitbench.version import __version__


@dataclass(frozen=True)
class Page:
    """None of the text is escaped yet. Records are newest first."""

    ledger_id: str
    holds_sealed_evidence: bool
    lead: Lead | None
    registrations: list[StudyCard]
    trends: list[TrendChart]
    personas: list[PersonaCard]
    benchmarks: list[StudyCard]
    verification: VerificationCard
    other_records: list[RecordLabel]


def page(dossier: Dossier) -> str:
    """The same dossier always gives the same bytes."""
    template = environment().get_template("page.html")
    return template.render(
        page=_prepare(dossier),
        style=static_file("page.css"),
        script=static_file("page.js"),
        version=__version__,
    )


def _prepare(dossier: Dossier) -> Page:
    views, asked_for = dossier.views, dossier.focus is not None
    lead = _leading_view(dossier)
    evidence = evidence_by_commit(views, lead, asked_for)
    studies, others = group_studies(views)
    cards = [study_card(study, lead, evidence) for study in reversed(studies)]
    return Page(
        ledger_id=(dossier.verification.genesis or "")[:10],
        holds_sealed_evidence=any(v.sealed and not isinstance(v.record, Sealed) for v in views),
        lead=lead_of(lead, asked_for, evidence.get(lead.commit)) if lead else None,
        registrations=[card for card in cards if card.label.kind == "registration"],
        trends=trend_charts(studies, views),
        personas=[persona_card(name, rows) for name, rows in dossier.personas.items() if rows],
        benchmarks=[card for card in cards if card.label.kind == "benchmark"],
        verification=verification_card(dossier.verification),
        other_records=[label_of(view) for view in reversed(others)],
    )


def _leading_view(dossier: Dossier) -> View | None:
    """The record that was asked for; else the newest verdict, or failing that measurement."""
    if dossier.focus:
        return next((view for view in dossier.views if view.commit == dossier.focus), None)
    measured = [view for view in dossier.views if view.headline and not view.late]
    compared = [view for view in measured if view.kind == "comparison"]
    return (compared or measured)[-1] if measured else None
