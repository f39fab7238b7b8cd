"""`log`: the records, newest first."""

from gitbench.api.read_view import read_view
from gitbench.api.view import View
from gitbench.ledger import known_ledgers
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger, Repo
from gitbench.notes import Notes, Notify
from gitbench.run.unfinished import mention_pending
from gitbench.text import count


def log(most: int | None = None, *, repo: Repo = ".", notify: Notify | None = None) -> list[View]:
    """The records, newest first, as signed and without their results."""
    ledger = Ledger.read_only(repo, notes := Notes(notify))
    ledger.require()
    mention_pending(ledger, notes)
    entries = ledger.index.newest(most)
    views = [read_view(ledger, entry, evidence=False) for entry in entries]
    shown = zip(entries, views, strict=True)
    passes = [e for e, view in shown if e.kind == "comparison" and view.exit_code == 0]
    if unchecked := _unchecked(ledger, passes):
        notes(
            f"This clone has not recomputed {count(len(unchecked), 'pass', 'passes')} listed here. "
            "`gitbench verify` checks them all, and `gitbench show` the one that it shows."
        )
    return views


def _unchecked(ledger: Ledger, entries: list[Entry]) -> list[Entry]:
    entries = [entry for entry in entries if not entry.checked]
    source = known_ledgers.in_full(known_ledgers.source_of(ledger.store))
    seen = known_ledgers.recall(source) if entries else None
    verified = ledger.index.get(seen[1]) if seen else None
    return [entry for entry in entries if not (verified and verified.follows(entry))]
