"""`show`: one record."""

from gitbench.api.read_view import read_view
from gitbench.api.view import View
from gitbench.ledger.faults import in_record
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.notes import Notes, Notify


def show(ref: str, *, repo: Repo = ".", notify: Notify | None = None) -> View:
    """One record, with its results where this clone has them."""
    ledger = Ledger.read_only(repo, Notes(notify))
    entry = ledger.resolve(ref)
    with in_record(entry.commit):
        return read_view(ledger, entry, evidence=True)
