"""A repository's refs: as files through libgit2, or as a reftable through the git program."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pygit2

from gitbench.errors import RepositoryError
from gitbench.ledger.faults import Fault


class RefMoved(RepositoryError):
    """Someone else holds or has changed the ref."""


def _locked(ref: str, cause: object) -> RefMoved:
    return RefMoved(f"Cannot update {ref}: {cause}. If no git is running, delete its .lock file.")


class FileRefs:
    def __init__(self, repository: pygit2.Repository, common_dir: Path) -> None:
        self._repository, self._common_dir = repository, common_dir

    def target(self, ref: str) -> str | None:
        try:
            found = self._repository.references.get(ref)
            return None if found is None else str(found.resolve().target)
        except (pygit2.GitError, KeyError, ValueError) as error:
            raise Fault(1, f"{ref} is corrupt: {error}. `git reflog` may have its value") from None

    def under(self, prefix: str) -> dict[str, str]:
        names = [name for name in self._repository.references if name.startswith(prefix)]
        return {name: self.target(name) or "" for name in names}

    def move(self, ref: str, old: str | None, new: str | None) -> None:
        try:
            with self._repository.transaction() as transaction:
                transaction.lock_ref(ref)
                if self.target(ref) != old:
                    raise RefMoved(f"{ref} was changed by someone else. Try again.")
                if new:
                    transaction.set_target(ref, new, message="gitbench")
        except (pygit2.GitError, OSError, ValueError, KeyError) as error:
            raise _locked(ref, error) from error

    def delete(self, ref: str) -> None:
        self._repository.references.delete(ref)

    def is_checked_out(self, ref: str) -> bool:
        heads = [*self._common_dir.glob("worktrees/*/HEAD")]
        heads += [] if self._repository.is_bare else [self._common_dir / "HEAD"]
        return any(head.read_bytes().split()[1:] == [ref.encode()] for head in heads)


class ReftableRefs:
    """libgit2 cannot read a reftable."""

    def __init__(self, git: Callable[..., subprocess.CompletedProcess[bytes]]) -> None:
        self._git = git

    def target(self, ref: str) -> str | None:
        return self.under(ref).get(ref)

    def under(self, prefix: str) -> dict[str, str]:
        try:
            # Another's repository must not get to run a fetch command of its choosing.
            listing = self._git(
                "for-each-ref", "--format=%(refname) %(objectname)", prefix, offline=True
            )
        except RepositoryError as error:
            raise RepositoryError(
                f"{error}\nThis repository uses reftable, which needs git 2.45 or newer on PATH."
            ) from None
        lines = os.fsdecode(listing.stdout).split("\n")[:-1]
        return dict(line.partition(" ")[::2] for line in lines)

    def move(self, ref: str, old: str | None, new: str | None) -> None:
        expected = old or "0" * 40
        order = f"update {ref} {new} {expected}\n" if new else f"verify {ref} {expected}\n"
        try:
            self._git("update-ref", "-m", "gitbench", "--stdin", stdin=order.encode())
        except RepositoryError as error:
            raise _locked(ref, error) from None

    def delete(self, ref: str) -> None:
        self._git("update-ref", "-d", ref)

    def is_checked_out(self, ref: str) -> bool:
        listing = self._git("worktree", "list", "--porcelain", "-z").stdout
        return f"branch {ref}".encode() in listing.split(b"\0")
