"""Making the `View` of a record from the ledger."""

from collections.abc import Sequence
from dataclasses import replace

from gitbench.api.background import baseline_record, repeated_by
from gitbench.api.view import View, numbered
from gitbench.format.codec import Record, headline_of
from gitbench.format.headline import ATTEMPTS, BASELINES
from gitbench.format.measurements import (
    Baseline,
    Measured,
    Sealed,
)
from gitbench.format.newer import NewerRecord
from gitbench.ledger.checked import Note
from gitbench.ledger.index import NEWER, Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.sealing import is_hidden_pass
from gitbench.ledger.sshsig import fingerprint
from gitbench.ledger.verify.audit import Audited
from gitbench.persona.predictions import tested_by


def view_of(
    ledger: Ledger,
    entry: Entry,
    record: Record,
    audited: Audited | None = None,
    notes: Sequence[str] = (),
) -> View:
    against = ledger.index[entry.target] if entry.kind in ATTEMPTS and entry.target else None
    baseline = entry if entry.kind in BASELINES else against
    headline, secret = headline_of(record), ledger.is_secret(entry)
    registered = baseline_record(ledger, against) if against else record
    first = headline_of(registered) if against else None
    origin = headline.origin if headline else None
    source = ledger.index.get(origin.record) if origin and origin.record else None
    attempt = ledger.attempt_number(entry) if against else None
    summary = ledger.summarise(numbered(record, attempt))
    if secret and record.kind != "sealed":
        summary += " [sealed]"
    return View(
        commit=entry.commit,
        kind=entry.kind,
        name=entry.name,
        signer=fingerprint(entry.signer),
        summary=summary,
        attempt=attempt,
        record=record,
        headline=headline,
        sealed=secret,
        late=ledger.is_late(entry),
        closed=entry.kind in BASELINES and ledger.is_closed(entry),
        against=against.name if against else None,
        attempts=ledger.attempts(baseline) if baseline else None,
        predictions=tested_by(ledger, entry, headline) if headline else [],
        audited=audited,
        notes=notes,
        baseline=registered if against and isinstance(registered, Baseline) else None,
        repeated=repeated_by(ledger, registered),
        origin_before=first.origin if first else None,
        fidelity_before=first.fidelity if first else None,
        registered_at=registered.timestamp if against else None,
        kept_from=source.name if source else None,
        note=Note(scorers={}, today=audited.moved_to) if audited else None,
        hidden_pass=isinstance(record, Sealed) and is_hidden_pass(ledger, entry),
    )


def read_view(ledger: Ledger, entry: Entry, *, evidence: bool) -> View:
    """Read a record, and with `evidence` its results too, where this clone has them."""
    contents = ledger.checker.reader.whole(entry) or ledger.checker.reader.public(entry)
    record, newer, audited = contents.record, contents.newer, None
    if evidence and not newer and isinstance(record, Measured) and entry.kind != NEWER:
        audited = ledger.checker.examiner.examine(entry, contents)
    newer = newer or ledger.checker.newer.get(entry.commit)
    if entry.kind == NEWER or newer:
        return _newer_view(ledger, entry, record, newer or "it cannot be read here")
    view = view_of(ledger, entry, record, audited)
    if view.is_unchecked and (note := ledger.checked(entry)):
        return replace(view, note=note)
    return view


def _newer_view(ledger: Ledger, entry: Entry, record: Record, reason: str) -> View:
    """Only that it exists: nothing that it claims is shown, since none of that was confirmed."""
    record = NewerRecord(
        format=record.format,
        kind=record.kind if entry.kind == NEWER else entry.kind,
        timestamp=record.timestamp,
        label=entry.label,
        against=entry.target if entry.kind in ATTEMPTS else None,
        reason=reason,
    )
    return view_of(ledger, entry._replace(kind=NEWER), record)
