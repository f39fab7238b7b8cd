"""The heads that this clone has had, so that a ledger that loses records is noticed (rule 7).

They are kept apart from the index, which may be damaged, rebuilt or replaced by an upgrade.
"""

import re
import sqlite3
from contextlib import suppress
from pathlib import Path

from gitbench.errors import LedgerError
from gitbench.ledger.home import staged
from gitbench.ledger.index import Index
from gitbench.ledger.index_file import INDEX, read_only
from gitbench.ledger.store import LEDGER_REF, Store

_FILE = "seen-heads"
_LINE = re.compile(r"^([0-9a-f]{40}) ([0-9a-f]{40})$", re.MULTILINE)


class Rewound(LedgerError):
    """The ledger is valid, but has lost commits that this clone had verified."""


def _other_indexes(store: Store) -> list[Path]:
    return sorted(file for file in store.private_dir.glob("index-*") if file.name != INDEX)


def _noted(store: Store) -> list[tuple[str, str]]:
    """Each ledger's genesis and head. The one in use is last."""
    with suppress(OSError):
        return _LINE.findall((store.private_dir / _FILE).read_text("ascii", "replace"))
    return []


def _in_other_indexes(store: Store) -> list[tuple[str, str]]:
    """Release 0.1 kept the head only there."""
    query = "SELECT id || ' ' || head FROM state, entries WHERE seq = 1 AND head IS NOT NULL"
    found = []
    for file in _other_indexes(store):
        with suppress(sqlite3.Error), read_only(file) as database:
            for (line,) in database.execute(query):
                found += _LINE.findall(line)
    return found


def check(store: Store, index: Index, head: str | None) -> None:
    """Raise Rewound unless `head` holds what this clone had, or that was set aside on a branch."""
    genesis, noted = index.genesis, _noted(store)
    in_use = noted[-1:] + _in_other_indexes(store)
    for root, seen in dict.fromkeys(noted + in_use):
        if head and genesis and root == genesis.commit:
            entry = index.get(seen)
            lost = not (entry and index[head].follows(entry))
        else:
            had_records = (root, seen) in in_use and seen != root
            lost = had_records and seen not in store.refs_under("refs/heads/").values()
        if lost:
            raise Rewound(
                f"The ledger breaks rule 7: it lacks {seen[:10]}, which this clone had before. "
                f"`git update-ref {LEDGER_REF} {seen}` restores the last good head. "
                "`gitbench verify --forget` accepts a change you made on purpose."
            )


def remember(store: Store, genesis: str, head: str) -> None:
    """Call once `head` has passed `check`. Other releases' indexes are then of no more use."""
    noted, file = _noted(store), store.private_dir / _FILE
    with suppress(OSError):
        if noted[-1:] != [(genesis, head)]:
            pairs = [*(pair for pair in noted if pair[0] != genesis), (genesis, head)]
            with staged(file, "".join(f"{a} {b}\n" for a, b in pairs).encode()) as written:
                written.chmod(store.private_dir.stat().st_mode & 0o666)
                written.replace(file)
        for index in _other_indexes(store):
            index.unlink()


def is_current(store: Store, head: str | None) -> bool:
    """Whether there is nothing to check."""
    return [seen for _, seen in _noted(store)[-1:]] == [head] and not _other_indexes(store)


def forget(store: Store) -> None:
    for file in [*store.private_dir.glob("index-*"), store.private_dir / _FILE]:
        file.unlink(missing_ok=True)
