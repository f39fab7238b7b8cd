"""`log`: the records, newest first."""

from gitbench.api.read_view import read_view
from gitbench.api.view import View
from gitbench.format.measurements import Measured
from gitbench.ledger.faults import in_record
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.notes import Notes, Notify
from gitbench.run.unfinished import mention_pending
from gitbench.text import count


def log(most: int | None = None, *, repo: Repo = ".", notify: Notify | None = None) -> list[View]:
    """The records, newest first, as signed and without their results."""
    ledger = Ledger.read_only(repo, notes := Notes(notify))
    ledger.require()
    mention_pending(ledger, notes)
    views = []
    for entry in ledger.index.newest(most):
        with in_record(entry.commit):
            views.append(read_view(ledger, entry, evidence=False))
    if unchecked := sum(view.is_unchecked and isinstance(view.record, Measured) for view in views):
        notes(
            f"This clone has not recomputed {count(unchecked, 'measurement')} listed here. "
            "`gitbench verify` checks them all, and `gitbench show` the one that it shows."
        )
    return views
