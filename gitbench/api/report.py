"""`report`: all that a published page may show."""

from dataclasses import dataclass

from gitbench.api.telemetry import SubstrateRow, substrate_rows
from gitbench.api.verify import Verification, examine, source_of
from gitbench.api.view import View, read_view
from gitbench.errors import LedgerError, UsageError
from gitbench.files import StrPath
from gitbench.format.measurements import ATTEMPTS
from gitbench.ledger import known_ledgers
from gitbench.ledger.store import Store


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
        store, store.ledger_head(), known_ledgers.recall(source_of(store)), keep=not ref
    )
    entries = ledger.index.newest()[::-1]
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
