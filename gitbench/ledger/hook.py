"""The pre-commit hook's file, and the staged content that it judges."""

import os
import sys
from pathlib import Path, PurePosixPath

from gitbench.data import DATA
from gitbench.errors import UsageError
from gitbench.importers import probe_file
from gitbench.ledger.store import EMPTY_TREE, Store

_MARK = b"# gitbench pre-commit hook"


def _paths(store: Store) -> tuple[Path, Path]:
    """The hook, and where a hook that was there first is kept."""
    folder = os.fsdecode(store.git("rev-parse", "--git-path", "hooks").stdout).rstrip("\n")
    hook = store.root / folder / "pre-commit"
    return hook, hook.with_name("pre-commit.before-gitbench")


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and _MARK in hook.read_bytes()


def is_installed(store: Store) -> bool:
    return _is_ours(_paths(store)[0])


def install(store: Store) -> tuple[Path, Path | None]:
    """Returns the hook, and the earlier hook that it runs first."""
    hook, kept = _paths(store)
    if hook.parent.exists() and not hook.parent.is_dir():
        raise UsageError(f"core.hooksPath is {hook.parent}, which turns hooks off. Unset it first.")
    if os.path.lexists(hook) and not _is_ours(hook):
        if os.path.lexists(kept):
            raise UsageError(f"Both {hook} and {kept} exist. Merge them into one, and try again.")
        hook.rename(kept)
    if not _is_ours(hook):
        hook.parent.mkdir(parents=True, exist_ok=True)
        hook.write_bytes((DATA / "hooks" / "pre-commit").read_bytes())
        hook.chmod(0o755)
    # In the clone's own config, since a hooks folder may be committed or shared.
    store.configure("gitbench.python", sys.executable)
    return hook, kept if os.path.lexists(kept) else None


def uninstall(store: Store) -> bool:
    """Remove the hook and put back any earlier one. False where it was not installed."""
    hook, kept = _paths(store)
    if not _is_ours(hook):
        return False
    hook.unlink()
    if os.path.lexists(kept):
        kept.rename(hook)
    return True


def in_set(file: str, path: str) -> bool:
    """Whether a file is part of the probe set at `path`. Both are relative to the repository."""
    pure = PurePosixPath(file)
    return file == path or (str(pure.parent) == path and probe_file.is_probe_file(pure.name))


def _records(listing: bytes) -> list[str]:
    return os.fsdecode(listing).split("\0")[:-1]


def staged_changes(store: Store) -> list[str]:
    """Through git: under `commit -a` or `commit PATH` the index in use is not the usual one."""
    return _records(store.git("diff", "--cached", "--name-only", "--no-renames", "-z").stdout)


def probe_files(store: Store, path: str, *, staged: bool) -> dict[str, bytes]:
    """The files of the set at `path`, in the commit being made or else in HEAD."""
    command = (
        ["diff-index", "--cached", EMPTY_TREE] if staged else ["diff-tree", EMPTY_TREE, "HEAD"]
    )
    options = ["-r", "-z", "--raw", "--", f":(literal){path}"]
    listing = _records(store.git(*command, *options, check=staged).stdout)
    files = {}
    for facts, name in zip(listing[::2], listing[1::2], strict=True):
        if not in_set(name, path):
            continue
        if facts.split()[1] != "120000":
            # With filters, so that a set kept in LFS reads as it does on disk.
            where = f"{':0' if staged else 'HEAD'}:{name}"
            files[name] = store.git("cat-file", "--filters", where).stdout
        elif (linked := store.root / name).exists():  # Git holds only the link, so read through it.
            files |= {str(file): file.read_bytes() for file in probe_file.probe_files(linked)}
        else:
            files[name] = b"a link to nothing"  # Unreadable, so equal to no other set.
    return files
