"""Runs that got answers and are in no record yet."""

from pathlib import Path

from gitbench.ledger.ledger import Ledger
from gitbench.run.journal import uncounted, unfinished
from gitbench.run.options import Notify
from gitbench.text import count


def runs_folder(ledger: Ledger) -> Path:
    return ledger.store.private_dir / "runs"


def mention_pending(ledger: Ledger, notify: Notify) -> None:
    with unfinished(runs_folder(ledger)) as journals:
        if runs := uncounted(journals):
            notify(f"Not in the ledger: {count(runs, 'unfinished run')}. See `gitbench status`.")
