"""Who may write, and when (rules 3 and 4, and "Who may sign" in docs/format.md)."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gitbench.ledger.index import NEWER, UNKNOWN_AUTHORITY, Entry, Index
from gitbench.ledger.sshsig import fingerprint


class _Decided(NamedTuple):
    """The changes that do not stand."""

    void: frozenset[Entry] = frozenset()
    undecided: frozenset[Entry] = frozenset()


def _overruled(
    founders: Sequence[str], changes: Sequence[Entry], set_aside: frozenset[Entry]
) -> frozenset[Entry]:
    """The changes that would be void, if every removal stood except those set aside."""
    removals, appointments = defaultdict(list), defaultdict[str | None, list[Entry]](list)
    for change in changes:
        if change.kind == "removal" and change not in set_aside:
            removals[change.target].append(change)
    void = set()
    for change in changes:  # Ancestors come first.
        appointed = change.signer in founders or any(
            map(change.follows, appointments[change.signer])
        )
        if not appointed or not all(r.follows(change) for r in removals[change.signer]):
            void.add(change)
        elif change.kind == "appointment":
            appointments[change.target].append(change)
    return frozenset(void)


@lru_cache(maxsize=16)
def _decide(founders: tuple[str, ...], changes: tuple[Entry, ...]) -> _Decided:
    """Counting too many removals voids too much, and too few too little. Close in from both."""
    void: frozenset[Entry] = frozenset()
    while True:
        at_most = _overruled(founders, changes, void)
        at_least = _overruled(founders, changes, at_most)
        if at_least == void:
            return _Decided(void, at_most - void)
        void = at_least


def _decided_at(index: Index, at: Entry) -> _Decided:
    if len(at.clock) == 1 or not index.founders:  # Without a fork, every change stands.
        return _Decided()
    return _decide(tuple(index.founders), tuple(filter(at.follows, index.changes)))


def standing(index: Index, at: Entry, key: str, *kinds: str) -> list[Entry]:
    """The changes of these kinds to a key that count at this place, oldest first."""
    found = list(filter(at.follows, index.about(key, *kinds)))
    if not found:
        return found
    void, undecided = _decided_at(index, at)
    return [change for change in found if change not in void and change not in undecided]


def is_unknown(index: Index, at: Entry) -> bool:
    """Whether only a newer release can tell who may sign at this place."""
    return any(map(at.follows, index.about(UNKNOWN_AUTHORITY, "genesis", NEWER)))


def is_removed(index: Index, key: str, at: Entry) -> bool:
    return bool(standing(index, at, key, "removal"))


def is_owner(index: Index, key: str, at: Entry) -> bool:
    appointed = key in index.founders or bool(standing(index, at, key, "appointment"))
    return appointed and not is_removed(index, key, at)


def owners(index: Index, at: Entry) -> list[str]:
    appointed = [change.target or "" for change in index.changes if change.kind == "appointment"]
    keys = dict.fromkeys([*index.founders, *appointed])
    return [key for key in keys if is_owner(index, key, at)]


def objection(index: Index, key: str, at: Entry) -> str | None:
    """Why the key may not sign a commit at this place, if it may not."""
    if is_removed(index, key, at):
        return f"the key {fingerprint(key)} was removed from this ledger"
    if key not in index.founders and not standing(index, at, key, "grant", "appointment"):
        return f"the key {fingerprint(key)} has not been admitted to this ledger"
    return None


def dispute(index: Index, merge: Entry) -> str | None:
    """Why nobody may join the two sides of this merge, if that is so."""
    void, undecided = _decided_at(index, merge)
    if rivals := sorted(change.commit[:10] for change in undecided if change.kind == "removal"):
        return f"the removals {' and '.join(rivals[:4])} would each void another"
    if unread := sorted(change.commit[:10] for change in void if change.kind == NEWER):
        return f"{unread[0]} is a removed owner's change of signers, of a kind that is not known"
    if index.founders and not is_unknown(index, merge) and not owners(index, merge):
        return "the two sides together leave no owner"
    return None


def is_late(index: Index, entry: Entry, at: Entry) -> bool:
    """Whether, as known at `at`, the record's signer had lost the right to sign it.

    A removed key can always fork from before its removal, so such a record proves little.
    """
    if not all(removal.follows(entry) for removal in standing(index, at, entry.signer, "removal")):
        return True
    void = _decided_at(index, at).void
    if not void or entry.signer in index.founders:
        return False
    admissions = standing(index, at, entry.signer, "grant", "appointment")
    return entry in void or not any(map(entry.follows, admissions))
