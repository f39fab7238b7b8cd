"""The hook: a commit may not change frozen probes, nor give away sealed or private ones."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from gitbench.errors import GitbenchError, LedgerError
from gitbench.files import StrPath
from gitbench.ledger import hook, hook_cache, staged
from gitbench.ledger.frozen import Blocked, Frozen
from gitbench.ledger.leaks import Leak, Secrets
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store
from gitbench.notes import Notes, Notify
from gitbench.text import listed

ALLOW = "gitbench.allowSealed"

Changes = dict[str, tuple[str | None, str | None]]


@dataclass(frozen=True)
class Obstacles:
    """What stands in the way of a commit."""

    frozen: list[Blocked] = field(default_factory=list)
    leaks: dict[str, Counter[str]] = field(default_factory=dict)
    """For each file, how many secrets of each kind it adds."""


def install_hook(repo: StrPath = ".") -> tuple[Path, Path | None]:
    """Returns the hook's path, and that of an earlier hook that it runs first."""
    return hook.install(Store(repo))


def uninstall_hook(repo: StrPath = ".") -> bool:
    return hook.uninstall(Store(repo))


def check_staged(repo: StrPath = ".", notify: Notify | None = None) -> Obstacles:
    store, notes = Store(repo), Notes(notify)
    state = store.git(*hook_cache.STATE).stdout  # First: what changes after it makes it stale.
    changes = staged.changes_in(store.git(*staged.STAGED).stdout)
    has_probe_files = any(name.lower().endswith(".jsonl") for name in changes)
    try:
        ledger = Ledger(store) if store.ledger_head() else None
    except LedgerError as error:
        if has_probe_files:
            raise
        notes(str(error))  # A broken ledger is no reason to stop an unrelated commit.
        ledger = None
    secrets, blocked = Secrets(ledger), []
    if ledger:
        frozen = Frozen(ledger)
        paths = frozen.paths()
        _renew_cache(store, state, paths, secrets)
        for path in paths:
            if any(hook.in_set(name, path) for name in changes):
                blocked.append(
                    frozen.judge(path, frozen.read(path, "HEAD"), frozen.read(path, None))
                )
    if secrets.unseen and has_probe_files:
        notes(
            f"This clone lacks the sealed evidence of {listed(secrets.unseen, 3)}, so the hook "
            "cannot tell whether this commit holds or changes those probes."
        )
    leaks = {} if allows_secrets(store) else added_leaks(store, secrets, changes)
    return Obstacles(list(filter(None, blocked)), leaks)


def allows_secrets(store: Store) -> bool:
    return store.git("config", "--type=bool", ALLOW, check=False).stdout.strip() == b"true"


def added_leaks(store: Store, secrets: Secrets, changes: Changes) -> dict[str, Counter[str]]:
    """What the changed files held before is not given away by this commit, wherever it moves."""

    def leaks_of(blobs: dict[str, str]) -> dict[str, set[Leak]]:
        contents = staged.read_blobs(blobs.values(), str(store.root))
        return {
            name: secrets.leaks_in(name, staged.text_in(name, data))
            for name, data in zip(blobs, contents, strict=True)
        }

    now = leaks_of({name: new for name, (_, new) in changes.items() if new})
    if not any(now.values()):
        return {}
    before = set().union(
        *leaks_of({name: old for name, (old, _) in changes.items() if old}).values()
    )
    added = {name: Counter(leak.what for leak in leaks - before) for name, leaks in now.items()}
    return {name: kinds for name, kinds in added.items() if kinds}


def _renew_cache(store: Store, state: bytes, paths: list[str], secrets: Secrets) -> None:
    watched = [*paths, *secrets.constitution_paths]
    if secrets.unseen:
        watched.append(hook_cache.ANY_PROBE_FILE)
    windows = secrets.windows(weak=False), secrets.windows(weak=True)
    data = hook_cache.encode(state, watched, list(secrets.constitution_hashes), *windows)
    with suppress(OSError, GitbenchError):  # Without it the next check is only slower.
        hook.write_private(store.private_dir / hook_cache.FILE, data)
