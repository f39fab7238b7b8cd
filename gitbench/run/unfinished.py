"""Runs that got answers and are in no record yet.

A process can die between its commit and its tidying up. So before a commit, each journal that it
settles is told the record's `run_id`, and whoever next opens the journal asks the ledger.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gitbench.errors import RepositoryError
from gitbench.format.headline import ATTEMPTS, BASELINES
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.notes import Notify
from gitbench.run.journal import SUFFIX, Journal, prefix_of
from gitbench.text import count


def runs_folder(ledger: Ledger) -> Path:
    return ledger.store.private_dir / "runs"


@contextmanager
def unfinished(
    ledger: Ledger, target: str | None = None, committed: list[Entry] | None = None
) -> Iterator[list[Journal]]:
    """Runs that got some replies and are no longer going, newest first, locked for the caller.

    Remove one from the list to keep it open. The records of runs that turn out to have finished
    are added to `committed`.
    """
    folder, prefix = runs_folder(ledger), prefix_of(target) if target else ""
    for old in folder.glob(f"{prefix}*.sqlite"):
        from gitbench.run.journal_1 import convert

        convert(old)
    journals: list[Journal] = []
    try:
        for file in sorted(folder.glob(f"{prefix}*{SUFFIX}"), reverse=True):
            with suppress(OSError):  # Locked: that run is alive.
                journals.append(Journal(file))
        for journal in list(journals):
            if entry := record_of(ledger, journal):
                if committed is not None and journal.facts["settled by"]["as"] == "signed":
                    committed.append(entry)
                _settle(journal)
            if journal.discarded or not (journal.replies() or damage_of(journal)):
                journals.remove(journal)
                journal.close()
        yield journals
    finally:
        for journal in journals:
            journal.close()


def uncounted(journals: list[Journal]) -> int:
    """How many of these runs no record has counted yet."""
    return sum(not journal.facts.get("counted") for journal in journals)


def damage_of(journal: Journal) -> str | None:
    """What a damaged journal lost, in words."""
    if not (journal.damaged or journal.facts.get("damaged")):
        return None
    lost = f"at least {count(journal.lost, 'entry', 'entries')}" if journal.lost else "part of it"
    left = count(sum(journal.replies().values()), "reply", "replies")
    return f"The journal {journal.file.name} is damaged, and lost {lost}. It still has {left}."


def mention_pending(ledger: Ledger, notify: Notify) -> None:
    with unfinished(ledger) as journals:
        if runs := uncounted(journals):
            notify(f"Not in the ledger: {count(runs, 'unfinished run')}. See `gitbench status`.")


def expect_record(ledger: Ledger, journal: Journal, run_id: str, fate: str) -> None:
    """Call before the commit that makes this run `signed`, `counted` or `dropped`."""
    journal.note("settled by", {"run_id": run_id, "after": ledger.index.head, "as": fate})
    journal.sync()


def record_of(ledger: Ledger, journal: Journal) -> Entry | None:
    """The record that the journal was told to expect, if it was committed."""
    if not (expected := journal.facts.get("settled by")):
        return None
    ledger.refresh()
    for entry in ledger.index.beyond(ledger.index.get(expected["after"] or "")):
        contents = (
            ledger.checker.reader.whole(entry) if entry.kind in BASELINES + ATTEMPTS else None
        )
        if contents and getattr(contents.record, "run_id", None) == expected["run_id"]:
            return entry
    return None


def _settle(journal: Journal) -> None:
    if journal.facts["settled by"]["as"] != "counted" or "setup" not in journal.facts:
        journal.discard()
        return
    journal.facts["counted"] = True
    with suppress(RepositoryError):  # The next reader asks the ledger again.
        journal.note("settled by", None)


@contextmanager
def abandoned_runs(
    ledger: Ledger, target: str, run_id: str, *, reusable: bool = True
) -> Iterator[int]:
    """How many runs for this target were given up and are in no record yet.

    The block commits the record with this `run_id`, which counts them. Their replies stay, while
    they could be of use.
    """
    with unfinished(ledger, target) as journals:
        for journal in journals:
            expect_record(ledger, journal, run_id, "counted" if reusable else "dropped")
        yield uncounted(journals)
        for journal in journals:
            _settle(journal)
