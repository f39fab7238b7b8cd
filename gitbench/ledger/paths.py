"""The user's paths, as given and as a record may hold them."""

import os
from pathlib import Path

from gitbench.errors import UsageError
from gitbench.files import StrPath
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store
from gitbench.text import inert


def locate(store: Store, path: StrPath) -> Path:
    """A path as the user gave it: from here, or else from the top of the repository."""
    from_top = store.root / path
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


def nearest(store: Store, name: str) -> Path | None:
    """The file or folder of this name that is closest above where the repository was opened."""
    start, root = store.opened_at.resolve(), store.root.resolve()
    folders = [folder for folder in (start, *start.parents) if folder.is_relative_to(root)]
    return next((f / name for f in folders or [root] if (f / name).exists()), None)
