"""`log`: the records, newest first."""

from gitbench.api.view import View, read_view
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.notes import Notes, Notify
from gitbench.run.unfinished import mention_pending


def log(most: int | None = None, *, repo: Repo = ".", notify: Notify | None = None) -> list[View]:
    """The records, newest first, without their results."""
    ledger = Ledger.read_only(repo, notes := Notes(notify))
    ledger.require()
    mention_pending(ledger, notes)
    return [read_view(ledger, entry, evidence=False) for entry in ledger.index.newest(most)]
