"""Who may write, and when (rules 3 and 4)."""

from gitbench.ledger.index import NEWER, Entry, Index
from gitbench.ledger.sshsig import fingerprint

UNKNOWN = "unknown authority"
"""The target of an entry that changes who may sign in a way that this release cannot read."""


def is_unknown(index: Index, at: Entry) -> bool:
    """Whether only a newer release can tell who may sign at this place."""
    return any(map(at.follows, index.about(UNKNOWN, "genesis", NEWER)))


def _among_ancestors(index: Index, key: str, kind: str, at: Entry) -> bool:
    return any(at.follows(entry) for entry in index.about(key, kind))


def is_removed(index: Index, key: str, at: Entry) -> bool:
    return _among_ancestors(index, key, "removal", at)


def objection(index: Index, key: str, at: Entry) -> str | None:
    """Why the key may not sign a commit at this place, if it may not."""
    if key in index.owners:
        return None
    if is_removed(index, key, at):
        return f"the key {fingerprint(key)} was removed from this ledger"
    if not _among_ancestors(index, key, "grant", at):
        return f"the key {fingerprint(key)} has not been admitted to this ledger"
    return None


def is_late(index: Index, entry: Entry, at: Entry | None = None) -> bool:
    """Whether the signer's removal, as known at `at`, did not know of this record.

    A removed key can always fork from before its removal, so such a record proves little.
    """
    if entry.signer in index.owners:
        return False
    removals = index.about(entry.signer, "removal")
    return any(not r.follows(entry) and (at is None or at.follows(r)) for r in removals)
