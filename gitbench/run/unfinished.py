"""Runs that got answers and are in no record yet."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gitbench.ledger.ledger import Ledger
from gitbench.notes import Notify
from gitbench.run.journal import uncounted, unfinished
from gitbench.text import count


def runs_folder(ledger: Ledger) -> Path:
    return ledger.store.private_dir / "runs"


def mention_pending(ledger: Ledger, notify: Notify) -> None:
    with unfinished(runs_folder(ledger)) as journals:
        if runs := uncounted(journals):
            notify(f"Not in the ledger: {count(runs, 'unfinished run')}. See `gitbench status`.")


@contextmanager
def abandoned_runs(ledger: Ledger, target: str, *, reusable: bool = True) -> Iterator[int]:
    """How many runs for this target were given up and are in no record yet.

    They count as recorded if the block ends well. Their replies stay, while they could be of use.
    """
    with unfinished(runs_folder(ledger), target) as journals:
        yield uncounted(journals)
        for journal in journals:
            if reusable:
                journal.note("counted", True)
            else:
                journal.discard()
