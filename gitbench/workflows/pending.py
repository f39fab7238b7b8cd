"""Runs that got answers and are in no record yet."""

from pathlib import Path

from gitbench.ledger.book import Ledger
from gitbench.runners.journal import uncounted, unfinished
from gitbench.text import count
from gitbench.workflows.options import Notify


def runs_folder(ledger: Ledger) -> Path:
    return ledger.store.private_dir / "runs"


def mention_pending(ledger: Ledger, notify: Notify) -> None:
    with unfinished(runs_folder(ledger)) as journals:
        if runs := uncounted(journals):
            notify(f"Not in the ledger: {count(runs, 'unfinished run')}. See `gitbench status`.")
