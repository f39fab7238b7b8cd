"""`log`, `show`, `report`, and the probes that a record holds."""

from dataclasses import dataclass

from gitbench.errors import LedgerError, UsageError
from gitbench.ledger import known
from gitbench.ledger.book import Ledger, Repo
from gitbench.ledger.store import Store
from gitbench.probes.probe import ProbeSet
from gitbench.records.measurements import ATTEMPTS
from gitbench.workflows.options import Notes, Notify, StrPath
from gitbench.workflows.pending import mention_pending
from gitbench.workflows.telemetry import SubstrateRow, substrate_rows
from gitbench.workflows.verifying import Verification, examine, source_of
from gitbench.workflows.views import View, read_view


def log(most: int | None = None, *, repo: Repo = ".", notify: Notify | None = None) -> list[View]:
    """The records, newest first, without their results."""
    ledger = Ledger.read_only(repo, notes := Notes(notify))
    ledger.require()
    mention_pending(ledger, notes)
    return [read_view(ledger, entry, evidence=False) for entry in ledger.history.newest(most)]


def show(ref: str, *, repo: Repo = ".", notify: Notify | None = None) -> View:
    """One record, with its results where this clone has them."""
    ledger = Ledger.read_only(repo, Notes(notify))
    return read_view(ledger, ledger.resolve(ref), evidence=True)


def registered_probes(ref: str, *, repo: Repo = ".") -> ProbeSet:
    """The probes of a registration, or of the registration that a comparison was against."""
    ledger = Ledger.open(repo)
    entry = ledger.resolve(ref)
    entry = ledger.resolve_baseline(entry.target or ref if entry.kind in ATTEMPTS else ref)
    return ledger.checker.reader.probes(ledger.whole(entry))


@dataclass(frozen=True)
class Dossier:
    """All that a published page may show."""

    verification: Verification
    views: list[View]
    """Oldest first. Records that do not verify are left out."""
    focus: str | None
    """The commit that was asked for, if one was."""
    personas: dict[str, list[SubstrateRow]]


def dossier(ref: str | None = None, *, repo: StrPath = ".", sealed: bool = False) -> Dossier:
    """Verify the ledger afresh and read it, or the part around `ref`.

    Sealed evidence is left unread unless `sealed`, so that the result is fit to publish.
    """
    store = Store(repo)
    store.hides_sealed = not sealed
    found, ledger = examine(
        store, store.ledger_head(), known.recall(source_of(store)), keep=not ref
    )
    entries = ledger.history.newest()[::-1]
    focus = ledger.resolve(ref) if ref else None
    if focus:
        baseline = focus.target if focus.kind in ATTEMPTS else focus.commit
        entries = [entry for entry in entries if baseline in (entry.commit, entry.target)]
    broken = {problem.commit for problem in found.problems if problem.rule != 7}
    if focus and focus.commit in broken:
        raise UsageError(f"{focus.name} does not verify. `gitbench verify` says why.")
    views, personas = [], {}
    for entry in entries:
        try:
            if entry.commit not in broken:
                views.append(read_view(ledger, entry, evidence=True))
        except LedgerError:
            continue  # Its registration is broken, which the verification reports.
    if not broken:
        ids = (e.target for e in entries if e.kind in ("benchmark", "prediction") and e.target)
        store.hides_sealed = False  # Only the evidence says which scores share their probes.
        personas = {
            name: substrate_rows(ledger, name, published=not sealed) for name in dict.fromkeys(ids)
        }
    return Dossier(found, views, focus.commit if focus else None, personas)
