"""`show`: one record, and the probes that it holds."""

from gitbench.api.view import View, read_view
from gitbench.format.measurements import ATTEMPTS
from gitbench.format.probe import ProbeSet
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.notes import Notes, Notify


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
