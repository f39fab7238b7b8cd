"""Opening a git repository, and saying what to do about one that cannot be opened."""

import shlex
from pathlib import Path

import pygit2
from pygit2.enums import Option

from gitbench import limits
from gitbench.errors import RepositoryError

pygit2.settings.enable_fsync_gitdir(True)
# By default whole packs stay mapped once they are read, so memory would follow the ledger.
pygit2.settings.mwindow_size = 8 * limits.MIB
pygit2.settings.mwindow_mapped_limit = 32 * limits.MIB


class NoRepository(RepositoryError):
    """The folder is in no git repository."""


def open_repository(path: str) -> pygit2.Repository:
    """The repository that holds this absolute path."""
    try:
        found = pygit2.discover_repository(path)
        if found is None:
            raise NoRepository(
                f"{path} is not in a git repository. "
                "Run `gitbench init` there, or name another folder with -C."
            )
        # libgit2 can do all but the refs of a reftable repository, and git is asked for those.
        pygit2.option(Option.SET_EXTENSIONS, ["refstorage"], 1)
        return pygit2.Repository(found)
    except (pygit2.GitError, OSError, ValueError, KeyError) as error:
        raise RepositoryError(
            f"Cannot open the repository at {path}: {_why(path, error)}."
        ) from error


def _why(path: str, error: Exception) -> str:
    lowered = str(error).lower()
    if "sha256" in lowered or "objectformat" in lowered:
        above = [Path(path), *Path(path).parents]
        top = next((folder for folder in above if (folder / ".git").exists()), Path(path))
        folder = shlex.quote(f"{top}-ledger")
        return (
            "it uses SHA-256 objects, and a ledger needs SHA-1. Keep the ledger and its probes in "
            f"a repository of their own: `gitbench init {folder}` makes one. Then "
            f"work there, or start each command with `gitbench -C {folder}`"
        )
    if "not owned" in lowered:
        return "another user owns it. If you trust it, add it to git's `safe.directory` setting"
    return str(error)
