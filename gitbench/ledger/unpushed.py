"""Records that only this clone has: which they are, and how to drop them."""

from collections.abc import Callable

from gitbench.ledger import known_ledgers, seen_heads
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import LEDGER_REF, tracking_ref

DROP = "gitbench pull --drop-unpushed"
DROPPED_REFS = "refs/gitbench/dropped/"


def pushed_test(ledger: Ledger, theirs: str | None = None) -> Callable[[Entry], bool]:
    """Tells whether a record is in the ledger at `theirs`, or was last seen on the usual remote.

    Any other remote may be a private one, so it does not count.
    """
    store, index = ledger.store, ledger.index
    usual = store.usual_remote()
    tracked = store.target(tracking_ref(usual)) if usual else None
    if tracked and not index.get(tracked):  # Fetched, and not yet taken in.
        shared = store.git("merge-base", tracked, index.head or tracked, check=False)
        tracked = shared.stdout.decode().strip()
    heads = [head for commit in (theirs, tracked) if commit and (head := index.get(commit))]
    return lambda entry: any(head.follows(entry) for head in heads)


def drop(ledger: Ledger, kept: Entry) -> None:
    """Make a checked commit the head, whatever that loses. Call inside `update`."""
    store, index, old = ledger.store, ledger.index, ledger.require()
    store.check_branch_is_free()
    if not kept.follows(ledger.head):
        store.set_ref(DROPPED_REFS + old, old)
    for remote in store.remotes():  # Or the next run would take the records in again.
        tracked = index.get(store.target(tracking_ref(remote)) or "")
        if tracked and not kept.follows(tracked):
            store.delete_ref(tracking_ref(remote))
    index.clear()
    ledger.checker.extend(kept.commit, "records")
    index.head = kept.commit
    store.move(LEDGER_REF, store.target(LEDGER_REF) and old, kept.commit)
    seen_heads.remember(store, (index.genesis or kept).commit, kept.commit)
    known_ledgers.forget(known_ledgers.source_of(store))
