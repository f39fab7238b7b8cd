"""All that the page shows, gathered for its template."""

import io
from dataclasses import dataclass
from typing import NamedTuple

from gitbench.api.report import Dossier
from gitbench.reports.html import tags
from gitbench.reports.html.candidates import Candidates, candidates_of
from gitbench.reports.html.personas import PersonaCard, persona_card
from gitbench.reports.html.read_records import read_records
from gitbench.reports.html.records import Record
from gitbench.reports.html.render import environment, static_file
from gitbench.reports.html.standing import Standing, standing_of
from gitbench.reports.html.studies import Chart, Study, chart_of, group_studies
from gitbench.reports.html.trends import TrendChart, trend_charts
from gitbench.reports.html.verification import VerificationCard, verification_card
from gitbench.version import __version__

_STYLES = ("page.css", "charts.css", "probes.css", "phone.css")
_SCRIPTS = ("elements.js", "differences.js", "rows.js", "lists.js", "address.js", "copy.js")


class StudyCard(NamedTuple):
    baseline: Record
    attempts: list[Record]
    chart: Chart | None
    candidates: Candidates | None
    has_lead: bool


@dataclass(frozen=True)
class Page:
    """None of the text is escaped yet. Records are newest first."""

    ledger_id: str
    holds_sealed_evidence: bool
    standing: Standing | None
    lead: Record | None
    lead_chart: Chart | None
    lead_candidates: Candidates | None
    asked_for: bool
    registrations: list[StudyCard]
    trends: list[TrendChart]
    personas: list[PersonaCard]
    benchmarks: list[StudyCard]
    verification: VerificationCard
    other_records: list[Record]
    records: list[Record]


def page(dossier: Dossier) -> bytes:
    """In UTF-8. The same dossier always gives the same bytes."""
    template = environment().get_template("page.html")
    pieces = template.generate(
        page=_prepare(dossier),
        style=static_file(*_STYLES),
        script=static_file(*_SCRIPTS),
        version=__version__,
        first_tags=tags.FIRST,
    )
    # As one string, a single emoji would make every character take four bytes.
    encoded = io.BytesIO()
    encoded.writelines(piece.encode() for piece in pieces)
    return encoded.getvalue()


def _prepare(dossier: Dossier) -> Page:
    records = read_records(dossier)
    lead = next((record for record in records if record.is_lead), None)
    every_study, others = group_studies(records)
    studies = [study for study in every_study if study.baseline.on_page]
    cards = [_card(study, dossier.verification.ok) for study in reversed(studies)]
    return Page(
        ledger_id=(dossier.verification.genesis or "")[:10],
        holds_sealed_evidence=any(record.shows_sealed_evidence for record in records),
        standing=standing_of(every_study, dossier.verification.ok, dossier.benchmarked),
        lead=lead,
        lead_chart=chart_of([lead]) if lead else None,
        lead_candidates=next((card.candidates for card in cards if card.has_lead), None),
        asked_for=dossier.focus is not None,
        registrations=[card for card in cards if card.baseline.kind != "benchmark"],
        trends=trend_charts(studies, dossier.positions),
        personas=[persona_card(name, rows) for name, rows in dossier.personas.items() if rows],
        benchmarks=[card for card in cards if card.baseline.kind == "benchmark"],
        verification=verification_card(dossier.verification),
        other_records=[record for record in reversed(others) if record.on_page],
        records=records,
    )


def _card(study: Study, verified: bool) -> StudyCard:
    has_lead = any(record.is_lead for record in (study.baseline, *study.attempts))
    return StudyCard(*study, chart_of(study.attempts), candidates_of(study, verified), has_lead)
