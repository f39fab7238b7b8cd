"""The hook: a commit may not change the probes of an open registration."""

from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from gitbench.errors import LedgerError, ProbeError
from gitbench.files import StrPath
from gitbench.format.probe import ProbeSet
from gitbench.format.probe_changes import ProbeChanges, diff_probes
from gitbench.importers.probe_file import of_any_format, parse_probes
from gitbench.ledger import hook
from gitbench.ledger.index import Entry
from gitbench.ledger.ledger import Ledger
from gitbench.ledger.store import Store
from gitbench.notes import Notes, Notify

_NAMED = 5


@dataclass(frozen=True)
class Blocked:
    """Open registrations that the staged content would break."""

    path: str
    registrations: list[str]
    changes: ProbeChanges | None
    """Against the newest of them. None where the staged files cannot be read."""
    problems: list[str]


def install_hook(repo: StrPath = ".") -> tuple[Path, Path | None]:
    """Returns the hook's path, and that of an earlier hook that it runs first."""
    return hook.install(Store(repo))


def uninstall_hook(repo: StrPath = ".") -> bool:
    return hook.uninstall(Store(repo))


def check_staged(repo: StrPath = ".", notify: Notify | None = None) -> list[Blocked]:
    """What stands in the way of the commit being made."""
    store = Store(repo)
    changed = hook.staged_changes(store) if store.ledger_head() else []
    if not changed:
        return []
    try:
        ledger = Ledger(store)
    except LedgerError as error:
        if any(name.lower().endswith(".jsonl") for name in changed):
            raise
        Notes(notify)(str(error))  # A broken ledger is no reason to stop an unrelated commit.
        return []
    sealed = [entry for entry in ledger.sealed_registrations() if _is_open(ledger, entry)]
    paths = dict.fromkeys([*ledger.index.registered_paths(), *(e.path for e in sealed)])
    touched = [path for path in paths if path and any(hook.in_set(file, path) for file in changed)]
    found = (_check(ledger, path, [e for e in sealed if e.path == path]) for path in touched)
    return list(filter(None, found))


def _is_open(ledger: Ledger, entry: Entry) -> bool:
    return not ledger.is_closed(entry) and not ledger.is_late(entry)


def _read(ledger: Ledger, path: str, *, staged: bool) -> ProbeSet | ProbeError:
    files = hook.probe_files(ledger.store, path, staged=staged)
    try:
        if not any(data.strip() for data in files.values()):
            return ProbeSet([])
        return of_any_format(lambda format: parse_probes(files, format))
    except ProbeError as error:
        return error


def _check(ledger: Ledger, path: str, sealed: list[Entry]) -> Blocked | None:
    staged, committed = _read(ledger, path, staged=True), _read(ledger, path, staged=False)
    new, old = (s.digest if isinstance(s, ProbeSet) else None for s in (staged, committed))
    if new and new == old:
        return None

    def newest_open(digest: str | None) -> list[Entry]:
        entries = chain(ledger.index.registered_at(path, digest), sealed)
        matching = (e for e in entries if digest in (None, e.digest) and _is_open(ledger, e))
        return list(islice(matching, _NAMED))

    # Committing one registration's own probes harms only those whose probes HEAD still holds.
    registered_too = new is not None and newest_open(new)
    broken = newest_open(old or "") if registered_too else newest_open(None)
    if not broken:
        return None
    names = [entry.name for entry in broken]
    if isinstance(staged, ProbeError):
        return Blocked(path, names, None, staged.problems)
    registered = ledger.checker.reader.probes(ledger.whole(broken[0]))
    return Blocked(path, names, diff_probes(registered, staged), [])
