"""What a branch is to be compared with."""

import os

from gitbench.errors import UsageError
from gitbench.ledger.store import Store

_TARGET_VARIABLES = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME")


def commit_named(store: Store, revision: str) -> str | None:
    done = store.git(
        "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}", check=False
    )
    return None if done.returncode else done.stdout.decode().strip()


def required_commit(store: Store, revision: str) -> str:
    commit = commit_named(store, revision)
    if commit is None:
        raise UsageError(f"This clone has no commit {revision!r}. Check the name, or fetch it.")
    return commit


def branch_point(store: Store, commit: str, base: str | None) -> str | None:
    """The newest commit that it shares with `base`, or else with the branch that it is bound for.

    None where that cannot be told, or the commit is on that branch already.
    """
    target = required_commit(store, base) if base else _target(store)
    shared = store.git("merge-base", commit, target, check=False).stdout if target else b""
    point = shared.decode().strip()
    return point if point and point != commit else None


def _target(store: Store) -> str | None:
    named = [name for variable in _TARGET_VARIABLES if (name := os.environ.get(variable))]
    branches = named[:1] or ["HEAD", "main", "master"]
    refs = [f"refs/remotes/{remote}/{name}" for remote in store.remotes() for name in branches]
    refs += [f"refs/heads/{name}" for name in branches]
    return next(filter(None, (commit_named(store, ref) for ref in refs)), None)


def is_shallow(store: Store) -> bool:
    return store.git("rev-parse", "--is-shallow-repository").stdout.strip() == b"true"


def last_change(store: Store, commit: str, path: str) -> str | None:
    """The newest commit that changed `path` in the line of first parents."""
    options = ("-1", "--first-parent", commit, "--", f":(literal){path}")
    return store.git("rev-list", *options).stdout.decode().strip() or None
