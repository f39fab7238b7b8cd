"""What every workflow does before it writes: find the key, the ledger and the user's files."""

import os
from pathlib import Path

from gitbench.errors import UsageError
from gitbench.ledger.book import Ledger
from gitbench.ledger.keys import Signer
from gitbench.text import inert
from gitbench.workflows.options import Notify, StrPath, checked_name


def signer_for(ledger: Ledger, key: StrPath | None, notify: Notify) -> Signer:
    """The admitted key for a ledger that exists, or that may safely be started."""
    if ledger.history.head is None and (remotes := ledger.store.remotes()):
        raise UsageError(
            f"This clone has no ledger, but {remotes[0]} may. Run `gitbench pull` to continue "
            "that one, or `gitbench init` to start one."
        )
    ledger.update(lambda: ledger.advance(None))
    signer = ledger.signer(key)
    if signer.generated:
        notify(f"Made a signing key at {signer.origin}. Back it up: it owns your ledgers.")
    return signer


def check_label(ledger: Ledger, label: str) -> None:
    if used := ledger.history.labelled(checked_name("label", label)):
        raise UsageError(
            f"The label {label!r} is already used, by {used[0].commit[:10]}. Choose another."
        )


def locate(ledger: Ledger, path: StrPath) -> Path:
    """A path as the user gave it: from here, or else from the top of the repository."""
    from_top = ledger.store.root / path
    return from_top if not Path(path).exists() and from_top.exists() else Path(path)


def to_record(ledger: Ledger, path: StrPath) -> str | None:
    """A path relative to the repository, or None where it lies outside or is no real file."""
    root, given = ledger.store.root.resolve(), Path(os.path.abspath(path))
    # A link that leads out of the repository is still recorded, so that compare asks about it.
    for full in (given.resolve(), given.parent.resolve() / given.name):
        if full.is_relative_to(root) and (full.is_file() or full.is_dir()):
            relative = full.relative_to(root).as_posix()
            if inert(relative) != relative:
                raise UsageError(f"The path {relative!r} is not plain UTF-8 text. Rename it.")
            return relative
    return None


def from_record(ledger: Ledger, stored: str) -> Path:
    """A path that a record names. Nothing outside the repository is opened on a record's word."""
    root = ledger.store.root.resolve()
    if inert(stored) != stored or not (root / stored).resolve().is_relative_to(root):
        raise UsageError(
            f"The record names {stored!r}, which is outside this repository. "
            "Give the path yourself, with --probes or --persona."
        )
    return root / stored
