"""The page's frame, and the order of its sections."""

import base64
import hashlib
from importlib.resources import files
from typing import NamedTuple

from gitbench.api.report import Dossier
from gitbench.api.view import View
from gitbench.format.measurements import Sealed
from gitbench.reports.html import parts
from gitbench.reports.html.evidence import Evidence, controls
from gitbench.reports.html.markup import Html, el
from gitbench.reports.html.personas import persona_card
from gitbench.reports.html.records import arrange, lead_record, other_records, study_card
from gitbench.reports.html.trends import trend_charts
from gitbench.reports.html.verification import verification_card
from gitbench.reports.record_view import record_view_of
from gitbench.reports.verification import Account, account_of
from gitbench.version import __version__


class _Section(NamedTuple):
    id: str
    heading: str
    cards: list[Html]


def page(dossier: Dossier) -> str:
    """The same dossier always gives the same bytes."""
    found = dossier.verification
    account = account_of(found, published=True)
    lead, caption = _lead(dossier)
    evidence = Evidence(dossier.views, lead, asked_for=dossier.focus is not None)
    sections = _sections(dossier, account, lead, evidence)
    ledger = f"ledger {(found.genesis or '')[:10]}".strip()
    status = account.outcome if found.unconfirmed else f"ledger {account.outcome}"
    header = el(
        "header",
        el("p.brand", el("b", "gitbench"), " ", el("code", ledger)),
        el("nav", (el("a", s.heading, href=f"#{s.id}") for s in sections), aria_label="Sections"),
        el("a.status", parts.badge(status, account.tone), href="#verification"),
    )
    main = el(
        "main",
        _warnings(dossier, account),
        lead_record(lead, caption, evidence) if lead else el("h1", "No measurement to show"),
        (el("section", el("h2", s.heading), el("div.cards", s.cards), id=s.id) for s in sections),
    )
    footer = el("footer", f"Made by gitbench {__version__}. Dates are their signers' claims.")
    title = f"{record_view_of(lead).title if lead else ledger} · gitbench"
    return _frame(title, [header, main, footer, controls()])


def _lead(dossier: Dossier) -> tuple[View | None, str]:
    """The record that was asked for; else the newest verdict, or failing that measurement."""
    if dossier.focus:
        asked = next((view for view in dossier.views if view.commit == dossier.focus), None)
        return asked, f"Record {dossier.focus[:10]}"
    measured = [view for view in dossier.views if view.headline and not view.late]
    compared = [view for view in measured if view.kind == "comparison"]
    if not measured:
        return None, ""
    lead = (compared or measured)[-1]
    return lead, f"Latest {lead.kind}"


def _sections(
    dossier: Dossier, account: Account, lead: View | None, evidence: Evidence
) -> list[_Section]:
    studies, others = arrange(dossier.views)

    def cards(kind: str) -> list[Html]:
        return [study_card(s, lead, evidence) for s in reversed(studies) if s.baseline.kind == kind]

    personas = [persona_card(name, rows) for name, rows in dossier.personas.items() if rows]
    sections = [
        _Section("registrations", "Registrations", cards("registration")),
        _Section("trends", "Scores over time", trend_charts(studies, dossier.views)),
        _Section("personas", "Personas", personas + cards("benchmark")),
        _Section(
            "verification", "Verification", [verification_card(dossier.verification, account)]
        ),
        _Section("others", "Other records", [other_records(others)] if others else []),
    ]
    return [section for section in sections if section.cards]


def _warnings(dossier: Dossier, account: Account) -> list[Html]:
    warnings = []
    if any(view.sealed and not isinstance(view.record, Sealed) for view in dossier.views):
        warnings.append(
            el("p.warning.unsure", "This page holds sealed evidence. Do not publish it.")
        )
    if not dossier.verification.ok:
        why = "Today's rules give another verdict than one that is stored. "
        if dossier.verification.problems:
            why = "Records that fail are left out, so what follows may mislead. "
        more = el("a", "See why", href="#verification")
        warnings.append(el(f"p.warning.{account.tone}", el("b", account.title), why, more))
    return warnings


def _asset(name: str) -> Html:
    return Html(files(__package__).joinpath(name).read_text("utf-8"))


def _source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _frame(title: str, body: list[Html]) -> str:
    style, script = _asset("page.css"), _asset("page.js")
    policy = (
        f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    head = el(
        "head",
        el("meta", charset="utf-8"),
        Html(f'<meta http-equiv="Content-Security-Policy" content="{policy}">'),
        el("meta", name="viewport", content="width=device-width, initial-scale=1"),
        el("meta", name="color-scheme", content="light dark"),
        el("title", title),
        el("link", rel="icon", href="data:,"),  # Or a browser asks the server for one.
        el("style", style),
    )
    return (
        f"<!doctype html>\n{el('html', head, el('body', body, el('script', script)), lang='en')}\n"
    )
