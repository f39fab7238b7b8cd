"""`log`: the records, newest first."""

from collections.abc import Iterator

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
    return list(log_views(most, repo, notify))


def log_views(most: int | None, repo: Repo, notify: Notify | None) -> Iterator[View]:
    """Each is read when its turn comes."""
    ledger = Ledger.read_only(repo, notes := Notes(notify))
    ledger.require()
    mention_pending(ledger, notes)
    unchecked = 0
    for entry in ledger.index.newest(most):
        with in_record(entry.commit):
            view = read_view(ledger, entry, evidence=False)
        if view.is_unchecked and not view.broken and isinstance(view.record, Measured):
            unchecked += 1
        yield view
    if unchecked:
        notes(
            f"This clone has not recomputed {count(unchecked, 'measurement')} listed here. "
            "`gitbench verify` checks them all, and `gitbench show` the one that it shows."
        )
