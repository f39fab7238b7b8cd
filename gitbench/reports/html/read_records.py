"""Reads a ledger one record at a time, and keeps of each only what the page shows."""

from dataclasses import replace

from gitbench.api.report import Dossier
from gitbench.api.view import View
from gitbench.reports.html import evidence
from gitbench.reports.html.evidence import Room, evidence_of
from gitbench.reports.html.records import Record, record_of
from gitbench.reports.html.tags import tag_table
from gitbench.reports.signers import signer_name
from gitbench.reports.unit_scores import unit_mean

_TAG_ROW_BYTES = 700


def read_records(dossier: Dossier) -> list[Record]:
    """Oldest first. The lead is the one asked for; else the newest verdict, or else measurement."""
    names = {
        key.fingerprint: signer_name(key.name, key.author) for key in dossier.verification.keys
    }
    standing, earlier = Room(evidence.STANDING_ROOM), Room(evidence.EARLIER_ROOM)
    records, seen, has_lead = [], set(), False
    for view in dossier.views:
        is_newest_verdict = view.kind == "comparison" and not (view.late or has_lead)
        is_lead = view.commit == dossier.focus or (dossier.focus is None and is_newest_verdict)
        key = (view.headline.against, view.headline.substrate) if view.headline else None
        is_superseded = view.kind == "comparison" and key in seen and not is_lead
        room = Room(evidence.LEAD_ROOM) if is_lead else earlier if is_superseded else standing
        if not is_superseded or room.left > 0 or _needs_evidence(view, dossier):
            view = dossier.views.with_evidence(view)
        record = replace(record_of(view, names.get(view.signer, "")), is_lead=is_lead)
        if is_lead or view.kind == "comparison":
            record = _with_evidence(record, view, room)
        has_lead = has_lead or is_lead
        seen.add(key)
        records.append(record)
    if not has_lead:
        measured = (at for at, each in enumerate(records) if each.is_baseline and each.headline)
        if (at := next((at for at in measured if not records[at].late), None)) is not None:
            records[at] = replace(records[at], is_lead=True)
    for view in dossier.elsewhere:
        records.append(replace(record_of(view, ""), on_page=False))
    return sorted(records, key=lambda record: dossier.positions[record.commit])


def _needs_evidence(view: View, dossier: Dossier) -> bool:
    """Even for its score."""
    return view.commit in dossier.verification.differences or unit_mean(view) is None


def _with_evidence(record: Record, view: View, room: Room) -> Record:
    table = tag_table(view, whole=room.left > 0)
    found = evidence_of(view, room, record.is_lead)
    room.left -= len(table.rows if table else ()) * _TAG_ROW_BYTES
    return replace(record, tags=table, evidence=found)
