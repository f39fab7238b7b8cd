"""The pre-commit hook's file, and the staged content that it judges."""

import os
import posixpath
import sys
import tempfile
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
    script = (DATA / "hooks" / "pre-commit").read_bytes()
    if not _is_ours(hook) or hook.read_bytes() != script:
        hook.parent.mkdir(parents=True, exist_ok=True)
        hook.write_bytes(script)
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


def probe_files(store: Store, path: str, revision: str | None, links: int = 8) -> dict[str, bytes]:
    """The files of the set at `path`, in a revision or, with none, in the commit being made."""
    command = (
        ["diff-tree", EMPTY_TREE, revision] if revision else ["diff-index", "--cached", EMPTY_TREE]
    )
    options = ["-r", "-z", "--raw", "--", f":(literal){path}"]
    # A first commit has no HEAD.
    listing = _records(store.git(*command, *options, check=revision != "HEAD").stdout)
    files = {}
    for facts, name in zip(listing[::2], listing[1::2], strict=True):
        if not in_set(name, path):
            continue
        where = f"{revision or ':0'}:{name}"
        if facts.split()[1] != "120000":
            # With filters, so that a set kept in LFS reads as it does on disk.
            files[name] = store.git("cat-file", "--filters", where).stdout
            continue
        link = os.fsdecode(store.git("cat-file", "blob", where).stdout)
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link))
        inside = links and not target.startswith(("/", ".."))
        if inside and (tracked := probe_files(store, target, revision, links - 1)):
            files |= tracked
        elif (linked := store.root / name).exists():  # Git holds only the link, so read through it.
            files |= {str(file): file.read_bytes() for file in probe_file.probe_files(linked)}
        else:
            files[name] = b"a link to nothing"  # Unreadable, so equal to no other set.
    return files


def write_private(file: Path, data: bytes) -> None:
    """Whole or not at all, and for this user alone."""
    with tempfile.NamedTemporaryFile(dir=file.parent, prefix=file.name, delete=False) as draft:
        draft.write(data)
    Path(draft.name).replace(file)
